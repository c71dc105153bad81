// From starting the program to a painted inbox, beside an empty Tauri window's first frame.

import { Driver } from "../../rig/driver.mjs";
import { median, ms, ratio, repeat } from "../figures.mjs";
import { ROW } from "../scenes.mjs";

/** Runs in the page. The time after the first frame that holds a row under the cursor. */
function inboxPainted(selector) {
  return new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

/** Not the rig's `open`, whose resizing would come between the start and the first look at the page. */
async function launchTime(window, paintedAt) {
  window.driver = await Driver.start(window.desktop.home, window.launch);
  try {
    return (await paintedAt()) - window.startedAt();
  } finally {
    await window.close({ crash: true });
  }
}

export async function* launch(scenes) {
  const { window } = await scenes.large();
  const empty = await scenes.emptyWindow();
  await empty.close();
  const usable = async () => {
    const at = await window.waitFor(() => window.execute(inboxPainted, ROW.css), "the inbox");
    const current = () =>
      window.execute((row) => document.querySelector(row).closest("li").style.top, ROW.css);
    const first = await current();
    await window.keys("j");
    await window.waitFor(async () => (await current()) !== first, "the first key to move the cursor");
    return at;
  };
  const painted = () => empty.waitFor(() => empty.execute(() => window.paintedAt), "the first frame");
  // They take turns, so that both meet the same load.
  const runs = await repeat(5, async () => [
    await launchTime(window, usable),
    await launchTime(empty, painted),
  ]);
  yield ratio({
    work: "Launch to a usable inbox, 10,000 items",
    most: 1.5,
    own: median(runs.map(([own]) => own)),
    peer: median(runs.map(([, peer]) => peer)),
    peerName: "an empty window",
    unit: ms,
  });
}
