// Whether the window goes on painting, within bounded memory, under a long log and a long diff.

import { setTimeout as sleep } from "node:timers/promises";
import { suggestion } from "../../rig/index.mjs";
import { mb, median, ms, repeat } from "../figures.mjs";
import { pss } from "../processes.mjs";
import { callCore, keyOf, ROW } from "../scenes.mjs";

const LOG_GOAL = { stall: 200, growth: 100e6 };
const DIFF_GOAL = { stall: 100, growth: 50e6 };

/** Runs in the page. Keeps the longest time between two frames. */
function watchFrames() {
  let last = performance.now();
  window.longestStall = 0;
  const frame = () => {
    window.longestStall = Math.max(window.longestStall, performance.now() - last);
    last = performance.now();
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/** Waits for text without asking for the layout, which would stall the page by itself. */
const holds = (window, text) =>
  window.waitFor(() => window.execute((it) => document.body.textContent.includes(it), text), text);

/** The longest stall and the most that memory grows while `flood` runs. */
async function under(window, flood) {
  const before = pss(window.pid());
  let peak = before;
  await window.execute(watchFrames);
  const timer = setInterval(() => {
    peak = Math.max(peak, pss(window.pid()));
  }, 250);
  try {
    await flood();
    await sleep(500);
  } finally {
    clearInterval(timer);
  }
  return { stall: await window.execute(() => window.longestStall), growth: peak - before };
}

/** The peak depends on when the page collects its garbage, so each figure is the median of fresh windows. */
async function result(scenes, work, goal, measure) {
  const runs = await repeat(5, () => measure(scenes).finally(() => scenes.endRow()));
  const growths = runs.map((run) => run.growth);
  const [stall, growth] = [median(runs.map((run) => run.stall)), median(growths)];
  const range = `${mb(Math.min(...growths))} to ${mb(Math.max(...growths))}`;
  return {
    work,
    goal: `no stall over ${ms(goal.stall)}; at most ${mb(goal.growth)} more`,
    figure: `longest stall ${ms(stall)}, ${mb(growth)} more (${range})`,
    isMet: stall <= goal.stall && growth <= goal.growth,
  };
}

async function oneSuggestion(scenes) {
  const { github, home } = await scenes.bare({ tools: ["seq"] });
  const pull = github
    .repository("acme/app")
    .pull({ commits: [{ message: "Add a", files: { a: "helo\n" } }] });
  const thread = pull.thread({ path: "a", line: 1, body: suggestion("hello") });
  return { home, at: { pull: keyOf(pull), id: thread.itemId } };
}

async function longLog(scenes) {
  const { home, at } = await oneSuggestion(scenes);
  // It waits until the log is on screen, and fails on the fix alone, so that its output stays open.
  const gate = `until [ -e '${home.path("go")}' ]; do sleep 0.05; done`;
  const check = `${gate}; grep -q helo a && exit; seq -f 'line %.0f of a long and talkative test run' 100000; false`;
  await home.json(["config", "set", "--repo", "acme/app", "check", check]);
  const window = await scenes.window(home);
  await window.find(ROW);
  await callCore(window, ["decide", { ...at, outcome: "implement" }]);
  await window.click({ role: "button", name: /^Review and publish/ });
  await window.find({ css: ".log [data-state=running]" });
  return under(window, async () => {
    home.write("go", "");
    await holds(window, "line 100000 of");
  });
}

async function longDiff(scenes) {
  const { home, at } = await oneSuggestion(scenes);
  const window = await scenes.window(home);
  await window.find({ css: "article.item" });
  const { answer } = await callCore(window, ["read_file", { ...at, path: "long.js" }]);
  // The suggestion has the other two lines.
  const text = Array.from({ length: 19_998 }, (_, line) => `export const value${line} = ${line};\n`).join("");
  const fix = { kind: "edit", files: [{ path: "long.js", base: answer.base, text }] };
  return under(window, async () => {
    await callCore(window, ["save_fix", { ...at, fix }]);
    await holds(window, "value0");
    for (let part = 1; part <= 20; part += 1) {
      await window.execute((share) => {
        const pane = document.querySelector("article.item");
        pane.scrollTop = pane.scrollHeight * share;
      }, part / 20);
      await sleep(100);
    }
    await holds(window, "value19997");
  });
}

export async function* log(scenes) {
  yield await result(scenes, "A log of 100,000 lines", LOG_GOAL, longLog);
}

export async function* diff(scenes) {
  yield await result(scenes, "A diff of 20,000 lines, saved, opened and scrolled", DIFF_GOAL, longDiff);
}
