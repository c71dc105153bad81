// Which stack is shown, the range around it, and the walk from one stack to the next.

import { useState } from "react";
import { call } from "../core";
import type { BranchView, CommitId, PullKey, StackRow, StackState } from "../generated/wire";
import { useAction } from "../queries";
import { STATES } from "./states";

const ENDS = {
  range_complete: "Every stack is approved",
  feedback: "Only stacks with feedback are left",
};

/** No stack stands for a review of files, or of commits that the branch no longer has. */
type Cursor = { stack: CommitId | null };

export function useWalk(pull: PullKey, view: BranchView) {
  const { stacks, active } = view;
  const [cursor, setCursor] = useState<Cursor>();
  const [ends, setEnds] = useState<CommitId[]>([]);
  const [news, setNews] = useState("");

  const showsActive = cursor?.stack === null && active?.stack === null;
  const current = stacks.find(({ id }) => id === cursor?.stack);
  if (!current && !showsActive) {
    const waiting = stacks.find(({ state }) => state === "needs_review" || state === "incomplete");
    const first = active ? active.stack : (waiting ?? stacks[0])?.id;
    if (first !== undefined) setCursor({ stack: first });
  }
  const places = ends.map((end) => stacks.findIndex(({ id }) => id === end));
  const range = places.includes(-1) ? [] : stacks.slice(Math.min(...places), Math.max(...places) + 1);

  const next = useAction(async (before: string) => {
    const bounds = { start: range[0]?.id ?? null, end: range.at(-1)?.id ?? null };
    const found = await call("next_stack", { pull, after: current?.id ?? null, ...bounds });
    if (found.kind === "stack") setCursor({ stack: found.id });
    const end = found.kind === "stack" ? "" : `${ENDS[found.kind]}${bounds.start ? " in the range" : ""}.`;
    setNews(`${before} ${end}`.trim());
  });

  return {
    current,
    showsActive,
    range,
    news,
    problem: next.error,
    select(stack: StackRow, extendsRange = false): void {
      if (extendsRange && current) setEnds([ends[0] ?? current.id, stack.id]);
      else if (!range.includes(stack)) setEnds([]);
      setCursor({ stack: stack.id });
      setNews("");
    },
    showActive: () => setCursor(undefined),
    clearRange: () => setEnds([]),
    next: () => next.mutate(""),
    finished(title: string, outcome: StackState | null): void {
      const told = outcome ? `“${title}” ended as ${STATES[outcome].word}.` : "The review was cancelled.";
      if (current && (outcome === "approved" || outcome === "feedback")) next.mutate(told);
      else setNews(told);
    },
  };
}

export type Walk = ReturnType<typeof useWalk>;
