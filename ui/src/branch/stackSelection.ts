// Which stack of a branch is shown, and which range of stacks is selected.

import type { BranchView, CommitId, StackRow } from "../generated/wire";

export type StackSelection = {
  /** Null shows the open review that has no stack: one of files, or of commits that the branch has lost. */
  shown?: CommitId | null;
  /** The stack where the range began and the one where it ends, in either order. Empty if there is no range. */
  ends: CommitId[];
};

type Branch = Pick<BranchView, "stacks" | "active">;

/** The open review's stack, or else the first that needs review, or else the first. */
export function firstToShow({ stacks, active }: Branch): StackSelection["shown"] {
  if (active) return active.stack;
  const waiting = stacks.find(({ state }) => state === "needs_review" || state === "incomplete");
  return (waiting ?? stacks[0])?.id;
}

/** The range is empty once the branch has lost either of its ends. */
export function rangeOf({ ends }: StackSelection, stacks: StackRow[]): StackRow[] {
  const places = ends.map((end) => stacks.findIndex(({ id }) => id === end));
  return places.includes(-1) ? [] : stacks.slice(Math.min(...places), Math.max(...places) + 1);
}

/** Shows the stack `id`. Unless that `extendsRange`, the range is kept only if the stack is inside it. */
export function selectStack(
  selection: StackSelection,
  stacks: StackRow[],
  id: CommitId,
  extendsRange: boolean,
): StackSelection {
  const current = stacks.find((stack) => stack.id === selection.shown);
  if (extendsRange && current) return { shown: id, ends: [selection.ends[0] ?? current.id, id] };
  const isInRange = rangeOf(selection, stacks).some((stack) => stack.id === id);
  return { shown: id, ends: isInRange ? selection.ends : [] };
}
