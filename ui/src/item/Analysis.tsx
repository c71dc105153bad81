// The advice on an item with its evidence, and what the person decided about the same point before.

import { FileText, RefreshCw, ScanSearch } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useActions } from "../actions";
import { AnalysisProgress, NoAgent, NotStarted, PastLog } from "../analysis/AnalysisLog";
import { Citations } from "../analysis/Citations";
import { type Answers, Facts, OpenQuestion, QuotedRule, rubricName } from "../analysis/Judged";
import { KeptAdvice } from "../analysis/KeptAdvice";
import { Prose } from "../code/Prose";
import type { Citation, ItemView, OnItem } from "../generated/wire";
import { earlierWords } from "../outcomes";
import { Button, CopyButton } from "../parts/Button";
import { InlineCode } from "../parts/InlineCode";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { ADVICE, capital, fileName, hasProposal } from "../words";
import { ITEM } from "./actions";
import { type Drawn, withChangesFolded } from "./drawnOnce";
import { Section } from "./Section";
import { summaryOf } from "./summary";

type Props = Answers & {
  at: OnItem;
  item: ItemView;
  evidence: Citation[];
  drawn: Drawn;
  onReason: ((reply: string) => void) | undefined;
};

export function Analysis({ at, item, evidence, drawn, onReason, onAnswer, onAsk }: Props): ReactNode {
  const { analysis, earlier, row } = item;
  const analyze = useCommand("analyze");
  const [isWhole, setIsWhole] = useState(false);
  const whole = analysis?.html ?? "";
  const html = useMemo(
    () => (isWhole || !whole ? whole : withChangesFolded(summaryOf(whole, evidence), drawn)),
    [whole, isWhole, evidence, drawn],
  );
  const isOpen = row.decision === null && !row.is_broken && row.view !== "done" && row.view !== "set_aside";
  const run = (): void => analyze.mutate({ pull: at.pull, ids: [at.id], renew: "own" });
  const reason = earlier?.outcome === "decline" ? earlier.reply : null;
  useActions(ITEM, {
    analyse: isOpen && !analyze.isPending && row.analysing !== "running" && run,
    wholeAnalysis: analysis && (() => setIsWhole(!isWhole)),
    earlierReason: reason ? onReason && (() => onReason(reason)) : undefined,
  });
  // A proposal is advice too, so the item does not lack any.
  const lacksAdvice = isOpen && !hasProposal(row);
  const isAnalysing = isOpen && (row.analysing !== null || analyze.error !== null);
  if (!analysis && !item.analysis_problem && !earlier && !lacksAdvice && !isAnalysing) return null;

  const again = (label: string, look: "plain" | "quiet"): ReactNode => (
    <Button
      size="small"
      look={look}
      icon={label === "Analyse" ? ScanSearch : RefreshCw}
      isBusy={analyze.isPending}
      onClick={run}
    >
      {label}
    </Button>
  );
  const hasNoProof = analyze.data?.undetermined.includes(at.id);
  const isRunning = row.analysing === "running";
  const failure = isRunning ? null : item.analysis_failure;
  const judgement = analysis?.judgement;
  const isUnjudged = !analysis || row.advice === "applies";
  // That a suggestion applies is all that the rule has to say, and the fix shows how.
  const isBare = analysis?.rule === "suggestion-applies" && !isWhole;
  const headline = row.advice
    ? `${row.advice === "applies" ? "" : "Recommends "}${ADVICE[row.advice]}`
    : "No recommendation";
  return (
    <Section label="Analysis">
      <ProblemNote
        problem={item.analysis_problem}
        about="Its analysis file is broken, so this item cannot be decided."
      />
      {isRunning && <AnalysisProgress pull={at.pull}>Analysing…</AnalysisProgress>}
      {failure?.code === "cancelled" ? (
        <Note actions={again("Analyse", "plain")}>The analysis was cancelled.</Note>
      ) : (
        <ProblemNote problem={failure} about="The agent gave no verdict.">
          {again("Retry", "plain")}
        </ProblemNote>
      )}
      {failure && <PastLog pull={at.pull} />}
      <KeptAdvice analyze={analyze} />
      {analysis?.is_stale && !isRunning && !failure && !analyze.data?.kept[0] && (
        <Note tone="warn" actions={again("Re-analyse", "plain")}>
          <span className="medium">Stale.</span> This analysis was made on an older head.
          {hasNoProof && " The rules have no proof on today's code."}
        </Note>
      )}
      {analysis && (
        <div className="card">
          <div className="analysis">
            <header className="row">
              <p className="row wrap grow item-facts">
                <strong>{headline}</strong>
                {analysis.confidence && <span>{capital(analysis.confidence)} confidence</span>}
                {analysis.rule && analysis.rule !== "already-fixed" && !isUnjudged && (
                  <span>{rubricName(analysis.rule) ?? capital(analysis.rule.replaceAll("-", " "))}</span>
                )}
              </p>
              <Button
                look="link"
                icon={FileText}
                className="analysis-file"
                title={isWhole ? "Show only the reasoning" : "Show the whole analysis"}
                aria-expanded={isWhole}
                onClick={() => setIsWhole(!isWhole)}
              >
                <span className="clip">{fileName(analysis.path)}</span>
              </Button>
            </header>
            {judgement && !isWhole ? (
              <p className="judged-reason">
                <InlineCode text={judgement.reason} />
              </p>
            ) : (
              !isBare && <Prose html={html} path={row.path} />
            )}
            {judgement?.repo_rule && !isWhole && <QuotedRule pull={at.pull} rule={judgement.repo_rule} />}
            {!isBare && <Citations pull={at.pull} citations={evidence} />}
            {judgement && !isWhole && <Facts pull={at.pull} judgement={judgement} plan={analysis.plan} />}
            {analysis.question && !isWhole && (
              <OpenQuestion question={analysis.question} {...(isOpen ? { onAnswer, onAsk } : {})} />
            )}
            {isWhole && (
              <p className="row meta">
                <code className="clip">{analysis.path}</code>
                <CopyButton look="quiet" text={analysis.path}>
                  Copy path
                </CopyButton>
                {isOpen && !isRunning && again("Re-analyse", "quiet")}
              </p>
            )}
          </div>
        </div>
      )}
      {isUnjudged && lacksAdvice && !isRunning && !failure && (!analysis || item.has_agent) && (
        <div>
          <p className="row item-absent">
            <span className="grow dim">
              {item.has_agent
                ? "Your agent has not judged this yet."
                : hasNoProof
                  ? "The rules found no proof either way, so this is your call."
                  : "No advice on this one. It is your call."}
            </span>
            {again("Analyse", item.has_agent ? "plain" : "quiet")}
          </p>
          {item.has_agent ? (
            <NotStarted pull={at.pull} />
          ) : (
            <NoAgent pull={at.pull}>A coding agent can judge it, with evidence.</NoAgent>
          )}
        </div>
      )}
      <ProblemNote problem={analyze.error ?? (analyze.data?.failed[0] ? null : analyze.data?.problems[0])} />
      {earlier && (
        <Note
          actions={
            reason &&
            onReason && (
              <Button size="small" onClick={() => onReason(reason)}>
                Use that reason
              </Button>
            )
          }
        >
          <p className="medium">{earlierWords(earlier)}</p>
          {earlier.reply && <p className="note-next">{earlier.reply}</p>}
        </Note>
      )}
    </Section>
  );
}
