// Holds the selection of stacks, and moves it on to the next stack that needs review.

import { useState } from "react";
import { call } from "../core";
import type { BranchView, PullKey, StackRow, StackState } from "../generated/wire";
import { useAction } from "../queries";
import { firstToShow, rangeOf, type StackSelection, selectStack } from "./stackSelection";
import { STATES } from "./states";

const NO_NEXT_STACK = {
  range_complete: "Every stack is approved",
  feedback: "Only stacks with feedback are left",
};

export type StackCursor = ReturnType<typeof useStackCursor>;

export function useStackCursor(pull: PullKey, view: BranchView) {
  const { stacks, active } = view;
  const [selection, setSelection] = useState<StackSelection>({ ends: [] });
  const [message, setMessage] = useState("");
  const show = (shown: StackSelection["shown"]): void => setSelection((now) => ({ ...now, shown }));

  const showsActive = selection.shown === null && active?.stack === null;
  const current = stacks.find(({ id }) => id === selection.shown);
  if (!current && !showsActive) {
    const first = firstToShow(view);
    if (first !== undefined && first !== selection.shown) show(first);
  }
  const range = rangeOf(selection, stacks);

  const next = useAction(async (outcomeText: string) => {
    const bounds = { start: range[0]?.id ?? null, end: range.at(-1)?.id ?? null };
    const found = await call("next_stack", { pull, after: current?.id ?? null, ...bounds });
    if (found.kind === "stack") show(found.id);
    const end =
      found.kind === "stack" ? "" : `${NO_NEXT_STACK[found.kind]}${bounds.start ? " in the range" : ""}.`;
    setMessage(`${outcomeText} ${end}`.trim());
  });

  return {
    current,
    /** The open review has no stack, and is shown in place of one. */
    showsActive,
    range,
    /** Says how the last review ended, or why there is no next stack. */
    message,
    problem: next.error,
    dismiss: next.reset,
    select(stack: StackRow, extendsRange = false): void {
      setSelection((now) => selectStack(now, stacks, stack.id, extendsRange));
      setMessage("");
    },
    show,
    showActive: () => show(undefined),
    clearRange: () => setSelection((now) => ({ ...now, ends: [] })),
    next: () => next.mutate(""),
    finished(title: string, outcome: StackState | null): void {
      const text = outcome ? `“${title}” ended as ${STATES[outcome].word}.` : "The review was cancelled.";
      if (current && (outcome === "approved" || outcome === "feedback")) next.mutate(text);
      else setMessage(text);
    },
  };
}
