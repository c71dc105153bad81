// A job's failures, one open at a time, each with the lines of the log that tell of it.

import { ChevronDown, ChevronRight, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CodeLink } from "../analysis/Citations";
import type { FailureView, PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { count } from "../words";
import { excerptLines } from "./excerptLines";
import "./check.css";

type Props = {
  label: string;
  pull: PullKey;
  failures: FailureView[];
  opensFirst?: boolean;
  onLog?: (line: number | null) => void;
};

export function Failures({ label, pull, failures, opensFirst, onLog }: Props): ReactNode {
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
          {index === open && <Excerpt title={title} excerpt={excerpt} />}
        </li>
      ))}
    </ul>
  );
}

function Excerpt({ title, excerpt }: { title: string; excerpt: string }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const { lines, start } = excerptLines(title, excerpt);
  const hidden = isWhole ? 0 : start;
  return (
    <>
      {hidden > 0 && (
        <p className="meta check-earlier">
          <Button look="link" onClick={() => setIsWhole(true)}>
            Show {count(hidden, "earlier line")}
          </Button>
        </p>
      )}
      <pre>
        {lines.slice(hidden).map(({ text, isCause }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: The lines of an excerpt never move.
          <span key={hidden + index} className={isCause ? "check-cause" : undefined}>{`${text}\n`}</span>
        ))}
      </pre>
    </>
  );
}

export function LogButton({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <Button look="quiet" size="small" className="card-action" icon={ScrollText} onClick={onClick}>
      Whole log
    </Button>
  );
}
