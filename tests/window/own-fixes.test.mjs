// Fixes from the person's checkout, and one fix for several items.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed, lines, scene, subjects, suggestion } from "../cli/scene.mjs";
import { makeHome, openWindow, waitFor } from "../rig/index.mjs";
import { button, command, openItem, openSample, review } from "./scene.mjs";

const DIALOG = { role: "dialog" };
const replyOf = (thread) => thread.replies[0].split("\n")[0].replace(/\b[0-9a-f]{7}\b/, "HASH");

async function publish(window) {
  await review(window);
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
}

test("the checkout's hunks are shared out, published, and recognised by the update", async (t) => {
  const { pull, home, sync, set } = await scene(t);
  const cart = pull.thread({ path: "cart.txt", line: 2, body: "Is cart the word?" });
  const till = pull.thread({ path: "till.txt", line: 5, body: "Mostly good. Before merge" });
  await sync();
  await set("commit_style", "commit");
  const cwd = await home.clone(pull.headRepository, { branch: pull.branch });
  const git = (...args) => home.git(args, { cwd });
  home.write("app/till.txt", lines("till", { 5: "register 5" }));
  await git("commit", "--quiet", "--all", "--message", "wip");
  home.write("app/cart.txt", lines("cart", { 2: "basket 2", 9: "debugging" }));
  home.write("app/words.md", "A cart is a basket.\n");

  const window = await openWindow(home);
  await openItem(window, /Is cart the word/);
  await command(window, "Take fixes from my checkout");
  await window.shows("Link your clone of acme/app");
  await window.type({ label: "Folder" }, cwd);
  await window.click(button("Link"));
  // The change on line 9 is only near a comment, so it is not ticked.
  await window.find(button("Take 2 changes as 2 fixes"));
  await window.type({ role: "combobox", name: "Item for words.md" }, "Is cart");
  await window.type({ label: "Is cart the word?", within: DIALOG }, "Call it a basket");
  await window.shows("What I did");
  await window.click(button("Take 3 changes as 2 fixes"));
  await window.gone(DIALOG);
  await publish(window);

  assert.deepEqual([cart, till].map(replyOf), ["Fixed in HASH: Call it a basket.", "Fixed in HASH."]);
  assert.deepEqual(subjects(pull).slice(2), ["Call it a basket", "Address review feedback on till.txt"]);
  assert.deepEqual(
    [pull.text("cart.txt"), pull.text("words.md")],
    [lines("cart", { 2: "basket 2" }), "A cart is a basket.\n"],
  );
  await window.click(button("Update my checkout"));
  await window.shows("is up to date with");
  assert.deepEqual(
    [await git("rev-parse", "HEAD"), await git("status", "--porcelain")],
    [pull.tip, " M cart.txt"],
  );
  assert.equal(home.read("app/cart.txt"), lines("cart", { 2: "basket 2", 9: "debugging" }));
});

test("a selection gets one fix, and of two that overlap one is kept and covers the other", async (t) => {
  const { pull, home, sync, implement, keys } = await scene(t);
  const asked = [
    pull.thread({ path: "till.txt", line: 2, body: `Rename this till\n\n${suggestion("register 2")}` }),
    pull.thread({ path: "till.txt", line: 7, body: "Which word do we use?" }),
  ];
  const kept = await implement("cart.txt", 2, "", { body: `Say basket\n\n${suggestion("basket 2")}` });
  const other = await implement("cart.txt", 2, "", {
    body: `Say trolley\n\n${suggestion("trolley 2")}`,
    author: "reviewer-b",
  });
  await sync();
  const window = await openWindow(home);
  await openItem(window, /Rename this till/);
  await window.keys("Shift+J");
  await window.click(button("One fix…"));
  await window.click({ role: "radio", name: "Same fix as…" });
  await window.click({ role: "radio", name: /^Rename this till/ });
  await window.type({ label: "What I did" }, "Say register");
  await window.shows("One fix for 2 items");
  await window.click(button("Use this fix"));
  await window.gone(DIALOG);

  await openItem(window, /Say basket/);
  await window.shows("This fix overlaps the one for “Say trolley”.");
  await window.click(button("Keep this one"));
  await window.shows("This fix also changes the lines of “Say trolley”.");
  await window.click(button("Cover it too"));
  await window.shows("This fix also answers “Say trolley”.");
  await window.keys("u");
  await waitFor(() => !keys(other).decision, "the covered item to wait again");
  assert.equal(keys(kept).decision, "implement");
  await openItem(window, /Say basket/);
  await window.click(button("Cover it too"));
  await window.shows("This fix also answers “Say trolley”.");
  await publish(window);
  assert.deepEqual([...asked, kept, other].map(replyOf), [
    "Fixed in HASH: Say register.",
    "Fixed in HASH: Say register.",
    "Applied your suggestion in HASH.",
    "Fixed in HASH.",
  ]);
  assert.equal(assertFixed(pull, other).oid, assertFixed(pull, kept).oid);
  assert.equal(subjects(pull).length, 4);
});

test("one Undo takes back what was taken from the checkout, and the menu updates the checkout", async (t) => {
  const { pull, home, sync, set, keys } = await scene(t);
  const asked = [2, 8].map((line) => pull.thread({ path: "cart.txt", line, body: `Is line ${line} right?` }));
  const later = pull.thread({ path: "till.txt", line: 5, body: "Drop the till." });
  await sync();
  const cwd = await home.clone(pull.headRepository, { branch: pull.branch });
  await set("clone", cwd);
  home.write("app/cart.txt", lines("cart", { 2: "basket 2", 8: "basket 8" }));
  const window = await openWindow(home);
  await openItem(window, /Drop the till/);
  await window.keys("d");
  await waitFor(() => keys(later)?.decision === "defer", "the deferral");

  await command(window, "Take fixes from my checkout");
  await window.click(button("Take 2 changes as 2 fixes"));
  await window.shows("2 items implemented");
  await window.keys("u");
  await waitFor(() => asked.every((thread) => !keys(thread).decision), "both items to wait again");
  assert.equal(keys(later).decision, "defer");

  pull.push([{ message: "Add notes", files: { "notes.txt": "notes\n" } }]);
  await home.git(["checkout", "--quiet", "."], { cwd });
  await command(window, "Update my checkout");
  await window.shows("is up to date with");
  assert.equal(await home.git(["rev-parse", "HEAD"], { cwd }), pull.tip);
});

test("suggestions that overlap name each other, and Edit both shows both comments", async (t) => {
  const { pull, home, sync, decide } = await scene(t);
  const threads = ["basket", "trolley"].map((word) =>
    pull.thread({ path: "cart.txt", line: 2, body: `Say \`${word}\` here.\n\n${suggestion(`${word} 2`)}` }),
  );
  await sync();
  const window = await openWindow(home);
  await window.find({ css: "h2.title code" });
  await window.find(button(/Say trolley.*Applies/s));
  await window.keys("Shift+Y");
  for (const name of [/^Say basket/, /^Say trolley/])
    await window.click({ role: "checkbox", name, within: DIALOG });
  await window.shows("Overlaps “Say trolley here.” (reviewer-a). Only one can be ticked");
  await window.find(button(/^Decide 1 item/));
  await window.keys("Escape");
  await window.gone(DIALOG);

  for (const thread of threads) await decide(thread, "implement");
  // The rows move when the decisions arrive, so a click before that can land on the other one.
  await window.shows("2 decided");
  await openItem(window, /Say trolley/);
  await window.shows(/This fix overlaps the one for “Say basket here\.”(?!\.)/);
  await window.click(button("Edit both"));
  await window.shows("The fix conflicts in cart.txt.");
  await window.shows(/Say trolley here[\s\S]*Say basket here/, { within: { css: ".fix-thread" } });
});

test("the sample project has a checkout to take a fix and a change of my own from", async (t) => {
  const window = await openSample(makeHome(t));
  await openItem(window, /Should a declined card be retried/);
  await window.keys("Shift+E");
  await window.click({ role: "radio", name: "From my checkout" });
  await window.shows("Seems to be for “Skip the wait after the last attempt”");
  await window.click(button("Take 1 change"));
  await window.gone(DIALOG);
  await openItem(window, /Should a declined card be retried/);
  await command(window, "Add a change of my own");
  await window.type({ label: "What it does" }, "Mention retries in the README");
  await window.click(button("Make the change"));
  await window.click({ role: "radio", name: "From my checkout" });
  await window.click({ role: "checkbox", name: /^README/ });
  await window.click(button("Take 1 change"));
  await window.gone(DIALOG);
  await openItem(window, /Mention retries in the README/);
  await window.shows("No comment asked for this change");
  await publish(window);
  await window.click(button("Update my checkout"));
  await window.shows("The edits that were published are now committed");
});
