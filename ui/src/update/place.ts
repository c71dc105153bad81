// Where an update leads: to its first open conflict, or else to the preview.

import type { ItemId, PullKey } from "../generated/wire";
import type { Place } from "../place";

export const placeOfUpdate = (pull: PullKey, conflict: ItemId | undefined): Place =>
  conflict
    ? { screen: "inbox", scope: { pull }, cursor: { pull, id: conflict } }
    : { screen: "publish", pull, isUpdate: true };
