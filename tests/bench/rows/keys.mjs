// From a real key press to the frame that shows its result, at 10,000 items.

import { setTimeout as sleep } from "node:timers/promises";
import { median, ms, percentile, repeat } from "../figures.mjs";
import { calm } from "../processes.mjs";
import { PATIENT, ROW } from "../scenes.mjs";

const PRESSES = 60;
/** A quick typist's pause between keys. */
const PAUSE_MS = 120;
/** Each of these changes what matches: a quarter of the items, about half, most, or all. */
const SEARCH_KEYS = ["z", "Backspace", "q", "u", "Backspace", "Backspace"];

/** Runs in the page. Sets `window.painted` to the time from the next key to the end of the frame with its result. */
function awaitPaint(kind, selector) {
  const row = () => document.querySelector(selector);
  const title = () => document.querySelector("article.item")?.getAttribute("aria-label");
  // For an item, the cursor must have moved and the pane must hold the text of its row.
  const shown = {
    item: () => title() && row()?.textContent.includes(title()) && row().textContent,
    list: () => document.querySelector("[aria-label=Feedback]").style.height,
  }[kind];
  const before = shown();
  window.painted = new Promise((resolve) => {
    const onKey = ({ timeStamp }) => {
      const look = () =>
        shown() && shown() !== before
          ? setTimeout(() => resolve(performance.now() - timeStamp))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    };
    window.addEventListener("keydown", onKey, { capture: true, once: true });
  });
}

/** As the command line reads them from the analysis files. */
async function deferred(home) {
  const { pulls } = await home.json(["list", "--all"], PATIENT);
  return pulls.flatMap((pull) => pull.feedback).filter((item) => item.decision === "defer").length;
}

export async function* keys(scenes) {
  const { window, home } = await scenes.openLarge();
  const measure = async (work, kind, sequence) => {
    const times = await repeat(PRESSES, async (press) => {
      // The window remembers recent answers. A space makes each round's texts new, so that the core has to search.
      if (kind === "list" && press % sequence.length === 0) await window.keys("Space");
      await sleep(PAUSE_MS);
      await window.execute(awaitPaint, kind, ROW.css);
      await window.keys(sequence[press % sequence.length]);
      return window.execute(() => window.painted);
    });
    const slow = percentile(times, 0.95);
    const figure = `${ms(slow)} (median ${ms(median(times))}, first ${ms(times[0])})`;
    return { work, goal: "painted within 50 ms at the 95th percentile", figure, isMet: slow <= 50 };
  };
  await window.find({ css: "article.item" });
  yield await measure("Next item, 10,000 items", "item", ["j"]);
  const before = await deferred(home);
  const decision = await measure("A decision", "item", ["d"]);
  // The window shows a decision before the core has it.
  const stored = async () => (await deferred(home)) - before === PRESSES;
  await window.waitFor(stored, `${PRESSES} decisions to be stored`, PATIENT);
  await calm(window.pid());
  yield decision;
  await window.keys("/");
  yield await measure("A search keystroke", "list", SEARCH_KEYS);
}
