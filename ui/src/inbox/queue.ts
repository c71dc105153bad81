// What the queue knows of each pull request. It is worked out once for each `PullView`.

import { latestId } from "../followUps";
import type { Decision, ItemId, OnItem, PullKey, PullView, Row, Severity, View } from "../generated/wire";
import { itemKey, type QueueView, type Scope } from "../place";
import { latestKey, withLatestKey } from "../renames";
import { count } from "../words";

/** A row with its duplicates, which `rows` holds too. */
export type Item = { kind: "item"; key: string; at: OnItem; pull: PullView; row: Row; rows: Row[] };

export const VIEW_NAMES: Record<View, string> = {
  waiting: "Waiting on me",
  decided: "Decided",
  deferred: "Deferred",
  replied: "Replied, still open",
  set_aside: "Set aside",
  done: "Done",
};

export const SEVERITIES: (Severity | null)[] = ["critical", "major", "moderate", null, "minor", "nitpick"];

type PullIndex = {
  items: Item[];
  /** The id of a duplicate maps to the item that leads its group. */
  byId: Map<ItemId, Item>;
  counts: Partial<Record<View, number>>;
  /** The place in `SEVERITIES` of the most severe item. Decided items count, so that deciding never moves a group. */
  urgency: number;
};

const indexes = new WeakMap<PullView, PullIndex>();

const isLead = (row: Row): boolean => row.lead === null || row.lead === row.id;

export function pullIndex(pull: PullView): PullIndex {
  const known = indexes.get(pull);
  if (known) return known;
  const index: PullIndex = { items: [], byId: new Map(), counts: {}, urgency: SEVERITIES.length };
  for (const row of pull.items.filter(isLead)) {
    const at = { pull: pull.key, id: row.id };
    const item: Item = { kind: "item", key: itemKey(at), at, pull, row, rows: [row] };
    index.items.push(item);
    index.byId.set(row.id, item);
    index.counts[row.view] = (index.counts[row.view] ?? 0) + 1;
    if (row.view === "waiting" || row.view === "decided" || row.view === "deferred")
      index.urgency = Math.min(index.urgency, SEVERITIES.indexOf(row.severity));
  }
  for (const row of pull.items) {
    const lead = isLead(row) ? undefined : index.byId.get(row.lead ?? "");
    if (!lead) continue;
    lead.rows.push(row);
    index.byId.set(row.id, lead);
  }
  indexes.set(pull, index);
  return index;
}

export function itemAt(pulls: PullView[], at: OnItem): Item | undefined {
  const pull =
    pulls.find(({ key }) => key === at.pull) ?? pulls.find(({ key }) => key === latestKey(at.pull));
  return pull && pullIndex(pull).byId.get(at.id);
}

/** `at`, or the same item under the new id that a follow-up has given it, or the new key after a rename. */
export function withLatestId(pulls: PullView[], held: OnItem): OnItem {
  const at = pulls.some(({ key }) => key === held.pull) ? held : withLatestKey(held);
  const latest = { ...at, id: latestId(at) };
  return !itemAt(pulls, at) && itemAt(pulls, latest) ? latest : at;
}

/** The items that ask for a different change to the same lines. */
export function rivalsOf({ pull, rows }: Item): Item[] {
  const ids = rows.flatMap((row) => row.disagrees_with);
  return [...new Set(ids.flatMap((id) => pullIndex(pull).byId.get(id) ?? []))];
}

export const isReady = (pull: PullView): boolean => pull.has_round || pull.activity === "interrupted";

/** The pull request whose round the inbox offers to publish: the first ready one of `preferred`, or else any. */
export function roundToOffer(pulls: PullView[], preferred: (PullKey | undefined)[]): PullView | undefined {
  const ready = pulls.filter(isReady);
  return preferred.map((pull) => ready.find(({ key }) => key === pull)).find(Boolean) ?? ready[0];
}

/**
 * Whether a bulk decision is shown before it is made. A decline is, because its reasons are posted in the
 * person's name. So is implementing a reviewer's change that no analysis has recommended.
 */
export const needsConfirming = (decision: Decision, items: Item[]): boolean =>
  decision === "decline" ||
  (decision === "implement" && items.some(({ row }) => row.has_fix && row.advice !== "implement"));

export const countIn = (pulls: PullView[], view: QueueView): number =>
  pulls.reduce((sum, pull) => sum + (pullIndex(pull).counts[view] ?? 0), 0);

export function roundSummary(pull: PullView): string {
  if (pull.activity === "interrupted") return "Publishing was interrupted";
  if (pull.activity === "publishing") return "Publishing…";
  const rows = pull.items.filter((row) => row.in_round && isLead(row));
  const ready = rows.filter((row) => row.fix === "ready");
  const resolved = ready.filter((row) => row.kind === "conflict").length;
  const stuck = rows.filter((row) => ["held", "needed", "unread"].includes(row.fix ?? "")).length;
  if (rows.length === 0) return pull.has_round ? "Changes to publish" : "Nothing decided";
  if (stuck > 0) return `${rows.length} decided · ${stuck} held back`;
  const parts = [
    rows.length > resolved && `${rows.length - resolved} decided`,
    ready.length > resolved && `${count(ready.length - resolved, "fix", "fixes")} ready`,
    resolved > 0 && `${count(resolved, "conflict")} resolved`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export const mainView = (scope: Scope): QueueView => ("view" in scope ? scope.view : "waiting");

/** The section in which a scope lists a row, if it does. */
export function sectionOf(row: Row, scope: Scope): View | undefined {
  if ("pull" in scope || row.view === scope.view) return row.view;
  return scope.view === "waiting" && (row.view === "decided" || row.in_round) ? "decided" : undefined;
}

/** Whether the cursor stops at an item by itself: at the start, and after a decision. */
export const isOpenIn = (scope: Scope, { row }: Item): boolean => row.view === mainView(scope);

/** "3 of 12": the item's place among those that are open, as they are listed. */
export function positionOf(items: Item[], current: Item | undefined, scope: Scope): string | undefined {
  const main = mainView(scope);
  let [place, total] = [0, 0];
  for (const item of items) {
    if (item.row.view !== main) continue;
    total++;
    if (item === current) place = total;
  }
  return place === 0 ? undefined : `${place} of ${total}`;
}
