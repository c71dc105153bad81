// Retakes the pictures in the docs, from the sample project in the real window.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { makeHome } from "../tests/rig/index.mjs";
import { button, DECIDE, openItem, openSample, QUEUE, review } from "../tests/window/scene.mjs";

const DIALOG = { role: "dialog" };
const ITEM = ":has(> article.item)";

let home;
let window;

/** Runs in the page. @type {() => string} */
const textInView = () =>
  [...document.body.querySelectorAll("*")]
    .filter((element) => element.getBoundingClientRect().top < innerHeight)
    .flatMap((element) => [element.value, ...[...element.childNodes].map((node) => node.nodeValue)])
    .join("\n");

/** Runs in the page. The element's box, as ImageMagick writes one. @type {(css: string) => string} */
function boxOf(css) {
  const { width, height, x, y } = document.querySelector(css).getBoundingClientRect();
  return `${Math.round(width)}x${Math.round(height)}+${Math.round(x)}+${Math.round(y)}`;
}

/** Takes the element that `css` selects, or else the whole window. @type {(name: string, css?: string) => Promise<void>} */
async function take(name, css) {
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
  const crop = css ? ["-crop", await window.execute(boxOf, css), "+repage"] : [];
  // 256 colours hold a flat design at a third of the size.
  const shrink = ["png:-", ...crop, "-strip", "+dither", "-colors", "256", `png8:${path}`];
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

/** @type {(title: RegExp) => Promise<void>} */
const openPull = (title) => window.click(button(title, { role: "list", name: "Pull requests" }));

/** @type {(name: string) => Promise<void>} */
const press = (name) => window.click(button(new RegExp(`^${name}`), DECIDE));

async function openEditor() {
  await press("Implement");
  await window.find({ css: ".cm-content" });
}

/** @type {(name: RegExp) => Promise<void>} */
async function closeDialog(name) {
  await window.click(button(name, DIALOG));
  await window.gone(DIALOG);
}

/** @type {(sentence: RegExp) => Promise<void>} */
async function publish(sentence) {
  await window.click(button(sentence));
  await window.click(button(/^Back to the inbox/));
}

/** Presses the buttons that docs/guide.md names, so it fails once the guide is out of date. */
async function followTheGuide() {
  await openPull(/Merge guest carts/);
  await openItem(window, /The merged quantity/);
  await window.find({ css: ".diff-lines" });
  await take("suggestion");
  await press("Implement");

  await openItem(window, /The magic number/);
  await window.shows("Recommends Decline");
  await take("decline", ITEM);
  await press("Decline");
  await openItem(window, /This prints the password/);
  await press("Accept");

  await openItem(window, /Could you move cart storage/);
  await press("Reply");
  await window.typeHere("Yes, in the next pull request, so that this one stays small.");
  await take("answer", ITEM);
  await window.click(button("Answer and close the point"));

  await openItem(window, /Merging drops the guest's coupon/);
  await openEditor();
  await window.keys("End", ...Array("saved.coupon };".length).fill("ArrowLeft"));
  await window.typeHere("guest.coupon ?? ");
  await window.type({ label: /What I did/ }, "Keep the guest's coupon");
  await take("fix", ".dialog");
  await closeDialog(/^Save fix/);

  await review(window);
  await take("publish");
  await publish(/^Publish: push 2 commits, post 5 replies, resolve 3 threads/);

  await openItem(window, /adds up the quantities/);
  await window.shows("Last changed in");
  await take("check", ITEM);
  await openEditor();
  await window.keys("End", "ArrowLeft", "ArrowLeft", "Backspace", "2");
  await closeDialog(/^Save fix/);
  await review(window);
  await publish(/^Publish: push 1 commit/);

  await openPull(/Add Field/);
  await openItem(window, /conflicts with main/);
  await window.click(button(/^Resolve…/));
  await window.find(button("Take both", DIALOG));
  await take("conflict", ".dialog");
  await window.click(button("Take both", DIALOG));
  await closeDialog(/^Save the resolution/);
  await review(window);
  await publish(/^Publish: rebase onto main/);

  await window.click(button("Board"));
  const row = { css: '.board-row[id*="#479"]' };
  await window.click(button("Merge…", row), { timeout: 60_000 });
  await window.click({ role: "radio", name: "Squash" });
  await take("merge", ".dialog");
  await window.click(button("Squash and merge"));
  await closeDialog(/^Done/);
  await window.find({ role: "region", name: "Merged in the last day" });
}

async function tourTheRest() {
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

  await decide(/Await the order update/, "i", "Fix ready");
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
}

for (const walk of [followTheGuide, tourTheRest]) {
  home = makeHome(null, {});
  try {
    window = await openSample(home);
    await walk();
    await window.close();
  } finally {
    home.remove();
  }
}
