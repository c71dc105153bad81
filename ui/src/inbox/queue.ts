// Turns the inbox into the lines of the queue.

import type { OnItem, PullKey, PullView, Row, Severity, View } from "../generated/wire";
import { itemKey, type QueueView, type Scope } from "../place";
import { count } from "../words";

export type Item = { kind: "item"; key: string; at: OnItem; pull: PullView; row: Row };

export type Line =
  | Item
  | { kind: "pull"; key: string; pull: PullView; count: number; isOpen: boolean }
  | { kind: "section"; key: string; view: View };

export type Order = "pull" | "rank";

export const VIEW_NAMES: Record<View, string> = {
  waiting: "Waiting on me",
  decided: "Decided",
  deferred: "Deferred",
  replied: "Replied, still open",
  set_aside: "Set aside",
  done: "Done",
};

const SECTIONS = Object.keys(VIEW_NAMES) as View[];

const isLead = (row: Row): boolean => row.lead === null || row.lead === row.id;

export const isReady = (pull: PullView): boolean => pull.has_round || pull.activity === "interrupted";

export function countIn(pulls: PullView[], view: QueueView): number {
  return pulls.reduce(
    (sum, pull) => sum + pull.items.filter((row) => row.view === view && isLead(row)).length,
    0,
  );
}

export function roundSummary(pull: PullView): string {
  if (pull.activity === "interrupted") return "Publishing was interrupted";
  if (pull.activity === "publishing") return "Publishing…";
  const rows = pull.items.filter((row) => row.in_round && isLead(row));
  const ready = rows.filter((row) => row.fix === "ready").length;
  const stuck = rows.filter((row) => ["held", "needed", "unread"].includes(row.fix ?? "")).length;
  if (rows.length === 0) return pull.has_round ? "Changes to publish" : "Nothing decided";
  const fixes =
    stuck > 0 ? ` · ${stuck} held back` : ready > 0 ? ` · ${count(ready, "fix", "fixes")} ready` : "";
  return `${rows.length} decided${fixes}`;
}

/** The section in which a scope lists a row, if it does. */
function sectionOf(row: Row, scope: Scope): View | undefined {
  if ("pull" in scope || row.view === scope.view) return row.view;
  return scope.view === "waiting" && (row.view === "decided" || row.in_round) ? "decided" : undefined;
}

const SEVERITIES: (Severity | null)[] = ["critical", "major", "moderate", null, "minor", "nitpick"];

/** By each one's most severe item. Decided items count, so that deciding never moves a group. */
function byUrgency(pulls: PullView[]): PullView[] {
  const counts = (row: Row): boolean =>
    row.view === "waiting" || row.view === "decided" || row.view === "deferred";
  const worst = (pull: PullView): number =>
    pull.items
      .filter(counts)
      .reduce((least, row) => Math.min(least, SEVERITIES.indexOf(row.severity)), SEVERITIES.length);
  return pulls.toSorted((a, b) => worst(a) - worst(b));
}

export type Listing = {
  scope: Scope;
  order: Order;
  closed: ReadonlySet<PullKey>;
  /** The search and the filter. A group is listed if any of its items passes. */
  passes: (pull: PullView, row: Row) => boolean;
};

export function linesOf(pulls: PullView[], { scope, order, closed, passes }: Listing): Line[] {
  const main: View = "view" in scope ? scope.view : "waiting";

  function itemsOf(pull: PullView): Item[] {
    const passing = new Set(pull.items.filter((row) => passes(pull, row)).map((row) => row.lead ?? row.id));
    return pull.items
      .filter((row) => isLead(row) && passing.has(row.id) && sectionOf(row, scope))
      .map((row) => {
        const at = { pull: pull.key, id: row.id };
        return { kind: "item", key: itemKey(at), at, pull, row };
      });
  }

  function inSections(items: Item[], owner: string): Line[] {
    return SECTIONS.flatMap((view): Line[] => {
      const own = items.filter((item) => sectionOf(item.row, scope) === view);
      return view === main || own.length === 0
        ? own
        : [{ kind: "section", key: `${owner} ${view}`, view }, ...own];
    });
  }

  if ("pull" in scope)
    return inSections(pulls.filter((pull) => pull.key === scope.pull).flatMap(itemsOf), "");
  if (order === "rank")
    return inSections(
      pulls.flatMap(itemsOf).sort((a, b) => a.row.rank - b.row.rank),
      "",
    );
  return byUrgency(pulls).flatMap((pull): Line[] => {
    const items = itemsOf(pull);
    if (items.length === 0) return [];
    const isOpen = !closed.has(pull.key);
    const own = items.filter((item) => item.row.view === main).length;
    return [
      { kind: "pull", key: pull.key, pull, count: own, isOpen },
      ...(isOpen ? inSections(items, pull.key) : []),
    ];
  });
}

/** Whether the cursor stops at an item by itself: at the start, and after a decision. */
export function isOpenIn(scope: Scope, { row }: Item): boolean {
  return row.view === ("view" in scope ? scope.view : "waiting");
}

/** The first open item after the one at `index`, going round to the top. */
export function nextOpen(items: Item[], index: number, scope: Scope): Item | undefined {
  return [...items.slice(index + 1), ...items.slice(0, Math.max(index, 0))].find((item) =>
    isOpenIn(scope, item),
  );
}
