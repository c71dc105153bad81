// Where the cursor goes in the queue, for each way of moving it.

import type { Item } from "./queue";

export type Position = {
  items: Item[];
  /** The place of the cursor's item among `items`, or -1 if it is not listed. */
  index: number;
  /** The place that the cursor last had. Once its item has left the list, moves start from that gap. */
  lastIndex: number;
};

/** The place of the cursor's item, or else of the item above the gap that it left. */
const origin = ({ items, index, lastIndex }: Position): number =>
  index >= 0 ? index : Math.min(lastIndex, items.length) - 1;

/** The item below the cursor if `by` is 1, and the one above if it is -1. */
export function neighbour(position: Position, by: number): Item | undefined {
  const { items, index } = position;
  if (index >= 0) return items[index + by];
  const place = origin(position) + (by > 0 ? 1 : 0);
  return items[Math.min(Math.max(place, 0), items.length - 1)];
}

/** The next item that `fits`, going round to the top. It is never the cursor's own. */
export function nextFitting(position: Position, fits: (item: Item) => boolean): Item | undefined {
  const { items, index } = position;
  const start = origin(position);
  for (let step = 1; step <= items.length; step++) {
    const place = (start + step) % items.length;
    const item = items[place];
    if (item && place !== index && fits(item)) return item;
  }
  return undefined;
}

/** The first item of the group below the cursor's `group` if `by` is 1, and of the one above if it is -1. */
export function groupStart(
  position: Position,
  by: number,
  group: string | undefined,
  groupOf: (item: Item) => string | undefined,
): Item | undefined {
  const { items } = position;
  const below = origin(position) + 1;
  const isOther = (item: Item): boolean => groupOf(item) !== group;
  const found = by > 0 ? items.slice(below).find(isOther) : items.slice(0, below).findLast(isOther);
  return found && items.find((item) => groupOf(item) === groupOf(found));
}
