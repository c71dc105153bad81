// Every screen passes axe-core in both themes, and no screen gives one key two meanings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome, openWindow } from "../rig/index.mjs";
import { violations } from "./axe.mjs";
import { button } from "./scene.mjs";
import { tourAccount, tourSample } from "./tour.mjs";

const isGrave = ({ impact }) => impact === "serious" || impact === "critical";

/** `tour` takes what to do on each screen. All of them are audited before any fails the test. */
async function audit(tour) {
  const found = [];
  await tour(async (screen, window) => {
    found.push(...(await violations(window)).filter(isGrave).map((one) => ({ screen, ...one })));
  });
  assert.deepEqual(found, []);
}

const AROUND = ["Everywhere", "Views", "Sample project"];

/** The sections of the help sheet whose keys can be live together. */
const SCREENS = {
  inbox: [...AROUND, "Decide", "Many at once", "Item", "Queue", "Pull request", "Diffs", "Agent"],
  preview: [...AROUND, "Publish", "Diffs"],
  history: [...AROUND, "History", "Report", "Diffs", "Tiny windows"],
  branch: [...AROUND, "Branch", "Diffs", "Tiny windows"],
  overview: [...AROUND, "Overview", "Diffs"],
  insights: [...AROUND, "Insights"],
  settings: [...AROUND, "Settings", "Tiny windows"],
  dialog: ["Dialogs and forms", "Editing a fix"],
};

/** Runs in the page: each `{ section, name, key }`, with the second keys that the sheet does not draw. */
const readSheet = () =>
  [...document.querySelectorAll(".key-sheet [data-keys]")].flatMap((line) =>
    line.dataset.keys.split(" ").map((key) => ({
      section: line.closest("section").querySelector("h3").textContent,
      name: line.querySelector("dt").textContent,
      key,
    })),
  );

// Escape is meant to have many meanings, of which the innermost holds.
const clashes = (sheet) =>
  Object.entries(SCREENS).flatMap(([screen, sections]) => {
    const live = sheet.filter(({ section, key }) => sections.includes(section) && key !== "escape");
    return live.flatMap(({ name, key }, place) => {
      const other = live.slice(0, place).find((earlier) => earlier.key === key);
      return other ? [`${screen}: ${key} is both “${other.name}” and “${name}”`] : [];
    });
  });

test("the sample project's screens", async (t) => {
  const window = await openWindow(makeHome(t));
  await audit((visit) => tourSample(window, visit));

  await t.test("no two actions of a screen share a key", async () => {
    await window.keys("?");
    await window.find({ role: "dialog" });
    const sheet = await window.execute(readSheet);
    assert.deepEqual(new Set(sheet.map(({ section }) => section)), new Set(Object.values(SCREENS).flat()));
    assert.deepEqual(clashes(sheet), []);
    assert.equal(clashes([...sheet, { section: "Queue", name: "A second use", key: "x" }]).length, 1);
    await window.keys("Escape");
  });

  await t.test("the audit notices a nameless button, and faint text in one theme", async () => {
    await window.find(button("Back"));
    await window.execute(() => {
      const faint = new CSSStyleSheet();
      faint.replaceSync(':root[data-theme="dark"] { --text-3: #444; }');
      document.adoptedStyleSheets.push(faint);
      const back = document.querySelector("[aria-label=Back]");
      for (const name of ["aria-label", "title"]) back.removeAttribute(name);
    });
    const found = (await violations(window)).filter(isGrave).map(({ theme, id }) => `${theme} ${id}`);
    assert.deepEqual(new Set(found), new Set(["light button-name", "dark color-contrast"]));
  });
});

test("the screens of an account, an agent and failures", (t) => audit((visit) => tourAccount(t, visit)));
