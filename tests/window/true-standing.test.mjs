// The queue, the preview and History say only what is so.

import assert from "node:assert/strict";
import { test } from "node:test";
import { COMMITS, lines, scene, suggestion } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { becomes, listed } from "./queue.mjs";
import { button, command, QUEUE } from "./scene.mjs";

test("leaving Fold fixups switches the force-push off", async (t) => {
  const fixup = { message: "fixup! Add the cart", files: { "cart.txt": lines("cart", { 9: "nine" }) } };
  const { home, pull, sync } = await scene(t, { commits: [...COMMITS, fixup] });
  pull.thread({ path: "cart.txt", line: 2, body: "Name the cart." });
  await sync();
  const window = await openWindow(home);
  await window.find({ role: "article", name: /Name the cart/ });
  await command(window, "Fold fixups");
  await window.shows("Force-push of");
  await window.keys("Escape");
  await window.shows("Nothing to publish yet.");
  await window.keys("d", "p");
  await window.shows("Deferred with no reply.");
  assert.doesNotMatch(await window.text(), /Force-push of/);
});

test("a fix is not ready after a conflicting push, and nothing waits on a merged pull request", async (t) => {
  const { home, pull, sync, implement } = await scene(t, { title: "Add a shop" });
  pull.thread({ path: "cart.txt", line: 2, body: `Name the cart.\n\n${suggestion("basket")}` });
  pull.thread({ path: "till.txt", line: 2, body: "Name the till." });
  await sync();
  const window = await openWindow(home);
  await window.find({ role: "article", name: /Name the cart/ });
  await window.keys("i");
  await window.find(button(/Name the cart.*Fix ready/s, QUEUE));
  const elsewhere = await implement("till.txt", 8, "drawer");
  await window.find(button(/till.txt:8.*Fix not prepared/s, QUEUE));
  await home.json(["decide", pull.key, elsewhere.itemId, "defer"]);
  pull.push([{ message: "Rename the cart", files: { "cart.txt": lines("cart", { 2: "trolley" }) } }]);
  await window.click(button("Sync now"));
  await window.find(button(/Name the cart.*(Held back|Needs a fix)/s, QUEUE));

  pull.merge();
  await window.click(button("Sync now"));
  await window.find(button(/Add a shop Merged$/, { role: "list", name: "Pull requests" }));
  await window.shows("Set aside: The pull request is merged.");
  await window.click(button(/Name the cart/, QUEUE));
  await becomes(window, listed, ["Add a shop", "Name the cart.", "Suggested change"]);
});

test("History gives no tick to what an interrupted run did not send", async (t) => {
  const { github, home, pull, implement } = await scene(t);
  await implement("cart.txt", 2, "basket");
  await implement("till.txt", 2, "counter");
  const child = home.spawn(["run", pull.key, "--yes"]);
  github.fault({ on: "Reply", skip: 1, kind: "refused", before: () => child.signal("SIGKILL") });
  await child.done;

  const { run } = await home.json(["history", "--run", "1"]);
  assert.equal(run.summary, "1 fixed, 1 unfinished");
  assert.match(run.markdown, /### Unfinished\n\n- [^\n]+\n\n### Fixed\n\n- [^\n]+resolved\n$/);
  assert.equal(run.log.at(-1).state, "failed");

  // The window would resume the run by itself.
  await github.offline();
  const window = await openWindow(home);
  await window.click(button("History"));
  await window.shows("Not finished");
  const marks = () =>
    [...document.querySelectorAll(".outcome .status")].map((it) => it.classList.contains("is-ok"));
  assert.deepEqual(await window.execute(marks), [false, true]);
});
