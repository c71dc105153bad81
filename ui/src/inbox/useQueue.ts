// The queue as the person has arranged it, and the cursor's place in it.

import { useMemo, useState } from "react";
import type { OnItem, Problem, PullView } from "../generated/wire";
import { type Scope, scopeKey } from "../place";
import { useSearch } from "../search";
import { load, store } from "../stored";
import { arranger, GROUPINGS, type Listing, type Pin, type Queue, SORTINGS } from "./arrange";
import { matchesFilters, readFilters } from "./filters";
import { type Item, itemAt, sectionOf } from "./queue";

export type Display = Omit<Listing, "scope">;

export type ArrangedQueue = Queue & {
  listing: Listing;
  display: (change: Partial<Display>) => void;
  text: string;
  setText: (text: string) => void;
  /** The search has not answered yet, so the lines still match an earlier search. */
  isSearching: boolean;
  searchProblem: Problem | null;
  /** The keys of the groups that are folded. */
  closed: ReadonlySet<string>;
  setClosed: (closed: ReadonlySet<string>) => void;
  toggleGroup: (key: string) => void;
  /** Closes every group if all are open, and otherwise opens them all. */
  toggleAllGroups: () => void;
  /** The line of the cursor's item, or of its lead. */
  current: Item | undefined;
  /** The place of `current` among `items`, or -1. */
  index: number;
  /** Changes when the person rearranges the queue, and never by a sync. */
  arrangement: object;
};

function readDisplay(): Display {
  const { grouping, sorting, filters } = load<Partial<Display>>("queue") ?? {};
  const earlier = load("order") === "rank" ? "none" : "pull";
  return {
    grouping: grouping && Object.hasOwn(GROUPINGS, grouping) ? grouping : earlier,
    sorting: sorting && Object.hasOwn(SORTINGS, sorting) ? sorting : "priority",
    filters: readFilters(filters),
  };
}

/**
 * Holds the cursor's item where the cursor found it, even if a filter would hide it, or a sync resolves or
 * removes it. There is a pin only in those cases, so that moving the cursor arranges nothing.
 */
function usePin(live: Item | undefined, cursor: OnItem | undefined, listing: Listing): Pin | undefined {
  const [visited, setVisited] = useState<Pin>();
  const section = live && sectionOf(live.row, listing.scope);
  const isSame = live
    ? visited?.item.key === live.key && visited.item.row.outcome === live.row.outcome
    : true;
  if (!isSame && (section || visited)) setVisited(live && section ? { item: live, section } : undefined);

  const isKept =
    isSame &&
    visited &&
    (live || (visited.item.at.pull === cursor?.pull && visited.item.at.id === cursor.id));
  const isInPlace = live && section === visited?.section && matchesFilters(listing.filters)(live);
  const item = isKept && !isInPlace ? (live ?? visited.item) : undefined;
  return useMemo(() => item && visited && { item, section: visited.section }, [item, visited]);
}

export function useQueue(pulls: PullView[], place: Scope, cursor: OnItem | undefined): ArrangedQueue {
  const [shown, setShown] = useState(readDisplay);
  const [text, setText] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const { found, isSearching, error } = useSearch(text);

  // biome-ignore lint/correctness/useExhaustiveDependencies: Equal scopes come as different objects.
  const listing = useMemo(() => ({ ...shown, scope: place }), [shown, scopeKey(place)]);
  const arrange = useMemo(() => arranger(listing), [listing]);
  const live = cursor && itemAt(pulls, cursor);
  const pin = usePin(live, cursor, listing);
  const queue = useMemo(() => arrange(pulls, { found, closed, pin }), [arrange, pulls, found, closed, pin]);
  const current = pin?.item ?? live;

  return {
    ...queue,
    listing,
    display(change) {
      setShown({ ...shown, ...change });
      store("queue", { ...shown, ...change });
    },
    text,
    setText,
    isSearching,
    searchProblem: error,
    closed,
    setClosed,
    toggleGroup(key) {
      const others = [...closed].filter((other) => other !== key);
      setClosed(new Set(closed.has(key) ? others : [...others, key]));
    },
    toggleAllGroups() {
      const groups = queue.lines.filter((line) => line.kind === "group");
      setClosed(new Set(groups.every(({ isOpen }) => isOpen) ? groups.map(({ key }) => key) : []));
    },
    current,
    index: current ? queue.items.indexOf(current) : -1,
    arrangement: useMemo(() => ({ listing, text, closed }), [listing, text, closed]),
  };
}
