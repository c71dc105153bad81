// Retakes the pictures in the docs, from the sample project in the real window.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { makeHome } from "../tests/rig/index.mjs";
import { button, openItem, openSample, openSettings, QUEUE, review } from "../tests/window/scene.mjs";

const home = makeHome(null, {});
const window = await openSample(home);

/** Runs in the page. @type {() => string} */
const textInView = () =>
  [...document.body.querySelectorAll("*")]
    .filter((element) => element.getBoundingClientRect().top < innerHeight)
    .flatMap((element) => [element.value, ...[...element.childNodes].map((node) => node.nodeValue)])
    .join("\n");

/** @type {(name: string) => Promise<void>} */
async function take(name) {
  const aside = [{ type: "pointerMove", x: 120, y: 780 }];
  await window.driver.send("POST", "/actions", {
    actions: [{ type: "pointer", id: "mouse", actions: aside }],
  });
  await window.gone({ css: ".is-loading, .spinner" });
  assert.ok(
    !(await window.execute(textInView)).includes(home.directory),
    `${name} shows a path of this machine`,
  );
  const path = fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url));
  // 256 colours hold a flat design at a third of the size.
  const shrink = ["png:-", "-strip", "+dither", "-colors", "256", `png8:${path}`];
  execFileSync("convert", shrink, { input: await window.screenshot() });
}

/** @type {(theme: string) => Promise<void>} */
const setTheme = (theme) => window.execute(`document.documentElement.dataset.theme = "${theme}";`);

/** @type {(title: RegExp, key: string, standing: string) => Promise<void>} */
async function decide(title, key, standing) {
  await openItem(window, title);
  await window.keys(key);
  await window.find(button(new RegExp(`${title.source}.*${standing}`, "s"), QUEUE));
}

try {
  await window.keys("0");
  await window.shows("Ready to merge");
  await take("board");
  await window.keys("1");

  await decide(/Log the attempt number/, "i", "Fix ready");
  await decide(/Cap the backoff delay/, "i", "Fix ready");
  await decide(/Webhook signature/, "Control+1", "Declined");
  await openItem(window, /Await the order update/);
  await window.find({ css: ".diff-lines" });
  await take("inbox");
  await setTheme("dark");
  await take("inbox-dark");
  await setTheme("light");

  await window.keys("Control+k");
  await window.typeHere("decline");
  await window.find({ role: "group", name: "Feedback" });
  await take("palette");
  await window.keys("Escape");

  await decide(/Await the order update/, "i", "Fix ready");
  await openItem(window, /Await the order update/);
  await review(window);
  await take("publish");
  await window.keys("Escape");
  await openItem(window, /Await the order update/);
  await window.keys("Shift+O");
  await window.shows("Not published");
  await take("overview");

  await window.keys("2", "Enter");
  await window.click(button(/^Publish:/));
  await window.click(button(/^Back to the inbox/));
  await window.keys("1");
  await window.find(QUEUE);
  await window.keys("Shift+Y");
  await window.click(button(/^Decide \d+ items/));
  await window.find(button(/^Undo all/));
  await window.keys("9");
  await window.find({ css: ".reviewers" });
  await take("insights");

  await window.keys("8");
  await window.find({ css: "article.review .diff-lines" });
  await window.keys("v");
  await window.click(button("Note on line 4"));
  await window.type({ role: "textbox", name: "Note" }, "Say which unit this is in.");
  await window.click(button("Save note"));
  await window.find(button("Edit"));
  await take("branch");

  await openSettings(window, /^acme\/shop/);
  await window.click({ role: "radio", name: /^Commit An ordinary/ });
  await window.shows("Default: fixup");
  await take("settings");
} finally {
  await window.close();
  home.remove();
}
