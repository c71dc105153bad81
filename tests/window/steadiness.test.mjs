// What stays as the person left it: through a sync, a restart and a crash.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOT } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { advised, becomes, item, listed } from "./queue.mjs";
import { button, isStored, QUEUE, REPLY } from "./scene.mjs";

test("a sync never moves the item under the cursor", async (t) => {
  const { github, pull, home, threads } = await advised(t, [{}, {}, {}, {}]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("j", "j");
  await window.find(item("Point 3"));
  const cursor = () =>
    window.execute(() => {
      const row = document.querySelector(".queue-row.is-current");
      return [row?.querySelector(".grow").textContent, row?.getBoundingClientRect().top];
    });
  const before = await cursor();
  assert.equal(before[0], "Point 3");
  async function staysAfterSync(arrived) {
    await window.click(button("Sync now"));
    await arrived();
    assert.deepEqual(await cursor(), before);
    await window.find(item("Point 3"));
  }

  const newer = pull.thread({ path: "part-01.txt", line: 1, body: "Sort the imports." });
  await staysAfterSync(() => window.find(button("1 new above")));
  for (const thread of [newer, threads[0], threads[1]]) thread.resolve();
  await staysAfterSync(() => window.gone(button(/Point 1/, QUEUE)));
  threads[2].resolve();
  await staysAfterSync(() => window.find(button(/Point 3.*Resolved/s, QUEUE)));
  await github.offline();
  await staysAfterSync(() => window.shows("Sync failed"));

  await window.keys("j");
  await becomes(window, listed, ["Add the parts", "Point 4"]);
});

test("filters, grouping and panes survive a restart, and a half-typed reply a crash", async (t) => {
  const { pull, home, threads } = await advised(t, [
    {},
    { author: BOT },
    { author: "reviewer-b", advice: "decline" },
  ]);
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("f");
  await window.typeHere("people\n");
  await window.click(button("Group and sort"));
  await window.click({
    role: "menuitemradio",
    name: "Reviewer",
    within: { role: "group", name: "Group by" },
  });
  const arranged = ["reviewer-a", "Point 1", "reviewer-b", "Point 3"];
  await becomes(window, listed, arranged);

  const width = () => window.execute(() => document.querySelector(".queue").offsetWidth);
  const atFirst = await width();
  await window.execute(
    (divider) => divider.focus(),
    await window.find({ role: "separator", name: "Width of the queue" }),
  );
  await window.keys("ArrowRight", "ArrowRight");
  const widened = await width();
  assert.ok(widened > atFirst);

  await window.waitFor(() => isStored(home, String(widened)), "the web view to write its storage");
  await window.restart();
  await becomes(window, listed, arranged);
  await becomes(window, width, widened);
  await window.shows("1 hidden");
  await window.click(button("Clear the filters"));
  await window.find(button(/Point 2/, QUEUE));

  // The field keeps the focus, so only the saving that goes on during typing can have kept this.
  await window.keys("w");
  await window.typeHere("Half a thou");
  const at = { pull: `${new URL(pull.url).host}/${pull.key}`, id: threads[0].itemId };
  const saved = () =>
    window.execute(
      async (request) =>
        (await window.__TAURI_INTERNALS__.invoke("call", { name: "item", request })).drafts.defer,
      at,
    );
  await becomes(window, saved, "Half a thou");
  await window.restart({ crash: true });
  await window.reads(REPLY, "Half a thou");

  // The crash may have come before the web view stored the cleared filter, so the rows can be either set.
  await window.click(button(/Point 3/, QUEUE));
  await window.keys("y", "p");
  await window.find({ css: ".publish-button:enabled" });
  await window.keys("w");
  await window.typeHere(" And more");
  await window.waitFor(
    () => home.analysis(pull, threads[2].itemId).text.includes(" And more"),
    "the reply in its file",
  );
  await window.restart({ crash: true });
  await window.find(item("Point 1"));
  await window.keys("p");
  await window.shows(" And more");
});

test("Implement is kept when the item is left while its code still loads", async (t) => {
  const { github, home, decisions } = await advised(t, [{ advice: "implement" }, {}, {}]);
  github.fault({ on: "git", kind: "hang", times: Infinity });
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await window.keys("i");
  await window.find({ css: "[aria-label=Decide] .spinner" });
  await window.click(button(/Point 3/, QUEUE));
  await becomes(window, decisions, ["implement", undefined, undefined]);
  await window.find(item("Point 3"));
});
