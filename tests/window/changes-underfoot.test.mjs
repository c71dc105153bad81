// A rename, a follow-up or a merge that comes while the person types or publishes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, openItem, QUEUE, REPLY, review, syncEnded } from "./scene.mjs";

/** Syncs without taking the focus, as polling does. */
const poll = (window) =>
  window.execute(() => window.__TAURI_INTERNALS__.invoke("call", { name: "sync_now", request: null }));

test("the focus, an open editor and Undo survive a rename", async (t) => {
  const { repository, pull, home, sync, item } = await scene(t);
  const [first, second] = ["Alpha point", "Beta thing"].map((body, index) =>
    pull.thread({ path: "cart.txt", line: 1 + index * 4, body }),
  );
  async function rename(name) {
    repository.rename(name);
    await poll(window);
    await window.shows(new RegExp(`${name}#1`));
  }
  await sync();
  const window = await openWindow(home);
  await syncEnded(window);
  await openItem(window, /Alpha/);
  await window.keys("d");
  await window.find({ role: "article", name: /Beta/ });
  await window.keys("w");
  await window.typeHere("No, because ");
  await rename("acme/shop");
  await window.typeHere("it is checked");
  await window.reads(REPLY, "No, because it is checked");

  await window.keys("Escape", "Shift+E");
  await window.type({ css: ".cm-content" }, "my ");
  await rename("acme/store");
  await window.typeHere("edit");
  await window.shows(/my edit/, { within: { css: ".cm-content" } });
  await window.click(button(/^(Close|Cancel)/, { role: "dialog" }));
  await window.gone({ role: "dialog" });

  await window.keys("u");
  await window.find({ role: "article", name: /Alpha/ });
  await waitFor(async () => (await item(first)).decision === null, "the undo");
  assert.equal((await item(second)).decision, null);
});

test("a follow-up during an edit in the preview, and a merge during the push, lead to their items", async (t) => {
  const { github, pull, home, implement } = await scene(t);
  const thread = await implement("cart.txt", 2, "basket 2");
  await implement("till.txt", 2, "register 2", { author: "reviewer-b" });
  const window = await openWindow(home);
  await syncEnded(window);
  await review(window);
  await window.click(button("Edit", { css: ".reply-row:first-child" }));
  await window.typeHere(" Half typed");
  thread.reply({ body: "Wait, my suggestion was wrong." });
  await poll(window);
  await window.find(button(/^Waiting on me\s*1/));
  await window.typeHere(" and the rest.");
  await window.click({ css: ".publish h1" });
  await window.shows("reviewer-a wrote again");
  assert.doesNotMatch(await window.text(), /comment-\d/);
  await window.click(button("Open the item"));
  await window.find(button(/Wait, my suggestion was wrong/, QUEUE));
  await window.shows(/Half typed and the rest\.$/, { within: REPLY });

  await review(window);
  github.fault({ on: "push", before: () => pull.merge() });
  await window.click(button(/^Publish:/));
  await window.shows("Held back");
  assert.deepEqual(await window.findAll(button("Retry")), []);
  await window.click(button("Open the item"));
  await window.find(button(/till.txt:2.*Held back/s, QUEUE));
  await window.shows("1 decided · 1 held back");
});
