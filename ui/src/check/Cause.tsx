// Why a check failed: its failures with the first one open, the jobs that they hold for, and the way to the log.

import { ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import { Prose } from "../code/Prose";
import type { CheckView, JobRole, JobView, OnItem } from "../generated/wire";
import { Section } from "../item/Section";
import { Note } from "../parts/Note";
import { count, short } from "../words";
import { Failures, LogButton } from "./Failures";
import { LogDialog } from "./LogDialog";

const ACTIONS = declareActions("Item", {
  checkLog: { name: "Show the check's whole log", icon: ScrollText },
});

const ROLES: Record<JobRole, string> = {
  failed: "Fails in the same way",
  cancelled: "Cancelled",
  gate: "Only reports this failure",
};

/** A longer list of jobs is folded, so that the code stays in view. */
const OPEN_JOBS = 4;

type Props = { at: OnItem; check: CheckView; occurrence: string | undefined };

export function Cause({ at, check, occurrence }: Props): ReactNode {
  const { failures, annotations, earlier } = check;
  const [job, ...others] = check.jobs;
  // The log outlasts a new result, or the next letters of a search would act as keys on the item.
  const [log, setLog] = useState<{ line: number | null; occurrence: Props["occurrence"] }>();
  const showLog = check.has_log ? (line: number | null) => setLog({ line, occurrence }) : undefined;
  useActions(ACTIONS, { checkLog: showLog && (() => showLog(failures[0]?.log_line ?? null)) });

  return (
    <>
      <Section label="Cause">
        {check.notes.map((note) => (
          <Note key={note}>{note}</Note>
        ))}
        {failures.length > 0 && (
          <Failures
            key={occurrence}
            label="Failures"
            pull={at.pull}
            failures={failures}
            opensFirst
            onLog={showLog}
          />
        )}
        {failures.length === 0 && showLog && (
          <p className="row item-absent">
            <span className="grow dim">The log names no failure.</span>
            <LogButton onClick={() => showLog(null)} />
          </p>
        )}
        {annotations.length > 0 && (
          <details>
            <summary className="meta">{count(annotations.length, "annotation")}</summary>
            <Failures label="Annotations" pull={at.pull} failures={annotations} />
          </details>
        )}
        {check.summary_html && (
          <details open={failures.length === 0}>
            <summary className="meta">The check's own summary</summary>
            <Prose html={check.summary_html} path={null} />
          </details>
        )}
        {others.length > 0 && <OtherJobs jobs={others} />}
      </Section>
      {earlier && (
        <Section label="Before">
          <p className="row item-absent dim">
            It failed {earlier.is_alike ? "in the same way" : "in another way"} on {short(earlier.head)}.
          </p>
          {!earlier.is_alike && (
            <Failures label="The earlier failure" pull={at.pull} failures={[earlier.failure]} />
          )}
        </Section>
      )}
      {log && (
        <LogDialog
          at={at}
          job={log.occurrence === occurrence ? (job?.label ?? "") : "The check has run again since this log"}
          line={log.line}
          onClose={() => setLog(undefined)}
        />
      )}
    </>
  );
}

function OtherJobs({ jobs }: { jobs: JobView[] }): ReactNode {
  const list = (
    <ul className="check-jobs meta" aria-label="Other jobs">
      {jobs.map(({ label, url, role }) => (
        <li key={`${label} ${url}`}>
          {url ? <a href={url}>{label}</a> : <span>{label}</span>}
          <span>{ROLES[role]}</span>
        </li>
      ))}
    </ul>
  );
  if (jobs.length <= OPEN_JOBS) return list;
  return (
    <details>
      <summary className="meta">{count(jobs.length, "other job")}</summary>
      {list}
    </details>
  );
}
