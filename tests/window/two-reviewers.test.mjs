// A whole round in the real window, in a repository with hooks, a check and two reviewers who disagree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed, lines, scene, suggestion } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, QUEUE, REPLY, review } from "./scene.mjs";

test("two reviewers disagree, a third follows up, and hooks and the check pass", async (t) => {
  const { pull, home, keys, set, link, sync } = await scene(t);
  const timeout = (author, value) =>
    pull.thread({ path: "cart.txt", line: 2, author, body: `Wrong timeout value\n\n${suggestion(value)}` });
  const [short, long] = [timeout("reviewer-a", "30"), timeout("reviewer-b", "3000")];
  const talked = pull.thread({
    path: "till.txt",
    line: 4,
    body: `Lock it.\n\nTills race.\n\n${suggestion("lock")}`,
  });
  talked.reply({ author: "me", body: "Why?" });
  talked.reply({ author: "reviewer-c", body: "It happens on retries." });
  await sync();
  const git = await link();
  const hooks = home.write(
    "hooks/pre-push",
    '#!/bin/sh\ngit diff --name-only origin/main...HEAD >"$HOME/saw"\n',
    {
      mode: 0o755,
    },
  );
  await git("config", "core.hooksPath", hooks.replace(/\/pre-push$/, ""));
  await set("check", "git diff origin/main...HEAD >/dev/null && ! grep -q 3000 cart.txt");

  const window = await openWindow(home);
  await window.find(QUEUE);
  await window.keys("/");
  await window.typeHere("tills race");
  await window.waitFor(async () => !(await window.text(QUEUE)).includes("Wrong timeout"), "the search");
  await openItem(window, /Lock it/);
  await window.shows("Raised by reviewer-a");
  await window.shows("Follow-up from reviewer-c");
  await window.click(button(/^Implement/, DECIDE));
  await window.click(button("Use the earlier suggestion"));
  await waitFor(() => keys(talked)?.decision === "implement", "the follow-up's decision");
  await window.gone({ role: "dialog" });
  await window.keys("Escape");

  await window.click(button(/Wrong timeout value.*reviewer-a/, QUEUE));
  await window.shows("reviewer-b disagrees");
  await window.keys("i");
  await waitFor(() => keys(short)?.decision === "implement", "the first reviewer's decision");
  await window.shows(
    "reviewer-a disagrees, and asks for a different change to these lines. You chose to implement theirs.",
  );
  await window.keys("x");
  await window.type(REPLY, "The gateway gives up after 30 seconds, so cart.txt stays at that.");
  await window.click(button(/^Decline/, DECIDE));
  await waitFor(() => keys(long)?.decision === "decline", "the second reviewer's decision");

  assert.match(await review(window), /push 2 commits, post 3 replies, resolve 2 threads/);
  await window.click(button(/^Publish:/));
  await window.shows("2 fixed, 1 declined");
  assert.deepEqual(
    [pull.text("cart.txt"), pull.text("till.txt"), home.read("saw")],
    [lines("cart", { 2: "30" }), lines("till", { 4: "lock" }), "cart.txt\ntill.txt\n"],
  );
  assertFixed(pull, short);
  assert.match(long.replies[0], /^The gateway/);
  assert.equal(long.isResolved, false);
});
