// The window's copy of the inbox, which asks the core only for the pull requests that have changed.

import { call } from "./core";
import { recordIdChanges } from "./followUps";
import type { PullView } from "./generated/wire";
import { recordRenames, stableKey } from "./renames";
import { moveStored } from "./stored";

export type KnownInbox = {
  pulls: PullView[];
  /** `pulls` holds only the most urgent pull requests, and the next answer brings the rest. */
  isPartial: boolean;
};

/** More than a screen shows, so that a large inbox opens as fast as a small one. */
const FIRST_ROWS = 400;
/** Few enough to be parsed between two frames. Each thread of the core also keeps the memory of its largest answer. */
const PAGE_ROWS = 500;

let views = new Map<string, PullView>();
let last: KnownInbox | undefined;

/** Moves the stored text of each item that a follow-up has given a new id. */
function followIds(before: PullView[], now: PullView[]): void {
  const earlier = new Map(before.map((pull) => [stableKey(pull.key), pull]));
  for (const pull of now) {
    const old = earlier.get(stableKey(pull.key));
    if (old === pull) continue;
    for (const [from, to] of recordIdChanges(pull.key, old?.items ?? [], pull.items))
      moveStored(`${pull.key} ${from} `, `${pull.key} ${to} `);
  }
}

export async function readInbox(): Promise<KnownInbox> {
  for (;;) {
    const known = new Map(views);
    const { versions, changed } = await call("inbox_changes", {
      versions: [...known.keys()],
      most_rows: last ? PAGE_ROWS : FIRST_ROWS,
    });
    for (const { version, pull } of changed) known.set(version, pull);
    views = new Map();
    for (const version of versions) {
      const view = known.get(version);
      if (view) views.set(version, view);
    }
    const isPartial = views.size < versions.length;
    if (isPartial && last) continue;

    const pulls = [...views.values()];
    recordRenames(pulls);
    followIds(last?.pulls ?? [], pulls);
    const isSame = last?.pulls.length === pulls.length && last.pulls.every((one, at) => one === pulls[at]);
    if (!last || !isSame || last.isPartial) last = { pulls, isPartial };
    return last;
  }
}
