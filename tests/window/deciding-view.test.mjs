// What a person sees where they decide: one change drawn once, their place in the queue, and named commits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, scene, suggestion } from "../cli/scene.mjs";
import { openWindow, scriptAgent } from "../rig/index.mjs";
import { advised, becomes } from "./queue.mjs";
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
  await window.shows(/basket 2/, { within: section("Thread") });

  const detail = await window.find({ css: ".queue-group-detail" });
  await window.shows(/#4821$/, { within: { css: ".queue-group-detail" } });
  assert.ok(await window.execute((it) => it.scrollWidth <= it.clientWidth, detail));
  assert.ok(await window.execute(isInside, detail, await window.find({ css: ".queue-group" })));

  await window.shows("1 of 2");
  await window.keys("i");
  await window.shows("1 of 1");
  await window.keys("i");
  await window.shows("2 fixes ready");
  await review(window);
  await window.find(button(/^\w{7} Name the basket/, section("Commits")));
  await window.find(button(/^\w{7} Spell out eight/, section("Commits")));

  await window.click({ text: "All changes in one diff" });
  await window.shows(/basket 2.*cart eight/s, { within: { css: ".combined .diff" } });
  await window.find({ css: ".combined .diff" });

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
  await window.click(button(/1 pushed but not answered/, { role: "list", name: "Runs" }));
  await window.shows("Dealt with since");
  assert.deepEqual(await window.findAll(button("Retry")), []);
});

test("an outdated comment shows what changed since, and the code switches to the pull request's diff", async (t) => {
  const { repository, pull, home } = await scene(t, {
    repository: { files: { "cart.txt": lines("cart") } },
    commits: [{ message: "Add a basket", files: { "cart.txt": lines("cart", { 5: "basket five" }) } }],
  });
  pull.thread({ path: "cart.txt", line: 5, body: "Use a digit here." });
  pull.push([{ message: "Use a digit", files: { "cart.txt": lines("cart", { 5: "basket 5" }) } }]);
  // What the branch has merged in from its base is no part of its own diff.
  repository.commit("main", [
    { message: "Spell two", files: { "cart.txt": lines("cart", { 2: "cart two" }) } },
  ]);
  const cwd = await home.clone(repository, { branch: pull.branch });
  await home.git(["merge", "--quiet", "--no-edit", "origin/main"], { cwd });
  await home.git(["push", "--quiet"], { cwd });
  const window = await openWindow(home);
  await openItem(window, /Use a digit here/);
  const drawn = (css) =>
    window.execute(
      (css) => [...document.querySelectorAll(`.item-code ${css} .code-text`)].map((it) => it.textContent),
      css,
    );
  const changes = () => Promise.all([".is-removed", ".is-added", ".is-marked"].map(drawn));

  await becomes(window, changes, [["cart 2", "basket five"], ["cart two", "basket 5"], []]);
  await window.shows("These lines have changed since the comment was written.");
  await window.click({ role: "radio", name: "As commented" });
  await becomes(window, changes, [[], [], ["basket five"]]);
  await window.click({ role: "radio", name: "PR diff" });
  await becomes(window, changes, [["cart 5"], ["basket 5"], []]);
  await window.find({ role: "radio", name: "PR diff", checked: true });
});

test("Accept recommendations shows each fix, and leaves what is unticked", async (t) => {
  const { home, decisions } = await advised(
    t,
    ["implement", "implement", "decline"].map((advice) => ({ advice })),
  );
  const window = await openWindow(home);
  await openItem(window, /Point 1/);
  await window.keys("Shift+Y");
  await window.find(button(/^Decide 3 items/));
  await window.shows(/Point 1.*fixed 1.*Point 2.*fixed 2/s, { within: section("Implement") });
  await window.click({ role: "checkbox", name: "Point 2", checked: true });
  await window.click(button(/^Decide 2 items/));
  await becomes(window, decisions, ["implement", undefined, "decline"]);
});

test("a fix that only waits to be read has not failed, and a remembered failure shows its output", async (t) => {
  const { pull, home, set, implement, decline, decide, preview } = await scene(t);
  await set("check", "! grep broken till.txt");
  const agent = scriptAgent(home, [
    {
      steps: [
        { write: { "cart.txt": lines("cart", { 2: "guarded" }) } },
        { json: { summary: "Adds a guard.", kind: "hardening" } },
      ],
    },
  ]);
  await agent.switchOn("acme/app");
  await decide(pull.thread({ path: "cart.txt", line: 2, body: "Guard the cart." }), "implement");
  await implement("till.txt", 2, "broken till");
  await preview(1);
  // Another decision has the commits built again, and the check's result is then remembered.
  await implement("till.txt", 9, "till nine");
  await decline(pull.thread({ path: "till.txt", line: 5, body: "Drop the till." }));
  const window = await openWindow(home);
  await review(window);
  await window.shows(/has run on these same files before.\s+broken till/);
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed, 1 declined, 2 left out");

  await window.shows(/Guard the cart/, { within: section("Left out") });
  assert.deepEqual(await window.findAll(section("Failed")), []);
  await window.find(button(/^Guard the cart.*not tested/s));
  assert.deepEqual(await window.findAll(button(/^Guard the cart.*failed/s)), []);
});

test("saving a fix goes on to the item that stood below it, although its own row has moved", async (t) => {
  const { home, pull } = await scene(t);
  for (const [at, body] of ["Round the sum.", "Name this better.", "Check for null."].entries())
    pull.thread({ path: "cart.txt", line: 2 + 3 * at, body });
  const window = await openWindow(home);
  await openItem(window, /Name this better/);
  await window.click(button("Write the fix"));
  await window.click({ role: "textbox", name: "Contents of cart.txt" });
  await window.typeHere("better");
  await window.keys("Control+s");
  await window.gone({ role: "dialog" });
  await window.find({ role: "article", name: /Check for null/ }, { timeout: 10_000 });
});
