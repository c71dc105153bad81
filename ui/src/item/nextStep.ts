// What pressing a decision's key or button leads to. `useDecide` carries the step out.

import type { CodeView, Decide, ItemView, Outcome, Row } from "../generated/wire";
import { hasProposal } from "../words";
import { deferral } from "./deferral";
import type { Reply } from "./useReply";

export type Verb = Outcome;

/** `accept` stands for the verb that the analysis advises, and `reply` only opens the reply box. */
export type Command = Verb | "accept" | "reply";

export type ItemState = {
  /** The inbox has the row before `item` has loaded. */
  row: Row | undefined;
  item: ItemView | undefined;
  code: { isPending: boolean; data: CodeView | undefined };
  reply: Pick<Reply, "shown" | "textOf" | "deferring">;
  hasUnsavedEdits: boolean;
};

export type NextStep =
  | { kind: "nothing" }
  /** What the command depends on is still loading, so it is to be tried again afterwards. */
  | { kind: "wait"; command: Command }
  | { kind: "decide"; outcome: Outcome; extra?: Partial<Decide> }
  | { kind: "edit_fix" }
  | { kind: "write_reason" }
  | { kind: "write_reply" };

export const isPublished = (row: Row | undefined): boolean => row?.view === "done" && row.decision !== null;

/** A locked item cannot be decided or edited. */
export const isLocked = (row: Row | undefined): boolean =>
  !row || row.is_broken || isPublished(row) || isSettledCheck(row);

/** A check that does not fail now leaves nothing to decide, unless a fix for it is still to be published. */
const isSettledCheck = (row: Row): boolean =>
  Boolean(row.check && row.check.standing !== "failing" && !row.in_round);

export function advisedVerb({ row, item }: Pick<ItemState, "row" | "item">): Verb | undefined {
  if (!row?.advice || row.decision || isLocked(row) || item?.analysis?.is_stale) return undefined;
  // That a suggestion applies says nothing about whether it is right.
  if (row.advice === "applies") return undefined;
  return row.advice === "already_fixed" ? "decline" : row.advice;
}

/** Whether Implement can go ahead without the person writing a fix first. */
function canImplement(item: ItemView, code: CodeView | undefined): boolean {
  const fix = code?.fix;
  const isUnusable = fix?.held?.reason === "no_fix" || fix?.held?.reason === "conflict";
  // If the branch could not be fetched, the reviewer's proposal is tried when the round is prepared.
  const hasUsableFix = item.row.has_fix && (fix ? !isUnusable : code?.problem);
  const isForAgent = item.agent && (!fix || fix.source === "proposal" || item.agent.doing);
  return Boolean(hasUsableFix || isForAgent);
}

export function nextStep(command: Command, state: ItemState): NextStep {
  const { row, item, code, reply } = state;
  if (isLocked(row)) return { kind: "nothing" };
  if (!item) return { kind: "wait", command };
  switch (command) {
    case "accept": {
      const verb = advisedVerb(state);
      // A proposal that has come meanwhile has the key, and is never accepted by a press that waited.
      return verb && !hasProposal(row) ? nextStep(verb, state) : { kind: "nothing" };
    }
    case "implement":
      if (item.row.has_fix && code.isPending) return { kind: "wait", command };
      return canImplement(item, code.data) && !state.hasUnsavedEdits
        ? { kind: "decide", outcome: "implement" }
        : { kind: "edit_fix" };
    case "decline":
      return reply.textOf("decline").trim() || item.route === "nowhere"
        ? { kind: "decide", outcome: "decline" }
        : { kind: "write_reason" };
    case "defer":
      return { kind: "decide", outcome: "defer", extra: deferral(item, reply.deferring) };
    case "rerun":
      return row?.check ? { kind: "decide", outcome: "rerun" } : { kind: "nothing" };
    case "done":
      return { kind: "decide", outcome: "done" };
    case "reply":
    case "answer":
    case "ask": {
      // With nobody to write to, a question can only wait.
      if (item.route === "nowhere") return command === "ask" ? nextStep("defer", state) : { kind: "nothing" };
      // A reply is sent only if the person has it in view.
      const text = reply.textOf("defer").trim();
      if (command === "reply" || !text || reply.shown !== "defer") return { kind: "write_reply" };
      return {
        kind: "decide",
        outcome: command,
        extra: command === "ask" ? deferral(item, text) : { reply: text },
      };
    }
  }
}
