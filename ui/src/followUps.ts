// A follow-up gives a thread's item a new id. This maps an id that the window holds to the current one.

import type { ItemId, OnItem, PullKey, Row } from "./generated/wire";
import { stableKey } from "./renames";

type Ids = Pick<Row, "id" | "earlier_ids">;

const successors = new Map<string, Map<ItemId, ItemId>>();

/** Records which ids a pull request's rows have `now`, and returns each id that changed with its new one. */
export function recordIdChanges(key: PullKey, before: Ids[], now: Ids[]): [from: ItemId, to: ItemId][] {
  const pull = stableKey(key);
  const changed = now.flatMap(({ id, earlier_ids }) => earlier_ids.map((old): [ItemId, ItemId] => [old, id]));
  if (changed.length === 0 && !successors.has(pull)) return [];
  const listed = new Set(now.map(({ id }) => id));
  // A follow-up that is deleted hands the thread back to the comment before it.
  for (const { id, earlier_ids } of before) {
    const back = listed.has(id) ? undefined : earlier_ids.find((old) => listed.has(old));
    if (back) changed.push([id, back]);
  }
  const next = new Map(changed);
  for (const [from, to] of successors.get(pull) ?? [])
    if (!next.has(from)) next.set(from, next.get(to) ?? to);
  for (const id of listed) next.delete(id);
  successors.set(pull, next);
  return changed.filter(([from]) => !listed.has(from));
}

export const latestId = ({ pull, id }: OnItem): ItemId => successors.get(stableKey(pull))?.get(id) ?? id;
