// How rows look between a decision and the core's answer to it, so that the queue reacts at once.

import type { OnItem, PullView, Row } from "../generated/wire";
import { OUTCOMES } from "../outcomes";
import { itemKey } from "../place";
import { stableKey } from "../renames";
import { itemAt } from "./queue";
import type { ItemDecision } from "./undo";

/** The fields of a row that a decision changes. */
export type RowState = Pick<Row, "decision" | "outcome" | "view" | "in_round" | "fix"> &
  Partial<Pick<Row, "proposal">>;
export type RowChange = { at: OnItem; state: RowState };

export const UNDECIDED: RowState = {
  decision: null,
  outcome: null,
  view: "waiting",
  in_round: false,
  fix: null,
};

/** The change that would put the row back to how it looks now. */
export function currentState(pulls: PullView[], at: OnItem): RowChange {
  const { decision, outcome, view, in_round, fix } = itemAt(pulls, at)?.row ?? UNDECIDED;
  return { at, state: { decision, outcome, view, in_round, fix } };
}

export function changeOf({ at, outcome }: ItemDecision): RowChange {
  const { decision } = OUTCOMES[outcome];
  const view = outcome === "defer" ? "deferred" : "decided";
  return {
    at,
    state: {
      decision,
      outcome,
      view,
      in_round: true,
      fix: decision === "implement" ? "preparing" : null,
      proposal: null,
    },
  };
}

/** A change to an item also applies to its duplicates. A pull request with no change keeps its identity. */
export function withChanges(pulls: PullView[], changes: RowChange[]): PullView[] {
  if (changes.length === 0) return pulls;
  const touched = new Set(changes.map(({ at }) => stableKey(at.pull)));
  const latest = new Map(changes.map(({ at, state }) => [itemKey(at), state]));
  return pulls.map((pull) => {
    if (!touched.has(stableKey(pull.key))) return pull;
    const items = pull.items.map((row) => {
      const group = [row.id, ...row.duplicates];
      const state = group.map((id) => latest.get(itemKey({ pull: pull.key, id }))).find(Boolean);
      return state ? { ...row, ...state } : row;
    });
    return { ...pull, items, has_round: pull.has_round || items.some((row) => row.in_round) };
  });
}
