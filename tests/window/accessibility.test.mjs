// Every screen passes axe-core in both themes, and is worded for someone who has only the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome, openWindow } from "../rig/index.mjs";
import { violations } from "./axe.mjs";
import { button } from "./scene.mjs";
import { tourAccount, tourSample } from "./tour.mjs";

const isGrave = ({ impact }) => impact === "serious" || impact === "critical";

/** Advice for the command line, and words of the code that mean nothing to a person. An agent is connected only by a line. */
const JARGON =
  /\bredress (?!mcp\b)[a-z]+\b|In a terminal|\b(the|this|a|each|Abort) round\b|\b[Rr]eplay|\bDigest\b/;

/** `tour` takes what to do on each screen. All of them are audited before any fails the test. */
async function audit(tour) {
  const found = [];
  await tour(async (screen, window) => {
    found.push(...(await violations(window)).filter(isGrave).map((one) => ({ screen, ...one })));
    const [jargon] = JARGON.exec(await window.text()) ?? [];
    if (jargon) found.push({ screen, jargon });
  });
  assert.deepEqual(found, []);
}

test("the sample project's screens", async (t) => {
  const window = await openWindow(makeHome(t));
  await audit((visit) => tourSample(window, visit));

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
