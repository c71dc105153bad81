// Diffs in the real window: both layouts, marked words, context that expands, and a huge change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { branchScene } from "../cli/branch-scene.mjs";
import { scene } from "../cli/scene.mjs";
import { openWindow, suggestion } from "../rig/index.mjs";
import { button, command, isStored, openItem, review } from "./scene.mjs";

const numbered = (length, line) => Array.from({ length }, (_, index) => `${line(index + 1)}\n`).join("");

/** The text of each drawn row. The sides of a split row are joined by a bar. */
const rows = (window) =>
  window.execute(() => {
    const text = (line) =>
      [...line.children]
        .map((cell) => cell.textContent)
        .filter(Boolean)
        .join(" ");
    return [...document.querySelectorAll(".diff-lines :is(.line-pair, :not(.line-pair) > .code-line)")].map(
      (row) => (row.matches(".line-pair") ? [...row.children].map(text).join(" | ") : text(row)),
    );
  });

const draws = (window, row) =>
  window.waitFor(async () => (await rows(window)).includes(row), `the row “${row}”`);

test("a fix is shown unified or split, with its context, from the item to the history", async (t) => {
  const commits = [
    { message: "Add the cart", files: { "cart.txt": numbered(80, (n) => `the cart line ${n}`) } },
  ];
  const { home, implement } = await scene(t, { commits });
  await implement("cart.txt", 40, "the basket line 40\nand one more");
  const window = await openWindow(home);
  await window.click(button(/^#1/));
  await openItem(window, /Suggested change/);

  await draws(window, "40 + the basket line 40");
  const marked = () => [...document.querySelectorAll(".diff-lines .is-word")].map((it) => it.textContent);
  assert.deepEqual(await window.execute(marked), ["cart", "basket"]);
  await window.click(button("Show lines 17 to 36"));
  await draws(window, "17 17 the cart line 17");
  await window.find(button("16 unchanged lines"));
  await window.click(button("37 unchanged lines"));
  await window.gone(button("37 unchanged lines"));
  await draws(window, "44 45 the cart line 44");

  await window.click({ role: "radio", name: "Split" });
  await draws(window, "40 - the cart line 40 | 40 + the basket line 40");
  await draws(window, " | 41 + and one more");

  await review(window);
  await draws(window, "40 - the cart line 40 | 40 + the basket line 40");
  await window.keys("m");
  await draws(window, "63 the cart line 63 | 64 the cart line 63");
  await window.resize({ width: 900, height: 600 });
  await draws(window, "40 + the basket line 40");
  await window.resize({ width: 1440, height: 900 });
  await window.click(button(/^Publish:/));
  await window.find({ role: "article", name: "Report" });

  await window.waitFor(() => isStored(home, '"split"'), "the web view to write its storage");
  await window.restart();
  await window.click(button("History"));
  await window.click(button("Show the changes"));
  await draws(window, "40 - the cart line 40 | 40 + the basket line 40");
  await command(window, "Show all unchanged");
  await draws(window, "1 the cart line 1 | 1 the cart line 1");
});

test("of a diff of 40,000 lines a few hundred are drawn, and every one can be reached", async (t) => {
  const { home, git, commit } = await branchScene(t);
  await git("switch", "--quiet", "main");
  await commit("Add the table", {
    "table.js": numbered(20_000, (n) => `const row${n} = cell(${n}, "old");`),
  });
  await git("switch", "--quiet", "--create", "huge", "--track", "main");
  const changed = numbered(20_000, (n) => `const row${n} = cell(${n}, "new");`);
  await commit("Change the table", { "table.js": `${changed}// ${"x".repeat(5000)} the end\n` });
  const window = await openWindow(home);
  await window.click(button("Open a local repository"));
  await window.type({ label: "Folder" }, "~/shop");
  await window.click(button("Open"));

  await draws(window, '1 - const row1 = cell(1, "old");');
  await window.waitFor(async () => {
    await window.execute(() => document.querySelector(".pane-body.review").scrollTo(0, 1e9));
    return (await rows(window)).includes('20000 + const row20000 = cell(20000, "new");');
  }, "the last line");
  await window.waitFor(async () => !(await rows(window))[0].startsWith("1 "), "the first line to be dropped");
  assert.ok((await rows(window)).length < 400);
  await window.click({ text: "Show 3011 more characters" });
  await window.waitFor(
    async () => (await rows(window)).at(-1).endsWith("x the end"),
    "the whole of a long line",
  );
});

/** Runs in the page. Jumps into the diff, and gives each line's place and cells while it passes and once it rests. */
async function jumpAndRest() {
  const pane = document.querySelector("article.item");
  const frame = () => new Promise(requestAnimationFrame);
  const lines = () =>
    [...pane.querySelectorAll(".diff-lines .code-line")].flatMap((row) => {
      const cells = [...row.children].map((cell) => cell.textContent.split("\n"));
      const { top, left, height } = row.lastChild.getBoundingClientRect();
      const { backgroundColor } = getComputedStyle(row);
      return cells.at(-1).map((_, at, all) => {
        const place = Math.round(top + (at * height) / all.length);
        return `${left},${place} ${backgroundColor} ${cells.map((cell) => cell[at]).join("|")}`;
      });
    });
  pane.scrollTop = pane.scrollHeight / 2;
  while (!pane.querySelector(".is-block")) await frame();
  const passing = lines();
  while (pane.querySelector(".is-block")) await frame();
  return { passing, resting: lines() };
}

test("lines that fly past stand where their rows then do, with the same numbers and signs", async (t) => {
  const commits = [{ message: "Add the cart", files: { "cart.txt": numbered(900, (n) => `line ${n}`) } }];
  const { home, pull } = await scene(t, { commits });
  const changed = numbered(900, (n) => (n % 5 < 2 ? `\tother ${n}\n` : `line ${n}`));
  pull.thread({ path: "cart.txt", startLine: 1, line: 900, body: suggestion(changed.trimEnd()) });
  const window = await openWindow(home);
  await draws(window, "1 - line 1");
  const { passing, resting } = await window.execute(jumpAndRest);
  const inView = (lines) => lines.filter((line) => /^[\d.]+,[1-7]\d\d /.test(line));
  assert.equal(inView(resting).length, 35);
  assert.deepEqual(inView(passing), inView(resting));
});

/** Runs in the page. The pane's height after a jump to each share of it, at once and when the lines rest. */
async function heightsAfter(shares) {
  const pane = document.querySelector("article.item");
  const heights = [];
  for (const share of shares) {
    pane.scrollTop = pane.scrollHeight * share;
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    heights.push(pane.scrollHeight);
    while (pane.querySelector(".is-block")) await new Promise(requestAnimationFrame);
    heights.push(pane.scrollHeight);
  }
  return heights;
}

test("a line that wraps keeps its height once it was drawn, so that nothing below it moves", async (t) => {
  const { home, pull } = await scene(t);
  const changed = numbered(3000, (n) => (n === 1500 ? "long ".repeat(1000) : `line ${n}`));
  pull.thread({ path: "cart.txt", line: 1, body: suggestion(changed.trimEnd()) });
  const window = await openWindow(home);
  await draws(window, "1 + line 1");
  const [before] = await window.execute(heightsAfter, [0]);
  const heights = await window.execute(heightsAfter, [0.5, 1, 0.35, 0]);
  assert.ok(heights[0] > before, "the first jump reaches the long line");
  assert.deepEqual(heights, Array(8).fill(heights[0]));
});
