// Deciding many items together, and taking that back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNothingSent, REASON } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { advised, becomes, item, reasonFor } from "./queue.mjs";
import { button, command, openItem, QUEUE } from "./scene.mjs";

const DIALOG = { role: "dialog" };
const part = (name) => ({ role: "region", name, within: { role: "dialog" } });

test("a bulk action shows itself first, reports what failed, and one undo restores what was there", async (t) => {
  const advice = ["implement", "decline", "defer", "ask", undefined];
  const { github, pull, home, threads, decisions } = await advised(
    t,
    advice.map((one) => ({ advice: one })),
  );
  const none = advice.map(() => undefined);
  const window = await openWindow(home);
  await window.find(item("Point 1"));

  await window.keys("Shift+Y");
  await window.shows(/Point 1/, { within: part("Implement") });
  await window.shows(reasonFor(threads[1]), { within: part("Decline") });
  await window.shows(/Point 4.*Needs your input.*Point 5.*No advice/s, { within: part("Left for you") });
  assert.deepEqual(decisions(), none);
  await window.keys("Enter");
  await becomes(window, decisions, ["implement", "decline", "defer", undefined, undefined]);
  await window.find(item("Point 4"));
  await window.keys("u");
  await becomes(window, decisions, none);

  await home.json(["decide", pull.key, threads[1].itemId, "defer", "--reply", "Can this wait?"]);
  await window.find(button(/Point 2.*Deferred/s, QUEUE));
  const earlier = home.analysis(pull, threads[1].itemId);
  await window.click({ css: '[aria-label="Select Point 3"]' });
  const last = await window.find(button(/Point 2/, QUEUE));
  await window.driver.send("POST", "/actions", shiftClick(last));
  await window.shows("4 selected");
  await window.keys("x");
  await window.type({ label: "Reason" }, REASON);
  await window.keys("Escape");
  await window.gone(DIALOG);
  await window.keys("x");
  await window.reads({ label: "Reason" }, REASON);
  // Another tool breaks a file between the preview and the confirmation.
  home.writeAnalysis(pull, threads[3].itemId, "---\ndecision: perhaps\n---\n");
  await window.click(button(/^Decline 4 items/));
  await window.shows("“Point 4” was not decided.");
  await becomes(window, decisions, [undefined, "decline", "decline", "perhaps", "decline"]);
  assert.ok(home.analysis(pull, threads[4].itemId).text.includes(REASON));

  await window.click(button(/^Undo all/));
  await becomes(window, decisions, [undefined, "defer", undefined, "perhaps", undefined]);
  const restored = home.analysis(pull, threads[1].itemId);
  assert.deepEqual([restored.keys, restored.body], [earlier.keys, earlier.body]);

  await window.keys("Control+a");
  await window.shows("4 selected");
  await window.keys("Escape", "Home", "Space", "Shift+J", "d");
  await becomes(window, decisions, ["defer", "defer", "defer", "perhaps", undefined]);

  // An edit that is not saved yet keeps its item out of a bulk Implement.
  await window.keys("u");
  await becomes(window, decisions, [undefined, "defer", undefined, "perhaps", undefined]);
  await openItem(window, /Point 1/);
  await window.keys("Shift+E");
  await window.find({ css: ".cm-content" });
  await window.typeHere("mine");
  await window.click(button(/^(Close|Cancel)/, DIALOG));
  await window.gone(DIALOG);
  await window.keys("Space", "i");
  await window.shows("You have edited its fix");
  assert.equal(decisions()[0], undefined);

  // Stale advice is not accepted by a key, and a dialog's text outlasts the dialog.
  home.writeAnalysis(
    pull,
    threads[4].itemId,
    { recommendation: "no-action", classification: "defer", head_commit: "0123abc" },
    "# Point\n",
  );
  await openItem(window, /Point 5/);
  await window.shows("Stale.");
  await window.keys("y");
  await command(window, "Defer with a follow");
  const reply = { label: "Reply", within: DIALOG };
  await window.type(reply, "Later, in {issue}.", { replace: true });
  await window.keys("Escape");
  await window.gone(DIALOG);
  await command(window, "Defer with a follow");
  await window.reads(reply, "Later, in {issue}.");
  assert.equal(decisions()[4], undefined);
  assertNothingSent(github);
});

function shiftClick(origin) {
  const pause = { type: "pause" };
  const shift = (type) => ({ type, value: "\uE008" });
  const pointer = [
    { type: "pointerMove", origin, x: 0, y: 0 },
    { type: "pointerDown", button: 0 },
    { type: "pointerUp", button: 0 },
  ];
  return {
    actions: [
      { type: "key", id: "keyboard", actions: [shift("keyDown"), pause, pause, pause, shift("keyUp")] },
      { type: "pointer", id: "mouse", actions: [pause, ...pointer, pause] },
    ],
  };
}
