// A pull request's acceptance criteria, and how far its code covers each.

import { CircleDashed, ListChecks, ScanSearch } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { AnalysisProgress, NoAgent, PastLog } from "../analysis/AnalysisLog";
import { Citations } from "../analysis/Citations";
import type { Coverage, Criterion, IntentSource, IntentView, PullKey, Tally } from "../generated/wire";
import { Dialog, MainButton } from "../parts/Dialog";
import { InlineCode } from "../parts/InlineCode";
import { type Status, StatusMark } from "../parts/Marks";
import { Note, ProblemNote } from "../parts/Note";
import { Empty, Loading, QueryFallback } from "../parts/States";
import { useAnswer, useCommand } from "../queries";
import { capital, count, pullLabel, short } from "../words";
import { comparison, criteriaOf } from "./comparison";
import "./intent.css";

const MARKS: Record<Coverage, { status: Status; tone: string }> = {
  addressed: { status: "ok", tone: "ok" },
  "partially addressed": { status: "attention", tone: "warn" },
  unaddressed: { status: "failed", tone: "danger" },
};

export function IntentPanel({ pull, onClose }: { pull: PullKey; onClose: () => void }): ReactNode {
  const query = useAnswer("intent", { pull });
  const read = useCommand("read_intent");
  const check = useCommand("check_intent");
  const { mutate: readAgain } = read;
  useEffect(() => readAgain({ pull }), [readAgain, pull]);

  const view = query.data;
  const sources = view?.intent.sources.filter((it) => it.id !== "description" || it.criteria[0]) ?? [];
  function body(): ReactNode {
    if (!view) return <QueryFallback query={query} loading="Reading the criteria…" />;
    if (sources.length > 0) return <Findings pull={pull} view={view} sources={sources} />;
    if (read.isError) return null;
    if (!read.isSuccess) return <Loading>Reading the description and its issues…</Loading>;
    return (
      <Empty
        icon={ListChecks}
        title="No acceptance criteria"
        text="List them under an “Acceptance criteria” heading, in the description or in a linked issue."
      />
    );
  }
  return (
    <Dialog title="Intent check" detail={pullLabel(pull)} className="is-wide" onClose={onClose}>
      <div className="pane-body stack loose">
        <ProblemNote problem={read.error ?? check.error} />
        {body()}
      </div>
      {view?.can_check && (
        <footer className="pane-footer">
          <div className="grow clip">
            {view.has_agent ? (
              <p className="meta">{progressText(view)}</p>
            ) : (
              <NoAgent pull={pull}>A coding agent can check these against the code.</NoAgent>
            )}
          </div>
          {view.has_agent && (
            <MainButton
              icon={ScanSearch}
              disabled={view.is_checking || check.isPending}
              onClick={() => check.mutate({ pull })}
            >
              {view.intent.checked_on ? "Check again" : "Check"}
            </MainButton>
          )}
        </footer>
      )}
    </Dialog>
  );
}

function progressText({ intent }: IntentView): string {
  if (!intent.checked_on) return "Not checked yet. Check before a round, to see what it changes.";
  const all = criteriaOf(intent);
  const addressed = all.filter(({ verdict }) => verdict === "addressed");
  return `${addressed.length} of ${all.length} addressed at ${short(intent.checked_on)}`;
}

type Props = { pull: PullKey; view: IntentView; sources: IntentSource[] };

function Findings({ pull, view, sources }: Props): ReactNode {
  const { intent, is_checking } = view;
  const compared = comparison(view);
  return (
    <>
      {is_checking ? (
        <AnalysisProgress pull={pull}>Checking…</AnalysisProgress>
      ) : (
        <div className="stack">
          <ProblemNote problem={intent.problem} about="The last check gave no result." />
          {compared && <Note tone={compared.tone}>{compared.text}</Note>}
          {intent.checked_on && <Unused tally={intent.tally} />}
        </div>
      )}
      {sources.map((source) => (
        <Source key={source.id} pull={pull} source={source} isStale={view.is_stale} />
      ))}
      {!is_checking && (intent.checked_on || intent.problem) && <PastLog pull={pull} />}
    </>
  );
}

function Unused({ tally: { applied, rejected, dropped, unmatched } }: { tally: Tally }): ReactNode {
  const ignored = dropped + unmatched;
  if (applied > 0 && rejected.length + ignored === 0) return null;
  const sentences = [
    applied === 0 && "The agent gave no usable verdict.",
    rejected.length > 0 && `Rejected ${count(rejected.length, "verdict")}.`,
    ignored > 0 && `Ignored ${count(ignored, "entry", "entries")} that named no source.`,
  ];
  return (
    <Note tone="warn">
      <p className="medium">{sentences.filter(Boolean).join(" ")}</p>
      {rejected.map((why) => (
        <p key={why} className="note-next">
          {why}
        </p>
      ))}
    </Note>
  );
}

function Source({
  pull,
  source,
  isStale,
}: {
  pull: PullKey;
  source: IntentSource;
  isStale: boolean;
}): ReactNode {
  const { id, title, url, note, criteria } = source;
  const name = id.includes("/") ? id : capital(id);
  return (
    <section className="card" aria-label={name}>
      <header className="card-header">
        <h3 className="medium clip">{url && id !== "description" ? <a href={url}>{name}</a> : name}</h3>
        {id !== "description" && <span className="dim clip">{title}</span>}
      </header>
      {note && <p className="warn intent-note">{note}</p>}
      {!note && criteria.length === 0 && <p className="dim intent-note">It lists no criteria.</p>}
      {criteria.map((criterion) => (
        <CriterionRow key={criterion.key} pull={pull} criterion={criterion} isStale={isStale} />
      ))}
    </section>
  );
}

type RowProps = { pull: PullKey; criterion: Criterion; isStale: boolean };

function CriterionRow({ pull, criterion, isStale }: RowProps): ReactNode {
  const { key, text, verdict, checked_on, reason, evidence, before, got_worse } = criterion;
  const { status, tone } = MARKS[verdict];
  return (
    <article className="criterion" aria-label={key}>
      {checked_on ? <StatusMark status={status} /> : <CircleDashed className="dim" />}
      <p>
        <span className="meta figure">{key}</span> <InlineCode text={text} />
      </p>
      <p className="criterion-verdict">
        <span className={checked_on ? `medium ${tone}` : "dim"}>
          {checked_on ? capital(verdict) : "Not checked"}
        </span>
        {got_worse && <span className="danger">Was {before}</span>}
      </p>
      {(reason || evidence.length > 0) && (
        <div className="criterion-why">
          <p className="dim">
            <InlineCode text={reason} />
          </p>
          {/* Line numbers of an older head would open the wrong code. */}
          {!isStale && <Citations pull={pull} citations={evidence} />}
        </div>
      )}
    </article>
  );
}
