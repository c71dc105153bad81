// What a person sees where they decide: one change drawn once, their place in the queue, and named commits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene, suggestion } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button, openItem, REPLY, review } from "./scene.mjs";

const section = (name) => ({ role: "region", name });

/** Runs in the page: whether all of the element can be seen inside the box that holds it. */
const isInside = (element, box) => {
  const [inner, outer] = [element, box].map((it) => it.getBoundingClientRect());
  return inner.width > 0 && inner.bottom <= outer.bottom && inner.right <= outer.right;
};

test("a short item fits the window with its change drawn once, and its commit bears its name", async (t) => {
  const title = "Add the cart, the till, and all else that a shop needs to take its first order";
  const { pull, home } = await scene(t, { title, number: 4821 });
  const body = `Name the basket.\n\nThe other files call it that.\n\n${suggestion("basket 2")}`;
  pull.thread({ path: "cart.txt", line: 2, body });
  pull.thread({ path: "cart.txt", line: 8, body: `Spell out eight.\n\n${suggestion("cart eight")}` });
  await home.json(["analyze", pull.key]);
  const window = await openWindow(home);
  await window.resize({ width: 1440, height: 900 });
  await openItem(window, /Name the basket/);
  await window.find({ css: ".item .diff-lines .is-added" });
  await window.shows("Applies, not judged");

  const article = await window.find({ css: "article.item" });
  const text = await window.text({ css: "article.item" });
  assert.deepEqual(
    [/^basket 2$/gm, /^cart 2$/gm].map((line) => text.match(line)?.length),
    [1, 1],
  );
  assert.equal(await window.execute((it) => it.scrollHeight - it.clientHeight, article), 0);
  assert.ok(await window.execute(isInside, await window.find(REPLY), article));
  await window.click({ text: "Suggested change, shown under Fix" });
  assert.match(await window.text(section("Thread")), /basket 2/);

  const detail = await window.find({ css: ".queue-group-detail" });
  assert.match(await window.text({ css: ".queue-group-detail" }), /#4821$/);
  assert.ok(await window.execute((it) => it.scrollWidth <= it.clientWidth, detail));
  assert.ok(await window.execute(isInside, detail, await window.find({ css: ".queue-group" })));

  await window.shows("1 of 2");
  await window.keys("i");
  await window.shows("2 of 2");
  await window.keys("i");
  await window.shows("2 fixes ready");
  await review(window);
  await window.find(button(/^\w{7} Name the basket/, section("Commits")));
  await window.find(button(/^\w{7} Spell out eight/, section("Commits")));

  await window.find({ css: ".publish-button:enabled" });
  await window.keys("s", "Control+Enter");
  await window.shows("2 fixed");
  assert.deepEqual(
    pull.threads.map(({ replies }) => replies.length),
    [0, 1],
  );
});

test("a finding that Qodo folds under its title opens unfolded", async (t) => {
  const { pull, home } = await scene(t);
  const fold = (summary, body) => `<details>\n<summary>${summary}</summary>\n\n${body}\n\n</details>`;
  const finding = fold("1. Total can overflow <code>Bug</code>", fold("Description", "The sum is a short."));
  pull.comment({ author: "qodo-code-review[bot]", body: `<h3>Code Review by Qodo</h3>\n\n${finding}` });
  const window = await openWindow(home);
  await openItem(window, /Total can overflow/);
  await window.shows("The sum is a short.");
});

test("History offers Retry only while something of the run is still to send", async (t) => {
  const { github, home, implement, publish } = await scene(t);
  const thread = await implement("cart.txt", 2, "basket 2");
  const fault = github.fault({ on: "addPullRequestReviewThreadReply", kind: "forbidden" });
  await publish(1);
  fault.clear();
  const window = await openWindow(home);
  await window.click(button("History"));
  await window.click(button("Retry"));
  await window.find({ css: ".publish-button:enabled" });
  assert.doesNotMatch(await window.text(), /Nothing has been sent/);
  await window.click(button(/^Publish:/));
  await window.find(button(/^Back to the inbox/));
  assert.equal(thread.replies.length, 1);

  await window.click(button("History"));
  await window.click(button(/1 failed/, { role: "list", name: "Runs" }));
  await window.shows("Dealt with since");
  assert.deepEqual(await window.findAll(button("Retry")), []);
});
