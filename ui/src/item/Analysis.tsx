// The advice on an item with its evidence, and what the person decided about the same point before.

import { Check, FileText, RefreshCw, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Prose } from "../code/Prose";
import type { Citation, ItemView, OnItem } from "../generated/wire";
import { Button, CopyButton } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { ADVICE, capital, DECIDED, fileName } from "../words";
import { Section } from "./Section";
import { summaryOf } from "./summary";

type Props = {
  at: OnItem;
  item: ItemView;
  evidence: Citation[];
  onReason: ((reply: string) => void) | undefined;
};

export function Analysis({ at, item, evidence, onReason }: Props): ReactNode {
  const { analysis, earlier, row } = item;
  const analyze = useCommand("analyze");
  const [isWhole, setIsWhole] = useState(false);
  const isOpen = row.decision === null && !row.is_broken && row.view !== "done" && row.view !== "set_aside";
  if (!analysis && !item.analysis_problem && !earlier && !isOpen) return null;

  const again = (label: string, look: "plain" | "quiet"): ReactNode => (
    <Button
      size="small"
      look={look}
      icon={RefreshCw}
      isBusy={analyze.isPending}
      onClick={() => analyze.mutate({ pull: at.pull, ids: [at.id], again: true })}
    >
      {label}
    </Button>
  );
  const hasNoProof = analyze.data?.undetermined.includes(at.id);
  const reason = earlier?.decision === "decline" ? earlier.reply : null;
  return (
    <Section label="Analysis">
      <ProblemNote
        problem={item.analysis_problem}
        about="Its analysis file is broken, so this item cannot be decided."
      />
      {analysis?.is_stale && (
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
                <strong>{row.advice ? `Recommends ${ADVICE[row.advice]}` : "No recommendation"}</strong>
                {analysis.confidence && <span>{capital(analysis.confidence)} confidence</span>}
                {analysis.rule && analysis.rule !== "already-fixed" && (
                  <span>{capital(analysis.rule.replaceAll("-", " "))}</span>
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
            <Prose html={isWhole ? analysis.html : summaryOf(analysis.html, evidence)} path={row.path} />
            {evidence.length > 0 && (
              <ul className="citations" aria-label="Evidence">
                {evidence.map((citation) => (
                  <Evidence key={`${citation.path} ${citation.line} ${citation.note}`} citation={citation} />
                ))}
              </ul>
            )}
            {isWhole && (
              <p className="row meta">
                <code className="clip">{analysis.path}</code>
                <CopyButton look="quiet" text={analysis.path}>
                  Copy path
                </CopyButton>
              </p>
            )}
          </div>
        </div>
      )}
      {!analysis && isOpen && (
        <p className="row item-absent">
          <span className="grow dim">
            {hasNoProof
              ? "The rules found no proof either way, so this is your call."
              : "No advice on this one. It is your call."}
          </span>
          {again("Analyse", "quiet")}
        </p>
      )}
      <ProblemNote problem={analyze.error ?? analyze.data?.problems[0]} />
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
          <p className="medium">
            You {DECIDED[earlier.decision].toLowerCase()} this {earlier.when}.
          </p>
          {earlier.reply && <p className="note-next">{earlier.reply}</p>}
        </Note>
      )}
    </Section>
  );
}

function Evidence({ citation: { path, line, quote, note, is_verified } }: { citation: Citation }): ReactNode {
  return (
    <li>
      <span className={`row citation-mark ${is_verified ? "ok" : "warn"}`}>
        {is_verified ? <Check /> : <TriangleAlert />}
        {is_verified ? "Verified" : "Not verified"}
      </span>
      <code className="clip" title={path}>
        {fileName(path)}:{line}
      </code>
      <span>
        {note}
        {quote.trim() && (
          <code className="clip citation-quote" title={quote}>
            {quote.trim()}
          </code>
        )}
      </span>
    </li>
  );
}
