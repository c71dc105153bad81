// One item in the queue: its severity and advice, or its decision and how that stands.

import {
  Bot,
  Check,
  CircleCheck,
  CircleDashed,
  Clock,
  type LucideIcon,
  MessageCircleQuestion,
  RotateCw,
  Wrench,
  X,
} from "lucide-react";
import { type MouseEvent, memo, type ReactNode } from "react";
import type { Advice, CheckStanding, FixState, ProposalRow, Row } from "../generated/wire";
import { OUTCOMES, proposedWords } from "../outcomes";
import { InlineCode } from "../parts/InlineCode";
import { SeverityMark, type Status, StatusMark } from "../parts/Marks";
import { ADVICE, count, fileName, hasProposal, pullName } from "../words";
import { KIND_NAMES } from "./filters";
import type { Item } from "./queue";

const ADVICE_ICONS: Record<Advice, LucideIcon> = {
  implement: Wrench,
  applies: CircleDashed,
  decline: X,
  already_fixed: CircleCheck,
  defer: Clock,
  ask: MessageCircleQuestion,
  done: CircleCheck,
  rerun: RotateCw,
};

type RowStatus = { status: Status; text: string; tone: string };

const FIXES: Record<FixState, RowStatus> = {
  writing: { status: "running", text: "Writing fix", tone: "accent" },
  unread: { status: "attention", text: "Read the fix", tone: "warn" },
  preparing: { status: "running", text: "Preparing fix", tone: "accent" },
  unprepared: { status: "attention", text: "Fix not prepared", tone: "" },
  // Only the preview knows whether a check has passed, so a prepared fix gets no green tick here.
  ready: { status: "prepared", text: "Fix ready", tone: "" },
  needed: { status: "attention", text: "Needs a fix", tone: "warn" },
  held: { status: "attention", text: "Held back", tone: "warn" },
};

const CHECKS: Record<CheckStanding, RowStatus | undefined> = {
  failing: undefined,
  awaited: { status: "awaited", text: "Waiting for CI", tone: "" },
  passed: { status: "ok", text: "Passed", tone: "" },
  fixed: { status: "ok", text: "Fixed", tone: "" },
  not_run: { status: "untested", text: "Did not run", tone: "" },
};

const RESOLVED: RowStatus = { status: "prepared", text: "Resolved", tone: "" };

export function statusOf(row: Row): RowStatus | undefined {
  const result = row.check && !row.in_round && CHECKS[row.check.standing];
  if (result) return result;
  if (row.outcome === null || row.view === "waiting") {
    return row.view === "done" ? { status: "ok", text: "Resolved", tone: "" } : undefined;
  }
  if (row.kind === "conflict" && row.decision === "implement" && row.fix !== "held") return RESOLVED;
  if (row.fix) return FIXES[row.fix];
  if (row.outcome === "decline" && row.advice === "already_fixed")
    return { status: "done", text: ADVICE.already_fixed, tone: "" };
  const { status, past } = OUTCOMES[row.outcome];
  return { status, text: past, tone: "" };
}

export function placeOf(row: Row): string {
  if (!row.path || row.kind === "conflict") return KIND_NAMES[row.kind];
  return row.line === null ? fileName(row.path) : `${fileName(row.path)}:${row.line}`;
}

export function Title({ row }: { row: Row }): ReactNode {
  return row.marked_title ? <InlineCode text={row.marked_title} /> : row.title;
}

function ProposalMark({ id, source, outcome, state }: ProposalRow & { id: string }): ReactNode {
  return (
    <span
      className={`row medium queue-proposal ${state === "open" ? "accent" : "dim"}`}
      title={`From ${source}`}
    >
      <Bot />
      {state === "open" ? `Proposes ${proposedWords(id, outcome)}` : "Stale proposal"}
    </span>
  );
}

type Props = {
  item: Item;
  isCurrent: boolean;
  isSelected: boolean;
  isTabStop: boolean;
  /** No heading names its pull request. */
  namesPull: boolean;
  onClick: (item: Item, event: MouseEvent, isBox: boolean) => void;
};

const isAlike = <T extends object>(a: T, b: T): boolean =>
  a === b || (Object.keys(a) as (keyof T)[]).every((key) => a[key] === b[key]);

/** A decision makes new items for its whole pull request, of which only one looks different. */
const looksTheSame = ({ item: a, ...before }: Props, { item: b, ...now }: Props): boolean =>
  isAlike(before, now) && isAlike(a.row, b.row) && a.at.pull === b.at.pull && a.pull.title === b.pull.title;

export const QueueRow = memo(function QueueRow({
  item,
  isCurrent,
  isSelected,
  isTabStop,
  namesPull,
  onClick,
}: Props): ReactNode {
  const { row, pull } = item;
  const status = statusOf(row);
  const isWaiting = row.view === "waiting";
  const mark = status?.status ?? ((row.check || row.kind === "conflict") && "failed");
  function verdict(): ReactNode {
    if (row.is_broken) return <span className="danger medium">Broken file</span>;
    if (row.proposal && hasProposal(row)) return <ProposalMark id={row.id} {...row.proposal} />;
    if (status) return <span className={`medium ${status.tone}`}>{status.text}</span>;
    if (row.analysing === "running") return "Analysing…";
    if (row.analysing === "failed") return <span className="warn medium">Analysis failed</span>;
    if (!row.advice) return null;
    const Icon = ADVICE_ICONS[row.advice];
    return (
      <>
        <Icon />
        {/* A bare "Done" would read as how the item stands. */}
        {row.advice === "done" ? "Mark as done" : ADVICE[row.advice]}
      </>
    );
  }
  return (
    <>
      <button
        type="button"
        className={`queue-row ${isCurrent ? "is-current" : ""} ${isSelected ? "is-selected" : ""}`}
        aria-current={isCurrent}
        tabIndex={isTabStop ? 0 : -1}
        onClick={(event) => onClick(item, event, false)}
      >
        {mark ? <StatusMark status={mark} /> : <SeverityMark severity={row.severity} />}
        <span className="row">
          {row.is_follow_up && isWaiting && <span className="badge accent">New reply</span>}{" "}
          <span className={`grow clip ${status ? "dim" : "medium"}`}>
            {row.follow_up_title ?? <Title row={row} />}
            {row.follow_up_title && <span className="meta"> · on “{row.title}”</span>}
          </span>{" "}
          {row.disagrees_with.length > 0 && (
            <span className="badge warn" title="Another reviewer asks for a different change to these lines.">
              Disputed
            </span>
          )}
          {row.duplicates.length > 0 && (
            <span className="badge" title={count(row.duplicates.length, "duplicate")}>
              +{row.duplicates.length}
              <span className="wide-only"> duplicate{row.duplicates.length > 1 && "s"}</span>
            </span>
          )}
        </span>{" "}
        <span className="row meta queue-detail">
          <span className="grow clip">
            {namesPull && `${pullName(pull)} · `}
            {row.requests_changes && isWaiting && (
              <>
                <span className="warn">Changes requested</span>
                {" · "}
              </>
            )}
            {(row.view === "set_aside" && row.set_aside) || placeOf(row)}
            {row.point && ` · point ${row.point.number}`}
            <span className="wide-only"> · {row.author.login}</span>
          </span>{" "}
          <span className="queue-verdict">{verdict()}</span>
        </span>
      </button>
      {/* biome-ignore lint/a11y/useSemanticElements: It is as high as the row, and draws its own box. */}
      <button
        type="button"
        role="checkbox"
        className="queue-box"
        aria-label={`Select ${row.title}`}
        aria-checked={isSelected}
        tabIndex={-1}
        // Space is for the cursor's item, so the box never takes the focus.
        onMouseDown={(event) => event.preventDefault()}
        onClick={(event) => onClick(item, event, true)}
      >
        <Check />
      </button>
    </>
  );
}, looksTheSame);
