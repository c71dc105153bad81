// Why a check failed: its failures with the first one open, the jobs that they hold for, and the way to the log.

import { ChevronDown, ChevronRight, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import { CodeLink } from "../analysis/Citations";
import { Prose } from "../code/Prose";
import type { CheckView, FailureView, JobRole, OnItem, PullKey } from "../generated/wire";
import { Section } from "../item/Section";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import { count, short } from "../words";
import { LogDialog } from "./LogDialog";
import "./check.css";

const ACTIONS = declareActions("Item", {
  checkLog: { name: "Show the check's whole log", icon: ScrollText },
});

const ROLES: Record<JobRole, string> = {
  failed: "Fails in the same way",
  cancelled: "Cancelled",
  gate: "Only reports this failure",
};

export function Cause({ at, check }: { at: OnItem; check: CheckView }): ReactNode {
  const { failures, annotations, earlier } = check;
  const [job, ...others] = check.jobs;
  const [log, setLog] = useState<{ line: number | null }>();
  const showLog = check.has_log ? (line: number | null) => setLog({ line }) : undefined;
  useActions(ACTIONS, { checkLog: showLog && (() => showLog(failures[0]?.log_line ?? null)) });

  return (
    <>
      <Section label="Cause">
        {check.notes.map((note) => (
          <Note key={note}>{note}</Note>
        ))}
        {failures.length > 0 && (
          <Failures label="Failures" pull={at.pull} failures={failures} opensFirst onLog={showLog} />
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
        {others.length > 0 && (
          <ul className="check-jobs meta" aria-label="Other jobs">
            {others.map(({ label, url, role }) => (
              <li key={`${label} ${url}`}>
                {url ? <a href={url}>{label}</a> : <span>{label}</span>}
                <span>{ROLES[role]}</span>
              </li>
            ))}
          </ul>
        )}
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
      {log && <LogDialog at={at} job={job?.label ?? ""} line={log.line} onClose={() => setLog(undefined)} />}
    </>
  );
}

type ListProps = {
  label: string;
  pull: PullKey;
  failures: FailureView[];
  opensFirst?: boolean;
  onLog?: (line: number | null) => void;
};

function Failures({ label, pull, failures, opensFirst, onLog }: ListProps): ReactNode {
  const [open, setOpen] = useState(opensFirst ? 0 : undefined);
  return (
    <ul className="card" aria-label={label}>
      {failures.map(({ title, excerpt, step, log_line, path, line }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: Failures have no id, and a result never reorders its own.
        <li key={index} className="check-failure">
          <div className="card-header">
            <button
              type="button"
              className="row clip"
              title={step ? `In the step “${step}”` : undefined}
              aria-expanded={index === open}
              onClick={() => setOpen(index === open ? undefined : index)}
            >
              {index === open ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
              <span className="clip">{failures.length === 1 && opensFirst ? (step ?? title) : title}</span>
            </button>
            <span className="push" />
            {path && line !== null && <CodeLink pull={pull} path={path} line={line} />}
            {onLog && index === (open ?? 0) && <LogButton onClick={() => onLog(log_line)} />}
          </div>
          {index === open && <pre>{excerpt}</pre>}
        </li>
      ))}
    </ul>
  );
}

function LogButton({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <Button look="quiet" size="small" className="card-action" icon={ScrollText} onClick={onClick}>
      Whole log
    </Button>
  );
}
