// Stacked pull requests in the real window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertStacked, chain, pushed, squash } from "../cli/chain-scene.mjs";
import { makeHome, openWindow } from "../rig/index.mjs";
import { button, DECIDE, openItem, openSample, QUEUE, review } from "./scene.mjs";

const DIALOG = { role: "dialog" };

async function publish(window, sentence) {
  await window.click(button(sentence));
  await window.click(button(/^Back to the inbox/));
}

/** Presses the one button on the board's row for this title. */
async function next(window, title, action) {
  await window.click(button("Board"));
  const find = (title, action) =>
    [...document.querySelectorAll(".board-row")].find(
      (row) =>
        row.querySelector(".board-title").textContent === title &&
        row.querySelector(".next-action")?.textContent === action,
    )?.id;
  const id = await window.waitFor(() => window.execute(find, title, action), `${action} for ${title}`);
  await window.click(button(action, { css: `[id="${id}"]` }));
}

test("the preview lists what moves along, and I can leave one out", async (t) => {
  const s = await chain(t);
  squash(s.pull);
  const window = await openWindow(s.home);
  await next(window, s.child.title, "Update from the base");
  await window.shows("Add gifts");
  await window.click({ role: "switch", name: "Restack #3", checked: true });
  await window.find(button(/^Publish: change the base to main, rebase onto main, force-push 2 commits(?!,)/));
  await window.click({ role: "switch", name: "Restack #3", checked: false });
  await publish(window, /restack 1 pull request/);
  assert.deepEqual([s.child.baseBranch, pushed(s.github)], ["main", [s.child.branch, s.top.branch]]);
  assertStacked(s);
});

test("a fix to the parent's lines is offered there, and leads to the parent's preview", async (t) => {
  const s = await chain(t);
  await s.home.json(["sync"]);
  await s.onChild.implement("till.txt", 2, "register 2");
  const window = await openWindow(s.home);
  await next(window, s.child.title, "Review and publish");
  await window.click(button("Make the fix there"));
  await window.click({ role: "switch", name: "Restack #2", checked: false });
  await publish(window, /^Publish: push 1 commit, restack 2 pull requests/);
  assertStacked(s);
  await next(window, s.child.title, "Review and publish");
  await window.shows("The fix is in #1");
});

test("the sample's chain of three, with a conflict and a red check, ends merged", async (t) => {
  const home = makeHome(t);
  const window = await openSample(home);
  async function merge(title) {
    // Otherwise only the next poll tells whether what was just pushed can be merged.
    await window.keys("Shift+R");
    await next(window, title, "Merge…");
    await window.click(button("Squash and merge", DIALOG));
    await window.click(button("Done", DIALOG));
  }

  await next(window, "Add Field", "Update from the base");
  await window.find({ role: "article", name: /index.ts conflicts with main/ });
  await window.keys("i");
  await window.click(button("Take both", DIALOG));
  await window.keys("Control+Enter");
  await window.find(button(/index.ts.*Resolved/s, QUEUE));
  await review(window);
  await publish(window, /^Publish: rebase onto main, force-push 1 commit, restack 2 pull requests/);
  await merge("Add Field");

  await next(window, "Add TextField", "Fix the check");
  await openItem(window, /never used/);
  await window.click(button(/^Implement/, DECIDE));
  await window.find({ css: ".cm-content" });
  await window.keys("Home", "Shift+ArrowDown", "Delete", "Control+Enter");
  await window.shows("1 fix ready");
  await review(window);
  await publish(window, /^Publish: push 1 commit(?!,)/);
  await next(window, "Add TextField", "Update from the base");
  await publish(window, /^Publish: rebase onto main, force-push 2 commits, restack 1 pull request/);
  await merge("Add TextField");

  await next(window, "Add SearchField", "Update from the base");
  await publish(window, /^Publish: rebase onto main, force-push 1 commit/);
  await merge("Add SearchField");
  const { merged } = await home.json(["--sample", "status"]);
  assert.deepEqual(merged.map(({ number, base_branch }) => `${number} ${base_branch}`).sort(), [
    "51 main",
    "52 main",
    "53 main",
  ]);
});
