// The window says what is untested or waiting, and loses no part of a fix.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, MARKED, NAMES, SETTLED, withCart, withFix } from "../cli/conflicts.mjs";
import { assertFixed, assertNothingSent, scene, suggestion } from "../cli/scene.mjs";
import { behindCheck } from "../cli/waiting.mjs";
import { openWindow } from "../rig/index.mjs";
import { becomes } from "./queue.mjs";
import { button, openItem, review, syncEnded } from "./scene.mjs";

const DIALOG = { role: "dialog" };
const LOG = { role: "complementary", name: "Log" };

test("Publish names the check that it waits for, and Cancel ends the wait", async (t) => {
  const { github, pull, other, home, thread, preview, startCheck, endCheck } = await behindCheck(t);
  await preview();
  await startCheck();
  const window = await openWindow(home);
  await window.click(button(new RegExp(pull.title), { role: "navigation" }));
  await review(window);
  await window.click(button(/^Publish:/));
  await window.find({
    text: `Wait for the checks and hooks of ${other.key}`,
    within: { css: ".log .pane-body" },
  });
  await window.click(button("Cancel"));
  await window.gone(button("Cancel"));
  await window.shows("This step was cancelled.");
  assertNothingSent(github);

  await endCheck();
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
  assertFixed(pull, thread);
});

test("untested fixes get no tick, and one action publishes those that the check holds", async (t) => {
  const { pull, home, implement, set } = await scene(t);
  const threads = [await implement("cart.txt", 2, "basket 2"), await implement("till.txt", 2, "register 2")];
  const window = await openWindow(home);
  await review(window);
  await window.waitFor(async () => (await window.text(LOG)).match(/not tested/g)?.length === 2, "the log");
  assert.equal((await window.findAll({ text: "Not tested" })).length, 2);
  assert.deepEqual(await window.findAll({ css: ".commit-check .is-ok" }), []);

  await set("check", "echo an old error; false");
  await window.keys("Escape");
  await window.click(button(/^Review and publish/));
  await window.shows("The check fails without these 2 fixes too, so they are not tested.");
  await window.click(button("Include all 2 anyway"));
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
  for (const thread of threads) assertFixed(pull, thread);
});

test("a suggestion that merely applies is decided in bulk only once its diff is ticked", async (t) => {
  const { pull, home, keys } = await scene(t);
  const threads = [
    pull.thread({ path: "cart.txt", line: 2, body: `Name the basket\n\n${suggestion("basket 2")}` }),
    pull.thread({ path: "till.txt", line: 2, body: `Rename this till\n\n${suggestion("register 2")}` }),
  ];
  const decisions = () => threads.map((thread) => keys(thread).decision ?? null);
  await home.json(["analyze", pull.key]);
  const window = await openWindow(home);
  await syncEnded(window);
  await openItem(window, /Name the basket/);
  const analysis = await window.text({ role: "region", name: "Analysis" });
  assert.match(analysis, /Applies, not judged.*Low confidence/s);
  assert.doesNotMatch(analysis, /Recommends|Verified/);

  await window.keys("Control+a", "i");
  await window.find(button(/^Implement 0 items/, DIALOG));
  await window.keys("Escape");
  await window.gone(DIALOG);
  await window.keys("Shift+Y");
  await window.find(button(/^Decide 0 items/, DIALOG));
  await window.shows(/basket 2.*register 2/s, { within: DIALOG });
  await window.click({ role: "checkbox", name: "Name the basket", within: DIALOG });
  await window.click({ role: "checkbox", name: "Rename this till", within: DIALOG });
  // The tick is for the diff that was shown, and not for what the reviewer makes of it afterwards.
  threads[1].comments[0].edit(`Rename this till\n\n${suggestion("unseen 2")}`);
  await home.json(["sync", pull.key]);
  await window.click(button(/^Decide 2 items/, DIALOG));
  await window.shows("“Rename this till” was not decided.");
  await becomes(window, decisions, ["implement", null]);
});

test("Edit fix opens a conflicting fix whole, and saves it only without markers", async (t) => {
  const { pull, home, colleaguePushes } = await withFix(t);
  await colleaguePushes();
  const window = await openWindow(home);
  await window.click(button(/^Review and publish/));
  await window.click(button("Edit fix"));
  await window.shows("The fix conflicts in cart.txt.");
  assert.deepEqual(await window.findAll(button("Use the reviewer's proposal instead")), []);
  await window.click({ role: "radio", name: "Edit here" });
  const editor = { role: "textbox", name: "Contents of cart.txt" };
  assert.equal((await window.text(editor)).trim(), MARKED.trim());
  await window.keys("Control+End");
  await window.typeHere("more");
  await window.keys("Control+s");
  await window.shows("cart.txt has conflict markers.");
  await window.click(editor);
  await window.keys("Control+a");
  await window.typeHere(SETTLED);
  await window.keys("Control+s");
  await window.gone(DIALOG);
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
  assert.deepEqual(
    NAMES.map((name) => pull.text(name)),
    withCart(SETTLED),
  );
});

test("a fix that the reviewer's proposal replaced is one Undo away", async (t) => {
  const { pull, home, edit, thread: first, decide } = await withFix(t);
  await decide(first, "reset");
  const thread = pull.thread({
    path: "till.txt",
    line: 3,
    body: `Rename this till\n\n${suggestion("register 3")}`,
  });
  await edit(thread, { "till.txt": FIX["till.txt"] });
  await decide(thread, "reset");
  const source = async () => (await home.json(["show", pull.key, thread.itemId])).source.fix.source;
  const window = await openWindow(home);
  await openItem(window, /Rename this till/);
  await window.click(button("Edit fix"));
  await window.click(button("Use the reviewer's proposal instead"));
  await becomes(window, source, "proposal");
  await window.gone(DIALOG);
  await window.keys("u");
  await becomes(window, source, "edit");

  await window.shows("my 3");
  await window.click(button("Undo fix"));
  await becomes(window, source, "proposal");
});
