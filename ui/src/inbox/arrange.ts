// Turns the inbox into the lines of the queue: filtered, sorted and grouped.

import type { PullView, Row, View } from "../generated/wire";
import type { Scope } from "../place";
import type { Matches } from "../search";
import { ADVICE, endingOf, fileName, isLocal } from "../words";
import { type Filter, matchesFilters, SEVERITY_NAMES } from "./filters";
import { type Item, isOpenIn, mainView, pullIndex, SEVERITIES, sectionOf, VIEW_NAMES } from "./queue";
import { sorter } from "./sorter";

export const GROUPINGS = {
  pull: "Pull request",
  file: "File",
  reviewer: "Reviewer",
  severity: "Severity",
  none: "No grouping",
};
export const SORTINGS = {
  priority: "Priority",
  severity: "Severity",
  file: "File and line",
  reviewer: "Reviewer",
  advice: "Advice",
};
export type Grouping = keyof typeof GROUPINGS;
export type Sorting = keyof typeof SORTINGS;

export type Group = {
  kind: "group";
  key: string;
  title: string;
  detail: string;
  /** Follows the detail, and is never cut off. */
  number?: string;
  /** How many of its items are open. */
  count: number;
  isOpen: boolean;
};
export type Line = Item | Group | { kind: "section"; key: string; view: View };

export type Listing = { scope: Scope; grouping: Grouping; sorting: Sorting; filters: Filter[] };

/** The cursor's item, which keeps its place in `section` although a sync or a filter would move or hide it. */
export type Pin = { item: Item; section: View };

export type Queue = {
  lines: Line[];
  /** The items among the lines. */
  items: Item[];
  /** The open items that match the filters and the search, including those in folded groups. */
  open: Item[];
  /** How many open items the filters keep out. */
  hidden: number;
};

const SECTIONS = Object.keys(VIEW_NAMES) as View[];
const ADVICE_ORDER = [...Object.keys(ADVICE), null];

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
const severity = (row: Row): number => SEVERITIES.indexOf(row.severity);
/** What has no file comes last. */
const path = (row: Row): string => row.path ?? "\uffff";

const placeInPull = ({ pull, row }: Item): number => pull.items.indexOf(row);

const ORDERS: Record<Sorting, (a: Row, b: Row) => number> = {
  priority: () => 0,
  severity: (a, b) => severity(a) - severity(b),
  file: (a, b) => byText(path(a), path(b)) || (a.line ?? 0) - (b.line ?? 0),
  reviewer: (a, b) => byText(a.author.login.toLowerCase(), b.author.login.toLowerCase()),
  advice: (a, b) => ADVICE_ORDER.indexOf(a.advice) - ADVICE_ORDER.indexOf(b.advice),
};

type Grouper = {
  key: (item: Item) => string;
  heading: (item: Item) => [title: string, detail: string, number?: string];
  order: (a: Item, b: Item) => number;
};

const GROUPERS: Record<Exclude<Grouping, "none">, Grouper> = {
  pull: {
    key: ({ pull }) => pull.key,
    heading: ({ pull }) => [
      pull.title,
      [endingOf(pull), pull.repo].filter(Boolean).join(" · "),
      isLocal(pull.key) ? undefined : `#${pull.number}`,
    ],
    order: (a, b) => pullIndex(a.pull).urgency - pullIndex(b.pull).urgency,
  },
  file: {
    key: ({ pull, row }) => (row.path ? `${pull.repo} ${row.path}` : ""),
    heading: ({ pull, row }) =>
      row.path ? [fileName(row.path), `${pull.repo}/${row.path}`] : ["Not on a file", ""],
    order: (a, b) => byText(path(a.row), path(b.row)) || byText(a.pull.repo, b.pull.repo),
  },
  reviewer: {
    key: ({ row }) => row.author.login,
    heading: ({ row }) => [row.author.login, row.author.is_bot ? "bot" : ""],
    order: (a, b) =>
      Number(a.row.author.is_bot) - Number(b.row.author.is_bot) || ORDERS.reviewer(a.row, b.row),
  },
  severity: {
    key: ({ row }) => row.severity ?? "none",
    heading: ({ row }) => [SEVERITY_NAMES[row.severity ?? "none"] ?? "", ""],
    order: (a, b) => ORDERS.severity(a.row, b.row),
  },
};

/** Within one pull request there is nothing to group by pull request. */
export const groupingIn = ({ scope, grouping }: Listing): Grouping =>
  "pull" in scope && grouping === "pull" ? "none" : grouping;

export function groupKey(listing: Listing, item: Item): string | undefined {
  const grouping = groupingIn(listing);
  return grouping === "none" ? undefined : `${grouping} ${GROUPERS[grouping].key(item)}`;
}

type QueueState = { found: Matches | undefined; closed: ReadonlySet<string>; pin: Pin | undefined };

/** If all are found, it gives `items` itself, whose block is already made. */
function onlyFound(items: Item[], found: Matches): Item[] {
  const kept = items.filter(({ at, rows }) => {
    const ids = found.get(at.pull);
    return ids !== undefined && (ids.has(at.id) || (rows.length > 1 && rows.some(({ id }) => ids.has(id))));
  });
  return kept.length === items.length ? items : kept;
}

/** One group's share of the queue. */
type Block = Omit<Queue, "hidden"> & { key: string; isOpen: boolean };

type Members = [Item, ...Item[]];

const hasMembers = (items: Item[]): items is Members => items.length > 0;

function grouped(items: Item[], { key }: Grouper): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return [...groups.values()];
}

function blockOf(members: Members, listing: Listing, { closed, pin }: QueueState): Block {
  const { scope } = listing;
  const [grouping, main] = [groupingIn(listing), mainView(scope)];
  const key = groupKey(listing, members[0]) ?? "none";
  const open = members.filter(({ row }) => row.view === main);
  const block: Block = { key, isOpen: !closed.has(key), lines: [], items: [], open };
  if (grouping !== "none") {
    const [title, detail, number] = GROUPERS[grouping].heading(members[0]);
    block.lines.push({ kind: "group", key, title, detail, number, count: open.length, isOpen: block.isOpen });
    if (!block.isOpen) return block;
  }
  for (const view of "pull" in scope ? SECTIONS : main === "waiting" ? SECTIONS.slice(0, 2) : [main]) {
    let needsHeading = view !== main;
    for (const item of members) {
      if ((item === pin?.item ? pin.section : sectionOf(item.row, scope)) !== view) continue;
      if (needsHeading) block.lines.push({ kind: "section", key: `${key} ${view}`, view });
      needsHeading = false;
      block.lines.push(item);
      block.items.push(item);
    }
  }
  return block;
}

/** `concat` copies whole arrays at once, where `flat` goes value by value. */
const joined = <T>(parts: T[][]): T[] => ([] as T[]).concat(...parts);

/** Returns the function that makes the queue. It filters, sorts and groups each `PullView` only once. */
export function arranger(listing: Listing): (pulls: PullView[], narrowing: QueueState) => Queue {
  const { scope, sorting, filters } = listing;
  const grouping = groupingIn(listing);
  const main = mainView(scope);
  const passes = matchesFilters(filters);
  const order = (a: Item, b: Item): number => ORDERS[sorting](a.row, b.row) || a.row.rank - b.row.rank;
  const merge = sorter<Item>();
  const byPull = new WeakMap<PullView, { items: Item[]; hidden: number }>();
  const blocks = new WeakMap<Item[], Block>();

  function filterAndSort(pull: PullView): { items: Item[]; hidden: number } {
    let own = byPull.get(pull);
    if (!own) {
      const { items, counts } = pullIndex(pull);
      const kept = items.filter((item) => sectionOf(item.row, scope) && passes(item)).sort(order);
      own = {
        items: kept,
        hidden: (counts[main] ?? 0) - kept.filter((item) => isOpenIn(scope, item)).length,
      };
      byPull.set(pull, own);
    }
    return own;
  }

  return (pulls, state) => {
    const { found, closed, pin } = state;
    let hidden = 0;
    const listed = "pull" in scope ? pulls.filter(({ key }) => key === scope.pull) : pulls;
    const places = new Map(listed.map(({ key }, place) => [key, place]));
    const placeOfPull = ({ at }: Item): number => places.get(at.pull) ?? 0;
    const totalOrder = (a: Item, b: Item): number =>
      order(a, b) || placeOfPull(a) - placeOfPull(b) || placeInPull(a) - placeInPull(b);
    const parts = listed.map((pull) => {
      const own = filterAndSort(pull);
      hidden += own.hidden;
      if (pin?.item.at.pull !== pull.key) return own.items;
      return [pin.item, ...own.items.filter(({ key }) => key !== pin.item.key)].sort(totalOrder);
    });

    const grouper = grouping === "none" ? undefined : GROUPERS[grouping];
    const groups = (grouping === "pull" ? parts : [merge(parts, totalOrder)])
      .map((items) => (found ? onlyFound(items, found) : items))
      .flatMap((items) => (grouper && grouping !== "pull" ? grouped(items, grouper) : [items]))
      .filter(hasMembers);
    if (grouper) groups.sort((a, b) => grouper.order(a[0], b[0]));
    const all = groups.map((members) => {
      const kept = blocks.get(members);
      const block = kept && kept.isOpen !== closed.has(kept.key) ? kept : blockOf(members, listing, state);
      blocks.set(members, block);
      return block;
    });
    return {
      lines: joined(all.map(({ lines }) => lines)),
      items: joined(all.map(({ items }) => items)),
      open: joined(all.map(({ open }) => open)),
      hidden,
    };
  };
}
