// The main job in the real window: from a reviewer's comment to a pushed fixup and a reply.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { assertFixed, assertNothingSent, BOT, lines, scene, subjects, suggestion } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, openSample, QUEUE, REPLY, review, signIn } from "./scene.mjs";

const REASON = "The till rounds once, in till.txt:9, so this stays.";

test("sign in, implement, fix by hand, decline, defer and publish", async (t) => {
  const { github, pull, home, keys } = await scene(t, {
    home: { github: undefined },
    commits: [
      { message: "Add the cart", files: { "cart.txt": lines("cart").replaceAll("\n", "\r\n") } },
      { message: "Add the till", files: { "till.txt": { content: lines("till"), mode: "100755" } } },
    ],
  });
  const suggested = pull.thread({
    path: "cart.txt",
    line: 2,
    body: `Spell it out.\n\n${suggestion("cart two")}`,
  });
  const byHand = pull.thread({ path: "till.txt", line: 5, body: "Mark this line as checked." });
  const declined = pull.thread({ path: "till.txt", line: 1, author: BOT, body: "Round every amount twice." });
  const deferred = pull.thread({ path: "cart.txt", line: 9, body: "Move storage behind an interface." });
  const head = pull.tip;

  const window = await openWindow(home);
  await signIn(window, github.url, github.token);
  await openItem(window, /Spell it out/);
  assert.equal(await window.desktop.secretCount(), 1);
  await window.shows("cart two");
  await window.keys("i");
  await waitFor(() => keys(suggested)?.decision === "implement", "the decision in its file");

  await openItem(window, /Mark this line/);
  await window.click(button(/^Implement/, DECIDE));
  await window.find({ css: ".cm-content" });
  await window.keys("End");
  await window.typeHere(" checked");
  await window.keys("Control+Enter");
  await window.gone({ role: "dialog" });

  await openItem(window, /Round every amount/);
  await window.type(REPLY, REASON);
  await window.click(button(/^Decline/, DECIDE));
  await waitFor(() => keys(declined)?.decision === "decline", "the decline in its file");

  await openItem(window, /Move storage/);
  await window.keys("d");
  await waitFor(() => keys(deferred)?.decision === "defer", "the defer in its file");
  await window.keys("u");
  await waitFor(() => keys(deferred).decision === undefined, "the undo in its file");
  await openItem(window, /Move storage/);
  await window.click(button(/^Defer/, DECIDE));
  await waitFor(() => keys(deferred).decision === "defer", "the defer in its file");

  assert.match(await review(window), /push 2 commits, post 3 replies, resolve 3 threads/);
  await window.shows("fixup! Add the cart");
  assertNothingSent(github);
  await window.click(button(/^Publish:/));
  await window.shows("2 fixed, 1 declined, 1 deferred");

  assert.deepEqual(subjects(pull), [
    "Add the cart",
    "Add the till",
    "fixup! Add the cart",
    "fixup! Add the till",
  ]);
  assert.deepEqual(
    github.pushes.map((push) => [push.old, push.new]),
    [[head, pull.tip]],
  );
  assert.equal(pull.text("cart.txt"), lines("cart", { 2: "cart two" }).replaceAll("\n", "\r\n"));
  assert.equal(pull.text("till.txt"), lines("till", { 5: "till 5 checked" }));
  assert.equal(pull.file("till.txt").mode, "100755");
  assert.equal(assertFixed(pull, suggested).subject, "fixup! Add the cart");
  assert.equal(assertFixed(pull, byHand).subject, "fixup! Add the till");
  assert.deepEqual(
    declined.replies.map((reply) => reply.split("\n")[0]),
    [REASON],
  );
  assert.deepEqual(deferred.replies, []);
  const threads = [suggested, byHand, declined, deferred];
  assert.deepEqual(
    threads.map((thread) => [thread.isResolved, keys(thread).decision, Boolean(keys(thread).executed_at)]),
    [
      [true, "implement", true],
      [true, "implement", true],
      [true, "decline", true],
      [false, "defer", true],
    ],
  );

  // A second run has nothing to do, in a new window that signs in from the keyring and on the command line.
  const sent = github.mutations.length;
  await window.restart();
  await window.shows("Synced");
  await window.click(button(/^History/));
  await window.click(button(/2 fixed/));
  await window.shows("Push 2 commits");
  assert.deepEqual(await window.findAll(button(/^Review and publish/)), []);
  await home.json(["run", pull.url, "--yes"], {
    env: { REDRESS_HOST: github.url, REDRESS_TOKEN: github.token },
  });
  assert.deepEqual([github.mutations.length, github.pushes.length], [sent, 1]);
});

test("the sample project publishes with no account, keeps to itself, and resets", async (t) => {
  const { home } = await scene(t, { home: { github: undefined } });
  const window = await openSample(home);
  await window.shows("Sample project");
  await openItem(window, /Cap the backoff delay/);
  await window.keys("i");
  await window.shows("Fix ready");
  await openItem(window, /Cap the backoff delay/);
  assert.match(await review(window), /push 1 commit, post 1 reply, resolve 1 thread/);
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed");
  assert.equal(existsSync(home.path(".sdlc")), false);

  await window.click(button("Reset sample"));
  await window.click(button(/^Waiting on me/));
  await window.find({ text: "Reset sample", selector: ":enabled" });
  await window.find(button(/Cap the backoff delay/, QUEUE));
  await window.click(button("Leave sample"));
  await window.shows("Welcome to Redress");
});
