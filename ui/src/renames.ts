// Renaming a repository gives its pull requests new keys. This ties the keys that the window holds to the new ones.

import type { OnItem, PullKey, PullView } from "./generated/wire";
import { load, moveStored, store } from "./stored";

type Named = Pick<PullView, "id" | "key">;
export type KeysById = ReadonlyMap<string, PullKey>;

const STORED = "keys of pull requests";

const stableKeys = new Map<PullKey, string>();
const latestKeys = new Map<string, PullKey>();
/** It is stored too, because a rename can happen while the window is closed. */
let known: KeysById = new Map(load<[string, PullKey][]>(STORED));

/** The same for all keys that a pull request has had. It is for comparing and for React, never for the core. */
export const stableKey = (key: PullKey): string => stableKeys.get(key) ?? key;

export const latestKey = (key: PullKey): PullKey => latestKeys.get(stableKey(key)) ?? key;

export const withLatestKey = (at: OnItem): OnItem => ({ ...at, pull: latestKey(at.pull) });

/** The keys that `before` lacks or has otherwise. A pull request that is still listed as before has not moved. */
export function newKeys(before: KeysById, pulls: Named[]): KeysById {
  const unmoved = new Set(pulls.filter(({ id, key }) => before.get(id) === key).map(({ id }) => id));
  return new Map(pulls.filter(({ id }) => id && !unmoved.has(id)).map(({ id, key }) => [id, key]));
}

/** Each old key with its new one. */
export function moves(before: KeysById, changed: KeysById): Map<PullKey, PullKey> {
  return new Map(
    [...changed].flatMap(([id, key]): [PullKey, PullKey][] => {
      const old = before.get(id);
      return old ? [[old, key]] : [];
    }),
  );
}

/** Notes the keys of the inbox's pull requests, and moves the stored text of those that have a new one. */
export function recordRenames(pulls: Named[]): void {
  const changed = newKeys(known, pulls);
  if (changed.size === 0) return;
  const moved = [...moves(known, changed)].map(([from, to]) => ({ from, to, stable: stableKey(from) }));
  // Two repositories can swap names, so all text leaves its old key before any takes its new one.
  for (const { from, to } of moved) moveStored(`${from} `, `moving ${to} `);
  for (const { to, stable } of moved) {
    moveStored(`moving ${to} `, `${to} `);
    stableKeys.set(to, stable);
    latestKeys.set(stable, to);
  }
  // Another repository can take a name that has become free.
  for (const [id, key] of changed) if (latestKey(key) !== key) stableKeys.set(key, `${key} ${id}`);
  known = new Map([...known, ...changed]);
  const withText = new Set(Object.keys(localStorage).map((name) => name.split(" ")[0]));
  const listed = new Set(pulls.map(({ id }) => id));
  store(
    STORED,
    [...known].filter(([id, key]) => listed.has(id) || withText.has(key)),
  );
}
