// What each outcome is called, how it is marked, and which decision and draft it stands for.

import type { Decision, Earlier, Outcome } from "./generated/wire";
import type { Status } from "./parts/Marks";
import { isConflict } from "./words";

type Facts = {
  decision: Decision;
  /** Which of an item's three drafts it takes. */
  draft: Decision;
  past: string;
  /** Completes "You … earlier in this thread". */
  did: string;
  /** Completes "The agent proposes …". */
  proposed: string;
  status: Status;
};

export const OUTCOMES: Record<Outcome, Facts> = {
  implement: {
    decision: "implement",
    draft: "implement",
    past: "Implemented",
    did: "chose to implement this",
    proposed: "a fix",
    status: "ok",
  },
  decline: {
    decision: "decline",
    draft: "decline",
    past: "Declined",
    did: "chose to decline this",
    proposed: "to decline",
    status: "declined",
  },
  answer: {
    decision: "decline",
    draft: "defer",
    past: "Answered",
    did: "answered this",
    proposed: "an answer",
    status: "answered",
  },
  ask: {
    decision: "defer",
    draft: "defer",
    past: "Asked",
    did: "asked about this",
    proposed: "a question",
    status: "asked",
  },
  defer: {
    decision: "defer",
    draft: "defer",
    past: "Deferred",
    did: "chose to defer this",
    proposed: "to defer",
    status: "deferred",
  },
  done: {
    decision: "defer",
    draft: "defer",
    past: "Done",
    did: "marked this as done",
    proposed: "to mark it done",
    status: "done",
  },
  rerun: {
    decision: "defer",
    draft: "defer",
    past: "Re-run",
    did: "chose to re-run this",
    proposed: "a re-run",
    status: "rerun",
  },
};

export const ALL_OUTCOMES = Object.keys(OUTCOMES) as Outcome[];

/** What the person decided about the same point before. It tells of an answer only if that was sent. */
export function earlierWords({ outcome, when, is_unsent }: Earlier): string {
  if (!is_unsent) return `You ${OUTCOMES[outcome].did} ${when}.`;
  if (outcome === "answer" || outcome === "ask") return `You wrote a reply ${when}, but it was not sent.`;
  return `You ${OUTCOMES[outcome].did} ${when}. That was not published.`;
}

/** A reply that ends in a question waits for the reviewer, and any other closes the point. */
export const outcomeOfReply = (text: string): "ask" | "answer" => (/[?？]\W*$/.test(text) ? "ask" : "answer");

/** What follows "proposes". */
export const proposedWords = (id: string, outcome: Outcome): string =>
  isConflict(id) && outcome === "implement" ? "a resolution" : OUTCOMES[outcome].proposed;
