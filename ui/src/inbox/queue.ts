// What the queue knows of each pull request. It is worked out once for each `PullView`.

import { latestId } from "../followUps";
import type { ItemId, OnItem, PullView, Row, Severity, View } from "../generated/wire";
import { itemKey, type QueueView, type Scope } from "../place";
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

type Digest = {
  items: Item[];
  /** A duplicate's id gives its lead. */
  byId: Map<ItemId, Item>;
  counts: Partial<Record<View, number>>;
  /** The place of its most severe item. Decided items count, so that deciding never moves a group. */
  urgency: number;
};

const digests = new WeakMap<PullView, Digest>();

const isLead = (row: Row): boolean => row.lead === null || row.lead === row.id;

export function digestOf(pull: PullView): Digest {
  const known = digests.get(pull);
  if (known) return known;
  const digest: Digest = { items: [], byId: new Map(), counts: {}, urgency: SEVERITIES.length };
  for (const row of pull.items.filter(isLead)) {
    const at = { pull: pull.key, id: row.id };
    const item: Item = { kind: "item", key: itemKey(at), at, pull, row, rows: [row] };
    digest.items.push(item);
    digest.byId.set(row.id, item);
    digest.counts[row.view] = (digest.counts[row.view] ?? 0) + 1;
    if (row.view === "waiting" || row.view === "decided" || row.view === "deferred")
      digest.urgency = Math.min(digest.urgency, SEVERITIES.indexOf(row.severity));
  }
  for (const row of pull.items) {
    const lead = isLead(row) ? undefined : digest.byId.get(row.lead ?? "");
    if (!lead) continue;
    lead.rows.push(row);
    digest.byId.set(row.id, lead);
  }
  digests.set(pull, digest);
  return digest;
}

export function itemAt(pulls: PullView[], at: OnItem): Item | undefined {
  const pull = pulls.find(({ key }) => key === at.pull);
  return pull && digestOf(pull).byId.get(at.id);
}

/** Where the cursor is, once a follow-up has given its item a new id. */
export function followed(pulls: PullView[], at: OnItem): OnItem {
  const latest = { ...at, id: latestId(at) };
  return !itemAt(pulls, at) && itemAt(pulls, latest) ? latest : at;
}

export const isReady = (pull: PullView): boolean => pull.has_round || pull.activity === "interrupted";

export const countIn = (pulls: PullView[], view: QueueView): number =>
  pulls.reduce((sum, pull) => sum + (digestOf(pull).counts[view] ?? 0), 0);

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

export const mainView = (scope: Scope): QueueView => ("view" in scope ? scope.view : "waiting");

/** The section in which a scope lists a row, if it does. */
export function sectionOf(row: Row, scope: Scope): View | undefined {
  if ("pull" in scope || row.view === scope.view) return row.view;
  return scope.view === "waiting" && (row.view === "decided" || row.in_round) ? "decided" : undefined;
}

/** Whether the cursor stops at an item by itself: at the start, and after a decision. */
export const isOpenIn = (scope: Scope, { row }: Item): boolean => row.view === mainView(scope);

/** The first item after the one at `index` that `fits`, going round to the top. */
export function nextAfter(items: Item[], index: number, fits: (item: Item) => boolean): Item | undefined {
  for (let step = 1; step <= items.length; step++) {
    const place = (index + step) % items.length;
    const item = items[place];
    if (item && place !== index && fits(item)) return item;
  }
  return undefined;
}
