// What the queue can be narrowed by. Values of one facet are alternatives, and every facet must hold.

import type { PullView, Row } from "../generated/wire";
import { ADVICE, hasProposal } from "../words";
import type { Item } from "./queue";

type Kind = {
  name: string;
  of: (row: Row, pull: PullView) => string;
  /** Every value, in order. Without it the values are names, and come from the queue. */
  labels?: Record<string, string>;
};

export const SEVERITY_NAMES: Record<string, string> = {
  critical: "Critical",
  major: "Major",
  moderate: "Moderate",
  none: "No severity",
  minor: "Minor",
  nitpick: "Nitpick",
};

export const KIND_NAMES = {
  "review-comment": "Thread",
  review: "Review body",
  "issue-comment": "Conversation",
  change: "My own change",
  check: "Check",
  conflict: "Conflict",
} satisfies Record<Row["kind"], string>;

export type Facet = "from" | "severity" | "advice" | "fix" | "kind" | "reviewer" | "repo";

export const FACETS: Record<Facet, Kind> = {
  from: {
    name: "From",
    of: (row) => (row.author.is_bot ? "bots" : "people"),
    labels: { people: "People", bots: "Bots" },
  },
  severity: { name: "Severity", of: (row) => row.severity ?? "none", labels: SEVERITY_NAMES },
  advice: {
    name: "Advice",
    of: (row) => (hasProposal(row) ? "proposed" : (row.advice ?? "none")),
    labels: { proposed: "Proposed by my agent", ...ADVICE, none: "No advice" },
  },
  fix: {
    name: "Suggestion",
    of: (row) => (row.has_fix ? "yes" : "no"),
    labels: { yes: "Has a suggestion", no: "No suggestion" },
  },
  kind: { name: "Kind", of: (row) => row.kind, labels: KIND_NAMES },
  reviewer: { name: "Reviewer", of: (row) => row.author.login },
  repo: { name: "Repository", of: (_, pull) => pull.repo },
};

export type Filter = { facet: Facet; value: string };

export const labelOf = ({ facet, value }: Filter): string => FACETS[facet].labels?.[value] ?? value;

export const isSame = (a: Filter, b: Filter): boolean => a.facet === b.facet && a.value === b.value;

export const toggled = (filters: Filter[], filter: Filter): Filter[] =>
  filters.some((other) => isSame(other, filter))
    ? filters.filter((other) => !isSame(other, filter))
    : [...filters, filter];

/** Keeps what is a filter, out of whatever was stored. */
export function readFilters(stored: unknown): Filter[] {
  const isFilter = (one: Partial<Filter> | null): one is Filter =>
    Object.hasOwn(FACETS, one?.facet ?? "") && typeof one?.value === "string";
  return Array.isArray(stored) ? stored.filter(isFilter) : [];
}

/** An item passes if it or one of its duplicates does. */
export function matchesFilters(filters: Filter[]): (item: Item) => boolean {
  const tests = [...new Set(filters.map(({ facet }) => facet))].map((facet) => {
    const values = new Set(filters.filter((one) => one.facet === facet).map(({ value }) => value));
    return (row: Row, pull: PullView) => values.has(FACETS[facet].of(row, pull));
  });
  return ({ rows, pull }) => rows.some((row) => tests.every((test) => test(row, pull)));
}

/** Each value of a facet with the number of items that have it. A chosen value is always among them. */
export function tally(facet: Facet, items: Item[], chosen: Filter[]): [string, number][] {
  const { of, labels } = FACETS[facet];
  const counts = new Map(Object.keys(labels ?? {}).map((value) => [value, 0]));
  for (const one of chosen) if (one.facet === facet) counts.set(one.value, 0);
  for (const { rows, pull } of items)
    for (const value of new Set(rows.map((row) => of(row, pull))))
      counts.set(value, (counts.get(value) ?? 0) + 1);
  return labels ? [...counts] : [...counts].sort((a, b) => b[1] - a[1]);
}
