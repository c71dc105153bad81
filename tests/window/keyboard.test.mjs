// Triage by keyboard alone: a whole round, and the palette.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed, assertNothingSent } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { advised, becomes, item, listed, reasonFor } from "./queue.mjs";
import { button } from "./scene.mjs";

test("30 items are triaged and published with one key for each", async (t) => {
  // GitHub wants a second between writes, so most of the advice is to defer.
  const kinds = Array.from({ length: 30 }, (_, index) => ["implement", "decline"][index % 8] ?? "defer");
  const { github, pull, home, threads, decisions } = await advised(
    t,
    kinds.map((advice) => ({ advice })),
  );
  const window = await openWindow(home);
  await window.find(item("Point 1"));

  // All at once, so most of them come before their item has loaded.
  await window.keys(...kinds.map(() => "y"), "p");
  await window.find(button(/^Publish: push 4 commits, post 8 replies, resolve 4 threads/), {
    timeout: 90_000,
  });
  assert.deepEqual(decisions(), kinds);
  assertNothingSent(github);
  await window.find({ css: ".publish-button:enabled" });
  await window.keys("Control+Enter");
  await window.shows("4 fixed, 4 declined, 22 deferred", { timeout: 90_000 });

  assert.equal(github.pushes.length, 1);
  for (const [index, thread] of threads.entries()) {
    const { path } = thread;
    const isFixed = kinds[index] === "implement";
    assert.equal(pull.text(path), isFixed ? `one\nfixed ${index + 1}\n` : "one\ntwo\n");
    assert.equal(thread.isResolved, isFixed);
    if (isFixed) assert.equal(assertFixed(pull, thread).subject, "fixup! Add the parts");
    else
      assert.deepEqual(
        thread.replies.map((reply) => reply.split("\n")[0]),
        kinds[index] === "decline" ? [reasonFor({ path })] : [],
      );
  }
});

test("the palette acts, goes to places and finds feedback, and so does a pasted address", async (t) => {
  const { repository, home, threads, decisions } = await advised(t, [{}, {}, {}]);
  const foreign = repository.pull({
    author: "reviewer-b",
    commits: [{ message: "Add a", files: { a: "a\nb\n" } }],
  });
  foreign.thread({ path: "a", line: 1, body: "Name the constant." });
  const wanted = foreign.thread({ path: "a", line: 2, body: "Close the socket." });
  const window = await openWindow(home);
  await window.find(item("Point 1"));

  async function command(text, entry) {
    await window.keys("Control+k");
    await window.typeHere(text);
    await window.find({ role: "option", name: entry, selected: true });
    await window.keys("Enter");
  }
  await command("part-03", /^Point 3/);
  await window.find(item("Point 3"));
  // Enter is for the whole text, however soon it follows.
  await window.keys("Control+k");
  await window.typeHere("part-0");
  await window.find({ role: "option", name: /^Point 1/, selected: true });
  await window.typeHere("2\n");
  await window.find(item("Point 2"));
  await command("part-03", /^Point 3/);
  await command("defer", /^Defer$/);
  await becomes(window, decisions, [undefined, undefined, "defer"]);
  await command("accounts", /^Accounts/);
  await window.find({ role: "heading", name: "Accounts" });
  await command("deferred", /^Deferred/);
  await becomes(window, listed, ["Add the parts", "Point 3"]);
  await command("the parts", /^Add the parts/);
  await window.find({ role: "heading", name: "Add the parts" });
  await command(threads[1].comments[0].url, /^Go to/);
  await window.find(item("Point 2"));

  // The decision is for the match, however soon it follows the search.
  await window.typeHere("/part-01\nd");
  await becomes(window, decisions, ["defer", undefined, "defer"]);
  await window.keys("Escape");

  // With no match there is nothing to decide, and the item is back once the search ends.
  await window.typeHere("/no-such-word\n");
  await window.shows("Nothing matches.");
  await window.gone({ role: "toolbar", name: "Decide" });
  await window.keys("d", "Escape");
  await window.find(item("Point 2"));
  assert.deepEqual(decisions(), ["defer", undefined, "defer"]);

  // Escape in the field ends the search, so that the open item is listed again before a key can decide it.
  await window.typeHere("/no-such-word");
  await window.shows("Nothing matches.");
  await window.keys("Escape");
  await window.find(item("Point 2"));

  async function paste(text) {
    await window.keys("/");
    await window.typeHere(text);
    await window.keys("Control+a", "Control+x", "Escape", "Control+v");
  }
  await paste(wanted.comments[0].url);
  await window.find(item(/Close the socket/));
  await paste(`${foreign.url}#discussion_r999999`);
  await window.shows("has no such review or comment");
  await window.find(item(/Close the socket/));

  await window.keys("?");
  await window.shows(/Accept the recommendation\s+Y.*Confirm\s+Ctrl\s*Enter/s);
  const lines = await window.findAll({ css: ".key-sheet dt" });
  assert.ok(lines.length <= 15, `The help opens on ${lines.length} keys`);
  await window.click(button("Show all keys"));
  await window.shows(/Edit the fix\s+Shift\s*E/);
  // A decision and a view have this name.
  await window.shows(/Done\s+E\n/);
  await window.shows(/Done\s+6\n/);
});
