// The history of decisions, oldest first, and which of its steps Undo takes back.

import type { OnItem, Outcome, PullView, Replaced } from "../generated/wire";
import { itemKey } from "../place";
import type { RowChange } from "./optimistic";
import { itemAt } from "./queue";

/** A decision that the person has made on one item. */
export type ItemDecision = {
  at: OnItem;
  title: string;
  outcome: Outcome;
  reply?: string;
  /** The row's `request` as the person saw it, so that the core can refuse if the comment has changed. */
  read?: string;
  /** The decision replaced a fix, which Undo brings back. If the item `wasDecided` before, it stays decided. */
  replacedFix?: { wasDecided: boolean };
  /** The digest of the diff that the person ticked in the bulk dialog. */
  ticked?: string;
};

export type UndoSnapshot = {
  /** How the rows looked before the decision. */
  before: RowChange[];
  /** What the core needs to restore them. It is filled in when the core answers. */
  replaced: Replaced[];
};

/** What one Undo takes back. A step with no `snapshot` decided an item that was undecided. */
export type UndoStep = {
  decided: [ItemDecision, ...ItemDecision[]];
  isBulk?: boolean;
  snapshot?: UndoSnapshot;
  /** The steps of an action that gave several items their fixes. Each is taken back in its own way. */
  parts?: UndoStep[];
  /** The item that was open, where the step may be about others. Undo on that item takes this step back first. */
  madeOn?: OnItem;
};

/** The step for a change that no comment asked for, once it has its fix. */
export const ownChange = (at: OnItem, summary: string | undefined): UndoStep => ({
  decided: [{ at, title: summary || "A change of my own", outcome: "implement" }],
});

/** The single steps as one, or as none if there are none. */
export function together(parts: UndoStep[], madeOn: OnItem | undefined): UndoStep[] {
  const [first, ...rest] = parts.map(({ decided }) => decided[0]);
  if (!first) return [];
  return [
    rest.length > 0
      ? { decided: [first, ...rest], isBulk: true, parts, madeOn }
      : { ...parts[0], decided: [first], madeOn },
  ];
}

/** False once the decision has been published, undone or replaced. */
export function isInEffect(pulls: PullView[], { at, outcome }: ItemDecision): boolean {
  const row = itemAt(pulls, at)?.row;
  return row?.outcome === outcome && row.in_round;
}

export const lastStep = (steps: UndoStep[], pulls: PullView[]): UndoStep | undefined =>
  steps.findLast(({ decided }) => decided.some((one) => isInEffect(pulls, one)));

/** The single decisions that were made on this item or on one of its duplicates. */
export function stepsOn(steps: UndoStep[], pulls: PullView[], at: OnItem): UndoStep[] {
  const item = itemAt(pulls, at);
  return steps.filter(({ decided, isBulk }) => !isBulk && item && itemAt(pulls, decided[0].at) === item);
}

/** The step that takes back this item's decision alone, even where a bulk action made it. */
export function stepFor(steps: UndoStep[], pulls: PullView[], at: OnItem): UndoStep | undefined {
  const item = itemAt(pulls, at);
  const isOwn = (one: ItemDecision): boolean => itemAt(pulls, one.at) === item && isInEffect(pulls, one);
  return steps.findLast(({ decided }) => decided.some(isOwn));
}

/** Removes the items that `failed` from a bulk step, and drops the step if none is left. */
export function withoutFailed(steps: UndoStep[], snapshot: UndoSnapshot, failed: OnItem[]): UndoStep[] {
  const keys = new Set(failed.map(itemKey));
  return steps.flatMap((step): UndoStep[] => {
    if (step.snapshot !== snapshot) return [step];
    const [first, ...rest] = step.decided.filter(({ at }) => !keys.has(itemKey(at)));
    return first ? [{ ...step, decided: [first, ...rest] }] : [];
  });
}
