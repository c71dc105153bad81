// The queue as the person has arranged it, and the cursor's place in it.

import { useMemo, useState } from "react";
import type { OnItem, Problem, PullView } from "../generated/wire";
import { type Scope, scopeKey } from "../place";
import { useSearch } from "../queries";
import { load, store } from "../stored";
import { arranger, GROUPINGS, type Listing, type Pin, type Queue, SORTINGS } from "./arrange";
import { readFilters, sieve } from "./filters";
import { type Item, itemAt, sectionOf } from "./queue";

export type Display = Omit<Listing, "scope">;

export type Arranged = Queue & {
  listing: Listing;
  display: (change: Partial<Display>) => void;
  text: string;
  setText: (text: string) => void;
  /** The lines are still those of an earlier text. */
  isSearching: boolean;
  searchProblem: Problem | null;
  closed: ReadonlySet<string>;
  setClosed: (closed: ReadonlySet<string>) => void;
  /** The line of the cursor's item, or of its lead. */
  current: Item | undefined;
  /** Its place among `items`, or -1. */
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
  const [met, setMet] = useState<Pin>();
  const section = live && sectionOf(live.row, listing.scope);
  const isSame = live ? met?.item.key === live.key && met.item.row.decision === live.row.decision : true;
  if (!isSame && (section || met)) setMet(live && section ? { item: live, section } : undefined);

  const isKept =
    isSame && met && (live || (met.item.at.pull === cursor?.pull && met.item.at.id === cursor.id));
  const isInPlace = live && section === met?.section && sieve(listing.filters)(live);
  const item = isKept && !isInPlace ? (live ?? met.item) : undefined;
  return useMemo(() => item && met && { item, section: met.section }, [item, met]);
}

export function useQueue(pulls: PullView[], place: Scope, cursor: OnItem | undefined): Arranged {
  const [shown, setShown] = useState(readDisplay);
  const [text, setText] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const { found, error } = useSearch(text);

  // biome-ignore lint/correctness/useExhaustiveDependencies: Equal scopes come as different objects.
  const listing = useMemo(() => ({ ...shown, scope: place }), [shown, scopeKey(place)]);
  const arrange = useMemo(() => arranger(listing), [listing]);
  const live = cursor && itemAt(pulls, cursor);
  const pin = usePin(live, cursor, listing);
  const queue = useMemo(() => arrange(pulls, { found, closed, pin }), [arrange, pulls, found, closed, pin]);
  const current = pin?.item ?? live;

  // The answer to a search comes after its text, and comes again with every sync.
  const [answered, setAnswered] = useState({ found, text });
  if (found !== answered.found) setAnswered({ found, text });
  const searched = answered.text;

  return {
    ...queue,
    listing,
    display(change) {
      setShown({ ...shown, ...change });
      store("queue", { ...shown, ...change });
    },
    text,
    setText,
    isSearching: text.trim() !== "" && searched !== text && !error,
    searchProblem: error,
    closed,
    setClosed,
    current,
    index: current ? queue.items.indexOf(current) : -1,
    arrangement: useMemo(() => ({ listing, searched, closed }), [listing, searched, closed]),
  };
}
