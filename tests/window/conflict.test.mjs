// Updating from the base in the window, and resolving a conflict in its merge view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUpdated, behind, conflicting, MINE, NEWS, shared } from "../cli/update-scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button, isStored, openItem, QUEUE, review } from "./scene.mjs";

const RESULT = { label: "Result for shared.txt" };
const DIALOG = { role: "dialog", name: "Resolve" };

function isInClone({ github, home }, commit) {
  const host = new URL(github.url).host.replace(":", "_");
  const clone = home.path(".local/share/redress/clones", host, "acme/app/clone.git");
  return home.git(["--git-dir", clone, "cat-file", "-t", commit]).catch(() => false);
}

async function publish(window) {
  await window.click(button(/^Publish:/));
  await window.find(button(/^Back to the inbox/));
}

test("the overview offers the update, and the preview lets me choose the way", async (t) => {
  const s = await behind(t);
  s.pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through." });
  const window = await openWindow(s.home);
  await openItem(window, /An empty cart/);
  await window.keys("Shift+O");
  await window.shows("The branch is 1 commit behind main.");
  const sent = (kind) => s.github.requests.filter((request) => request.kind === kind).length;
  await window.waitFor(() => isInClone(s, s.repository.tip("main")), "the base to be fetched ahead");
  const [fetches, questions] = [sent("fetch"), sent("ls-refs")];
  await window.click(button("Update from main"));
  await window.find(button(/^Publish: rebase onto main, force-push 2 commits/));
  await window.shows("This is not sent yet.");
  assert.deepEqual([sent("fetch") - fetches, sent("ls-refs") - questions], [0, 1]);
  await window.click({ role: "radio", name: "Merge" });
  await window.find(button(/^Publish: merge in main, push 1 commit/));
  assert.deepEqual(s.github.pushes, []);
  await publish(window);
  assertUpdated(s);
  assert.equal(s.pull.log().at(-1).parents.length, 2);
});

test("an offline preview offers to try again, and then has the newest base", async (t) => {
  const s = await behind(t);
  await s.update();
  const window = await openWindow(s.home);
  await window.click(button("Board"));
  await window.find(button("Review and publish"));
  await s.github.offline();
  await window.click(button("Review and publish"));
  await window.shows("This preview comes from the last sync.");
  const tip = s.repository.commit("main", { files: { later: "later\n" } });
  await s.github.online();
  await window.click(button("Try again", { css: ".preview" }));
  await window.shows(`at ${tip.slice(0, 7)}`);
  assert.doesNotMatch(await window.text({ css: ".preview" }), /from the last sync/);
});

test("commits that a force-push took off the base wait for my choice", async (t) => {
  const commits = [
    { message: "Keep", files: { kept: "kept\n" } },
    { message: "Add a secret", files: { "secret.env": "oops\n" } },
  ];
  const s = await behind(t, { repository: { commits } });
  await s.update();
  s.repository.commit("main", NEWS, { onto: s.repository.git.run("rev-parse", "main~2").trim() });
  const window = await openWindow(s.home);
  await window.click(button("Board"));
  await window.click(button("Review and publish"));
  await window.shows("main was force-pushed");
  await window.find(button("Merge main in"));
  await window.click(button("Rebase onto main"));
  await window.shows("The rebase takes that off your branch too.");
  await window.click({ role: "radio", name: "Merge" });
  await window.shows("The merge keeps that");
  await window.click({ role: "radio", name: "Rebase" });
  await window.click(button(/^Publish: rebase onto main, force-push 2 commits/));
  await window.find(button(/^Back to the inbox/));
  assertUpdated(s);
  assert.equal(s.pull.file("secret.env"), null);
});

test("a conflict is resolved hunk by hunk, and half a resolution survives a restart", async (t) => {
  const base = {
    message: "Lower the limit",
    files: { "shared.txt": shared({ 1: "their top", 5: "their limit" }) },
  };
  const s = await conflicting(t, { base });
  const window = await openWindow(s.home);
  await openItem(window, /shared.txt conflicts with main/);
  for (const text of ["Lower the limit", MINE[1].message, "shared 5"]) await window.shows(text);
  await window.keys("i");
  await window.shows("2 conflicts left");
  await window.click({ css: ".cm-content > .merge-choices:first-child > button:nth-child(2)" });
  await window.shows("1 conflict left");
  await window.waitFor(() => isStored(s.home, "their top"), "the web view to write its storage");

  await window.restart();
  await openItem(window, /shared.txt conflicts with main/);
  await window.keys("i");
  await window.click(button("Take both", DIALOG));
  await window.typeHere("\ntyped");
  await window.click(button("Start again"));
  await window.shows("2 conflicts left");
  await window.click(button("Bring my edits back"));
  await window.shows("No conflict is left");
  await window.shows(/their top/, { within: RESULT });
  await window.keys("Control+Enter");
  await window.find(button(/shared.txt.*Resolved/s, QUEUE));
  await window.shows("1 conflict resolved");
  assert.match(await review(window), /rebase onto main/);
  await publish(window);
  assertUpdated(s);
  assert.match(s.pull.text("shared.txt"), /^their top\n.*typed\n/s);
  assert.match(s.pull.text("shared.txt"), /my limit\ntheir limit\ntyped\n/);
  assert.deepEqual(s.github.mutations, []);
});

test("a dropped change is shown and holds the update back, and a choice can be undone", async (t) => {
  const s = await conflicting(t);
  const [id] = (await s.update()).conflicts;
  await s.resolve(id, "shared.txt", s.pull.text("shared.txt"));
  const window = await openWindow(s.home);
  await window.find(QUEUE);
  await window.keys("2");
  await window.keys("Enter");
  await window.shows("drops a change that did not conflict");
  await window.shows(/their end/, { within: { label: "Conflict in shared.txt" } });
  await window.click(button("Open the item"));
  await window.find({ label: "The dropped change" });
  await window.click(button("Take theirs"));
  await window.find(button(/shared.txt.*Resolved/s, QUEUE));
  await openItem(window, /shared.txt conflicts with main/);
  await window.keys("u");
  await window.click(button(/^Accept/));
  await review(window);
  await publish(window);
  assert.equal(s.pull.text("shared.txt"), shared({ 1: "my top", 5: "their limit", 9: "their end" }));
});
