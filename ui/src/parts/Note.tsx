// Something that the person should know, shown at the place that it concerns.

import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../generated/wire";
import { moment } from "../words";
import { InlineCode } from "./InlineCode";

type Tone = "info" | "warn" | "danger";
const ICONS = { info: Info, warn: TriangleAlert, danger: CircleAlert };

export function Note({
  tone = "info",
  actions,
  children,
}: {
  tone?: Tone;
  actions?: ReactNode;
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
    </div>
  );
}

type Props = {
  problem: Problem | null | undefined;
  /** What failed, where the place does not say so. */
  about?: string;
  tone?: Tone;
  /** The remedies. */
  children?: ReactNode;
};

export function ProblemNote({ problem, about, tone = "danger", children }: Props): ReactNode {
  if (!problem) return null;
  return (
    <Note tone={problem.code === "cancelled" ? "info" : tone} actions={children}>
      {about && <p className="medium">{about}</p>}
      <p>
        <InlineCode text={problem.cause} />
      </p>
      <p className="note-next">
        <InlineCode text={problem.next_step} />
        {problem.retry_at && ` The limit ends on ${moment(problem.retry_at)}.`}
      </p>
    </Note>
  );
}
