// The cursor in the queue, and the keys that move it and that fold groups.

import { useEffect, useLayoutEffect, useRef } from "react";
import { useActions, useMoves } from "../actions";
import type { OnItem } from "../generated/wire";
import { prefetchItem } from "../item/useItem";
import { useStable } from "../parts/useStable";
import { itemKey, type Scope, useNavigation } from "../place";
import { QUEUE } from "./actions";
import { groupingIn, groupKey } from "./arrange";
import { groupStart, neighbour, nextFitting, type Position } from "./cursor";
import { type Item, isOpenIn } from "./queue";
import type { ArrangedQueue } from "./useQueue";

export type Cursor = {
  position: Position;
  /** There is no cursor yet, and it is about to be put on the first open item. */
  isStarting: boolean;
  /** The open item to go to once the current one is decided. */
  next: OnItem | undefined;
  show: (at: OnItem | undefined) => void;
  /** Goes to the next open item that is none of these, which have just been decided. */
  leave: (decided: OnItem[]) => void;
};

export function useCursor(queue: ArrangedQueue, scope: Scope, at: OnItem | undefined): Cursor {
  const { items, index, current, listing } = queue;
  const { go } = useNavigation();
  const show = useStable((cursor: OnItem | undefined) => go({ screen: "inbox", scope, cursor }));
  const isOpen = (item: Item): boolean => isOpenIn(scope, item);

  // The cursor names an item and not a position, so once it is set only the person moves it.
  const first = at ? undefined : items.find(isOpen)?.at;
  useLayoutEffect(() => {
    if (first) go({ screen: "inbox", scope, cursor: first });
  }, [first, go, scope]);

  const lastIndex = useRef(0);
  useEffect(() => {
    if (index >= 0) lastIndex.current = index;
  }, [index]);
  const position = { items, index, lastIndex: lastIndex.current };

  const next = nextFitting(position, isOpen)?.at;
  useEffect(() => next && prefetchItem(next), [next]);

  const moveTo = (item: Item | undefined): void => item && show(item.at);
  const groupOf = (item: Item): string | undefined => groupKey(listing, item);
  const group = current && groupOf(current);
  const isGrouped = groupingIn(listing) !== "none";
  useMoves((by) => moveTo(neighbour(position, by)));
  useActions(QUEUE, {
    first: () => moveTo(items[0]),
    last: () => moveTo(items.at(-1)),
    nextGroup: isGrouped && (() => moveTo(groupStart(position, 1, group, groupOf))),
    previousGroup: isGrouped && (() => moveTo(groupStart(position, -1, group, groupOf))),
    fold: group !== undefined && (() => queue.toggleGroup(group)),
    foldAll: isGrouped && queue.toggleAllGroups,
  });

  function leave(decided: OnItem[]): void {
    const keys = new Set(decided.map(itemKey));
    show(nextFitting(position, (item) => isOpen(item) && !keys.has(item.key))?.at);
  }

  return { position, isStarting: first !== undefined, next, show, leave };
}
