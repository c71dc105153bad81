// Memory beside an empty Tauri window's, over many polls, and processor time while nothing happens.

import assert from "node:assert/strict";
import { mb, ms, ratio, repeat } from "../figures.mjs";
import { calm, family, load, pss } from "../processes.mjs";
import { callCore, ROW } from "../scenes.mjs";

/** The poll loop wakes every 20 s, so this spans two of its looks at the clock. */
const IDLE_SECONDS = 45;
/** Two ticks of the clock that counts it. */
const IDLE_LOAD = 0.02 / IDLE_SECONDS;
const FLAT = 1.05;

/** Measured with no other window open, since PSS divides shared libraries among their users. */
async function emptyPss(scenes) {
  const window = await scenes.emptyWindow();
  await calm(window.pid());
  const bytes = pss(window.pid());
  await window.close();
  return { peer: bytes, peerName: "an empty window", unit: mb };
}

async function idle(work, pid) {
  const share = await load(pid, IDLE_SECONDS);
  const figure = `${ms(share * IDLE_SECONDS * 1000)} of processor time in ${IDLE_SECONDS} s`;
  return { work, goal: "no CPU", figure, isMet: share <= IDLE_LOAD };
}

export async function* memory(scenes) {
  const peer = await emptyPss(scenes);
  const { window } = await scenes.openLarge();
  yield ratio({ work: "PSS, open on 10,000 items", most: 1.5, own: pss(window.pid()), ...peer });
  yield await idle("Idle, open", window.pid());
}

export async function* tray(scenes) {
  const peer = await emptyPss(scenes);
  const { window } = await scenes.openLarge();
  const pid = window.pid();
  await window.closeToTray();
  await window.waitFor(() => family(pid).length === 1, "the web view to end");
  await calm(pid);
  yield ratio({ work: "PSS in the tray, 10,000 items", most: 0.45, own: pss(pid), ...peer });
  yield await idle("Idle in the tray", pid);
}

export async function* polls(scenes) {
  const { github, home } = await scenes.analysed(50);
  const window = await scenes.window(home);
  await window.find(ROW);
  const after = async (count) => {
    const before = github.requests.length;
    await repeat(count / 10, () => callCore(window, ...Array(10).fill(["sync_now", null])));
    assert.ok(github.requests.length - before >= count, "every poll reaches the server");
    await calm(window.pid());
    return pss(window.pid());
  };
  // The first ones fill the caches and the allocators' pools.
  const peer = await after(100);
  const own = await after(1000);
  yield ratio({
    work: "PSS after 1,000 polls of 50 PRs",
    most: FLAT,
    own,
    peer,
    peerName: "before",
    unit: mb,
  });
}
