// What a deferral carries. Its reply, its day and its issue are chosen apart, and none may drop another.

import type { Decide, ItemView } from "../generated/wire";

type Deferral = Pick<Decide, "reply" | "until" | "follow_up">;
type CurrentDeferral = Pick<ItemView, "until" | "follow_up"> & { row: Pick<ItemView["row"], "in_round"> };

/** `reply` is the one that the person wrote or chose, and `added` what they have just picked. */
export function deferral(item: CurrentDeferral, reply: string | undefined, added: Deferral = {}): Deferral {
  const text = reply?.trim() || undefined;
  if (!text && Object.keys(added).length === 0) return {};
  const follow_up = added.follow_up ?? (item.follow_up && item.row.in_round);
  return {
    // A reply that names the issue cannot be sent without one.
    reply: follow_up || !text?.includes("{issue}") ? text : undefined,
    until: added.until ?? item.until ?? undefined,
    follow_up,
  };
}
