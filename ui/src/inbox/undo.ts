// The steps that Undo can take back, oldest first.

import type { Decision, OnItem, PullView, Replaced, Row } from "../generated/wire";
import { itemAt } from "./queue";

export type Made = {
  at: OnItem;
  title: string;
  decision: Decision;
  reply?: string;
  /** The request of its row, as the person saw it. */
  read?: string;
  /** It replaced a fix, which Undo brings back. `wasDecided` leaves the decision standing. */
  replacedFix?: { wasDecided: boolean };
  /** The digest of the diff that was ticked for it. */
  ticked?: string;
};
export type Standing = Pick<Row, "decision" | "view" | "in_round" | "fix">;
export type Change = { at: OnItem; standing: Standing };

/** The rows as they were, and what the core needs to put them back, which is filled in when it answers. */
export type Replacing = { before: Change[]; replaced: Replaced[] };

/** What one Undo takes back. With no `replacing`, its item was undecided. */
export type Step = { made: [Made, ...Made[]]; isBulk?: boolean; replacing?: Replacing };

function stands(pulls: PullView[], { at, decision }: Made): boolean {
  const row = itemAt(pulls, at)?.row;
  return row?.decision === decision && (row.in_round || row.view === "deferred");
}

export const lastStep = (steps: Step[], pulls: PullView[]): Step | undefined =>
  steps.findLast(({ made }) => made.some((one) => stands(pulls, one)));

/** The single decisions that were made on this item or on one of its duplicates. */
export function stepsOn(steps: Step[], pulls: PullView[], at: OnItem): Step[] {
  const item = itemAt(pulls, at);
  return steps.filter(({ made, isBulk }) => !isBulk && item && itemAt(pulls, made[0].at) === item);
}

/** The step that takes back this item's decision alone, even where a bulk action made it. */
export function stepFor(steps: Step[], pulls: PullView[], at: OnItem): Step | undefined {
  const item = itemAt(pulls, at);
  const isOwn = (one: Made): boolean => itemAt(pulls, one.at) === item && stands(pulls, one);
  return steps.findLast(({ made }) => made.some(isOwn));
}
