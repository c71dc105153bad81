// Something that the person should know, shown at the place that it concerns.

import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../generated/wire";
import { moment, nextStepOf } from "../words";
import { CopyButton, IconButton } from "./Button";
import { InlineCode } from "./InlineCode";

type Tone = "info" | "warn" | "danger";
const ICONS = { info: Info, warn: TriangleAlert, danger: CircleAlert };

export function Note({
  tone = "info",
  actions,
  onDismiss,
  children,
}: {
  tone?: Tone;
  actions?: ReactNode;
  onDismiss?: () => void;
  children: ReactNode;
}): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`note is-${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div className="note-body">
        <div className="note-text">{children}</div>
        {actions && <div className="row wrap">{actions}</div>}
      </div>
      {onDismiss && <IconButton className="note-dismiss" label="Dismiss" icon={X} onClick={onDismiss} />}
    </div>
  );
}

type Props = {
  problem: Problem | null | undefined;
  /** What failed, where the place does not say so. */
  about?: string;
  tone?: Tone;
  onDismiss?: () => void;
  /** The remedies. */
  children?: ReactNode;
};

export function ProblemNote({ problem, about, tone = "danger", onDismiss, children }: Props): ReactNode {
  if (!problem) return null;
  return (
    <Note tone={problem.code === "cancelled" ? "info" : tone} actions={children} onDismiss={onDismiss}>
      {about && <p className="medium">{about}</p>}
      <p className={about ? "note-next" : undefined}>
        <InlineCode text={problem.cause} />
      </p>
      <p className="note-next">
        <Remedy text={nextStepOf(problem)} />
        {problem.retry_at && ` The limit ends on ${moment(problem.retry_at)}.`}
      </p>
    </Note>
  );
}

/** Advice. Code that ends it after a colon is meant to be copied, and so stands on a line of its own. */
export function Remedy({ text }: { text: string }): ReactNode {
  const [, words = text, code] = /^(.*:) `([^`]+)`$/s.exec(text) ?? [];
  return (
    <>
      <InlineCode text={words} />
      {code && (
        <span className="copy-line">
          <code>{code}</code>
          <CopyButton text={code}>Copy</CopyButton>
        </span>
      )}
    </>
  );
}
