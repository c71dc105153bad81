// Small marks: a reviewer's initials, an item's severity, and how something went.

import {
  Check,
  CircleCheck,
  Clock,
  FlaskConicalOff,
  GitCommitHorizontal,
  Hourglass,
  MessageCircleQuestion,
  Minus,
  Reply,
  RotateCw,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Author, PullView, Severity } from "../generated/wire";
import { endingOf } from "../words";
import { Spinner } from "./Button";

export function Avatar({ author, isMe }: { author: Author; isMe?: boolean }): ReactNode {
  const [first = "", second] = author.login.split(/[-_. ]+/).filter(Boolean);
  const initials = isMe ? "me" : second ? first.charAt(0) + second.charAt(0) : first.slice(0, 2);
  return (
    <span className={`avatar ${author.is_bot ? "is-bot" : ""}`} aria-hidden>
      {initials}
    </span>
  );
}

const BARS: Record<Severity, number> = { critical: 3, major: 3, moderate: 2, minor: 1, nitpick: 0 };

export function SeverityMark({ severity }: { severity: Severity | null }): ReactNode {
  function shape(): ReactNode {
    if (severity === null)
      return <circle cx="7" cy="7" r="4.5" fill="none" stroke="var(--border-control)" strokeWidth="10.7%" />;
    if (severity === "nitpick") return [2, 7, 12].map((x) => <circle key={x} cx={x} cy="7" r="1.25" />);
    if (severity === "critical") {
      return (
        <>
          <rect width="14" height="14" rx="3.5" />
          <path d="M7 3.6v4M7 10.4v.1" stroke="var(--bg-surface)" strokeWidth="14.3%" strokeLinecap="round" />
        </>
      );
    }
    return [0, 1, 2].map((bar) => (
      <rect
        key={bar}
        x={bar * 5}
        y={8 - bar * 3.5}
        width="3.5"
        height={5 + bar * 3.5}
        rx="1"
        opacity={bar < BARS[severity] ? 1 : 0.25}
      />
    ));
  }
  return (
    <svg
      className={`severity is-${severity}`}
      viewBox="0 0 14 14"
      role="img"
      aria-label={severity ?? "no severity"}
    >
      {shape()}
    </svg>
  );
}

/** Nothing for a pull request that is open, or for a local branch. */
export function EndedBadge({ pull }: { pull: PullView }): ReactNode {
  const ending = endingOf(pull);
  return ending && <span className="badge">{ending}</span>;
}

export type Status =
  | "running"
  | "ok"
  | "failed"
  | "attention"
  | "declined"
  | "deferred"
  | "answered"
  | "asked"
  | "done"
  | "rerun"
  | "awaited"
  | "untested"
  | "prepared";
const OUTLINES = {
  deferred: Clock,
  answered: Reply,
  asked: MessageCircleQuestion,
  done: CircleCheck,
  rerun: RotateCw,
  awaited: Hourglass,
  untested: FlaskConicalOff,
  prepared: GitCommitHorizontal,
};
const isOutline = (status: Status): status is keyof typeof OUTLINES => status in OUTLINES;
const GLYPHS = { ok: Check, failed: X, attention: Minus, declined: X };

export function StatusMark({ status }: { status: Status }): ReactNode {
  if (status === "running")
    return (
      <span className="status accent">
        <Spinner />
      </span>
    );
  if (isOutline(status)) {
    const Outline = OUTLINES[status];
    return <Outline className="dim" />;
  }
  const Glyph = GLYPHS[status];
  return (
    <span className={`status is-filled is-${status}`}>
      <Glyph />
    </span>
  );
}
