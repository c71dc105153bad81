// What closed pull requests in the cache add to the commands that are about open ones.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { median, ms, ratio, repeat, timed } from "../figures.mjs";
import { PATIENT } from "../scenes.mjs";

const OPEN = 5;
const LAST_WEEK = new Date(Date.now() - 7 * 86_400_000).toISOString();
/** Redress looks twice at files that are younger than two seconds. */
const FILES_SETTLE_MS = 2100;
const COMMANDS = { "`list`": ["list"], "A poll": ["sync", "--quick"], "`status`": ["status"] };

/** A home that has synced and analysed `count` pull requests while they were open, and five that still are. */
async function afterClosing(scenes, count) {
  const { home, pulls } = await scenes.analysed(count + OPEN);
  for (const pull of pulls.slice(OPEN)) {
    pull.close();
    pull.closedAt = LAST_WEEK;
  }
  return home;
}

export async function* closed(scenes) {
  const homes = [await afterClosing(scenes, 400), await afterClosing(scenes, 40)];
  await sleep(FILES_SETTLE_MS);
  for (const home of homes) assert.equal((await home.json(["sync"], PATIENT)).pulls.length, OPEN);

  for (const [name, command] of Object.entries(COMMANDS)) {
    // They take turns, so that both meet the same load.
    const runs = await repeat(9, () => repeat(2, (size) => timed(() => homes[size].json(command, PATIENT))));
    const [own, peer] = [0, 1].map((size) => median(runs.map((run) => run[size])));
    const work = `${name} after 400 closed PRs, with ${OPEN} open`;
    yield ratio({ work, most: 1.5, own, peer, peerName: "40 closed PRs", unit: ms });
  }
}
