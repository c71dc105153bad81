// What is typed or decided is never dropped, and nothing is decided that was not read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openWindow } from "../rig/index.mjs";
import { advised, becomes, item, listed } from "./queue.mjs";
import { button, command, DECIDE, openItem, QUEUE, REPLY } from "./scene.mjs";

const DIALOG = { role: "dialog" };
const NEWS = { role: "region", name: "New on this item" };

/** Syncs as a poll would, with the focus left where it is. */
const poll = (window) =>
  window.execute(() => window.__TAURI_INTERNALS__.invoke("call", { name: "sync_now", request: null }));

function doubleClick(window, origin) {
  const click = [
    { type: "pointerDown", button: 0 },
    { type: "pointerUp", button: 0 },
  ];
  const actions = [
    { type: "pointerMove", origin, x: 0, y: 0 },
    ...click,
    { type: "pause", duration: 120 },
    ...click,
  ];
  const mouse = { type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions };
  return window.driver.send("POST", "/actions", { actions: [mouse] });
}

test("a follow-up or an edit keeps what I type, and is shown before my decision counts", async (t) => {
  const { pull, home, threads } = await advised(t, [{}, {}]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("x");
  await window.typeHere("The caller checks");
  const followUp = threads[0].reply({ body: "It also fails for an empty cart." });
  await poll(window);
  await window.typeHere(" this");
  await window.shows("It also fails for an empty cart.");
  await window.typeHere(" already.");
  await window.reads(REPLY, "The caller checks this already.");
  assert.deepEqual(await listed(window), [
    "Add the parts",
    "It also fails for an empty cart. · on “Point 1”",
    "Point 2",
  ]);
  await window.shows(/reviewer-a wrote again.*It also fails for an empty cart/s, { within: NEWS });

  const analysis = () => home.analysis(pull, followUp.itemId);
  await window.keys("Control+Enter");
  await window.shows("Nothing was decided.");
  assert.equal(analysis()?.keys.decision, undefined);
  await window.keys("x");
  await becomes(window, () => analysis()?.keys.decision, "decline");
  assert.match(analysis().text, /The caller checks this already\./);

  await window.find(item("Point 2"));
  threads[1].comments[0].edit("Point 2\n\nDelete the whole file.");
  await poll(window);
  await window.shows(/edited this.*Delete the whole file/s, { within: NEWS });
  await window.click(button("I have read it"));
  await window.keys("d");
  await becomes(window, () => home.analysis(pull, threads[1].itemId)?.keys.decision, "defer");
});

test("deciding together leaves an item that was edited after the list was shown", async (t) => {
  const { home, threads, decisions } = await advised(t, [{ advice: "decline" }, { advice: "decline" }]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("Shift+Y");
  await window.find(button("Decide 2 items"));
  threads[1].comments[0].edit("Point 2\n\nThis leaks the password.");
  await poll(window);
  await window.click(button("Decide 2 items"));
  await window.shows("The reviewer has edited the comment since you read it.");
  assert.deepEqual(decisions(), ["decline", undefined]);
});

test("a follow-up keeps an edit of the fix, and is shown before that is saved", async (t) => {
  const { pull, home, threads } = await advised(t, [{}]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("Shift+E");
  await window.type({ css: ".cm-content" }, "three");
  const followUp = threads[0].reply({ body: "Add a fourth line too." });
  await poll(window);
  await window.find({ ...NEWS, within: DIALOG });
  await window.typeHere("\nfour");
  await window.keys("Control+s");
  await window.shows("Nothing was decided.");
  await window.keys("Control+s");
  await becomes(window, () => home.analysis(pull, followUp.itemId)?.keys.decision, "implement");
  await home.json(["run", pull.key, "--yes"]);
  assert.equal(pull.text("part-01.txt"), "one\ntwo\nthree\nfour");
});

test("a deferral keeps its reply, and Undo brings back the decision before", async (t) => {
  const { pull, home, threads, decisions } = await advised(t, [{}, {}, { advice: "decline" }, {}]);
  const analysis = (index) => home.analysis(pull, threads[index].itemId);
  const replies = async () =>
    (await home.json(["run", pull.key, "--dry-run"])).round.entries.map(({ reply }) => reply);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.click(button("More ways to defer"));
  await window.click({ role: "menuitem", name: "With a reply…" });
  await window.type(REPLY, "After the release.");
  await window.click(button("Defer", DECIDE));

  await window.find(item("Point 2"));
  await window.keys("a");
  await window.typeHere("Which cart?");
  await window.keys("Control+Enter");
  await window.find(item("Point 3"));
  await openItem(window, /Point 2/);
  await window.keys("Shift+D");
  await window.click(button(/^Defer/, DIALOG));
  await window.waitFor(() => /until/.test(analysis(1)?.text), "the day in its file");
  assert.deepEqual(await replies(), ["After the release.", "Which cart?"]);

  await window.find(item("Point 3"));
  await window.keys("x");
  await window.find(item("Point 4"));
  await openItem(window, /Point 3/);
  await window.keys("d");
  await becomes(window, () => decisions()[2], "defer");
  await window.find(item("Point 4"));
  await window.keys("u");
  await window.find(button(/Point 3.*Declined/s, QUEUE));
  await becomes(window, () => decisions()[2], "decline");
  await window.find(item("Point 3"));
  await window.keys("u");
  await window.waitFor(() => !["decline", "defer"].includes(decisions()[2]), "no decision");

  await window.keys("u");
  await window.waitFor(() => !/until/.test(analysis(1).text), "the day to go");
  assert.deepEqual(await replies(), ["After the release.", "Which cart?"]);
});

test("a double click decides one item", async (t) => {
  const points = [
    { advice: "implement" },
    { advice: "implement" },
    { advice: "decline" },
    { advice: "decline" },
    {},
  ];
  const { home, decisions } = await advised(t, points);
  // On a busy machine the two clicks can come further apart than a double click's usual limit.
  home.write(".config/gtk-3.0/settings.ini", "[Settings]\ngtk-double-click-time = 10000\n");
  const window = await openWindow(home);
  for (const [point, name] of [
    [1, "Implement"],
    [2, "Defer"],
    [3, "Decline"],
  ]) {
    await window.find(item(`Point ${point}`));
    await doubleClick(window, await window.find(button(name, DECIDE)));
  }
  await window.keys("p");
  await window.find({ css: ".publish-button:enabled" });
  assert.deepEqual(decisions(), ["implement", "defer", "decline", undefined, undefined]);
});

test("pasted findings outlast Esc, and an over-long draft holds up only its own item", async (t) => {
  const { home, decisions } = await advised(t, [{}, { advice: "decline" }]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await command(window, "Import findings");
  await window.type({ label: "Review text" }, "A long review");
  await window.keys("Escape");
  await window.gone(DIALOG);
  await command(window, "Import findings");
  await window.reads({ label: "Review text" }, "A long review");
  await window.keys("Escape");
  await window.gone(DIALOG);

  await window.click(REPLY);
  await window.execute(() => document.execCommand("insertText", false, "word ".repeat(14_000)));
  await window.shows("this one has more");
  await openItem(window, /Point 2/);
  await window.keys("x", "p");
  await window.find({ css: ".publish-button:enabled" });
  assert.deepEqual(decisions(), [undefined, "decline"]);
  await window.keys("Escape");
  await window.find(item("Point 1"));
  assert.equal((await window.text(REPLY)).length, 70_000);
});
