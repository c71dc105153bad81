// The items that are ticked, to be decided together.

import { useMemo, useState } from "react";
import type { Item } from "./queue";

export type Selection = {
  /** Only those that are listed, so that nothing out of sight is decided. */
  items: Item[];
  has: (item: Item) => boolean;
  toggle: (item: Item) => void;
  /** Adds everything from the item that was ticked last, or else `from`, to `to`. */
  extend: (from: Item | undefined, to: Item) => void;
  /** Ticks both when the range grows, and lets go of `from` when it shrinks. */
  step: (from: Item, to: Item) => void;
  set: (items: Item[]) => void;
};

export function useSelection(listed: Item[]): Selection {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const [anchor, setAnchor] = useState<string>();
  const items = useMemo(
    () => (keys.size > 0 ? listed.filter(({ key }) => keys.has(key)) : []),
    [listed, keys],
  );

  const add = (more: Item[]): void => setKeys(new Set([...keys, ...more.map(({ key }) => key)]));
  const remove = (item: Item): void => setKeys(new Set([...keys].filter((key) => key !== item.key)));
  const placeOf = (key: string | undefined): number => listed.findIndex((item) => item.key === key);
  return {
    items,
    has: ({ key }) => keys.has(key),
    toggle(item) {
      setAnchor(item.key);
      if (keys.has(item.key)) remove(item);
      else add([item]);
    },
    extend(from, to) {
      const end = placeOf(to.key);
      const start =
        [items.length > 0 ? anchor : undefined, from?.key].map(placeOf).find((at) => at >= 0) ?? end;
      add(listed.slice(Math.min(start, end), Math.max(start, end) + 1));
      setAnchor(to.key);
    },
    step(from, to) {
      if (keys.has(from.key) && keys.has(to.key)) remove(from);
      else add([from, to]);
      setAnchor(to.key);
    },
    set: (chosen) => setKeys(new Set(chosen.map(({ key }) => key))),
  };
}
