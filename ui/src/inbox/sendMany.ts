// Sends a bulk decision to the core, leaving out each item that has unsaved work in the window.

import { call } from "../core";
import { isFor } from "../draftStore";
import { saveDrafts } from "../drafts";
import { hasUnsavedEdits } from "../editor/useFiles";
import type { DecidedMany, ItemFailure, Problem } from "../generated/wire";
import { OUTCOMES } from "../outcomes";
import type { ItemDecision } from "./undo";

const UNSAVED_EDIT: Problem = {
  code: "blocked",
  cause: "You have edited its fix, and not saved that.",
  next_step: "Open the item and press Implement to see your edit.",
  retry_at: null,
};

/** The items that were left out are among `failed`. */
export async function sendMany(decided: ItemDecision[]): Promise<DecidedMany> {
  const pulls = [...new Set(decided.map(({ at }) => at.pull))];
  const unsavedDrafts = (await Promise.all(pulls.map(saveDrafts))).flat();
  function obstacle({ at, outcome, reply }: ItemDecision): Problem | undefined {
    if (outcome === "implement" && hasUnsavedEdits(at)) return UNSAVED_EDIT;
    // These send no draft, so one that is unsaved does not matter.
    if (outcome === "defer" || outcome === "done" || reply) return undefined;
    return unsavedDrafts.find((draft) => isFor(draft, at, OUTCOMES[outcome].draft))?.problem;
  }
  const leftOut = decided.flatMap((one): ItemFailure[] => {
    const problem = obstacle(one);
    return problem ? [{ at: one.at, problem }] : [];
  });
  const items = decided
    .filter((one) => !leftOut.some(({ at }) => at === one.at))
    .map(({ at, outcome, reply, read }) => ({ ...at, outcome, reply, read }));
  const ticked = decided.flatMap((one) => one.ticked ?? []);
  const { replaced, failed } = await call("decide_many", { items, ticked });
  return { replaced, failed: [...failed, ...leftOut] };
}
