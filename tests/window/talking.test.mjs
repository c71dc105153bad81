// A round with people: a list, a question, thanks and a follow-up, from the queue to what goes out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene, suggestion } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, QUEUE, REPLY, review } from "./scene.mjs";

const words = (body) => body.split("\n\n<!--")[0];
const item = (name) => ({ role: "article", name });

test("a person's list is answered point by point, and thanks need no answer", async (t) => {
  const { pull, repository, home, sync } = await scene(t);
  const body =
    "Mostly good. Before merge:\n\n1. Cache the totals. They are summed on every `render`.\n2. Tidy the till.\n3. Why is it sorted?";
  pull.review({ body, state: "CHANGES_REQUESTED" });
  const talk = (line, first, last) => {
    const thread = pull.thread({ path: "cart.txt", line, author: "reviewer-b", body: first });
    thread.reply({ author: "me", body: "The caller does that." });
    thread.reply({ author: "reviewer-b", body: last });
    return thread;
  };
  talk(1, "Lock the cart.", "Makes sense, thanks!");
  const remark = talk(5, "Round the total.", "We did the same in the till.");
  pull.thread({ path: "till.txt", line: 2, body: `typo\n${suggestion("till two")}` });
  pull.thread({ path: "till.txt", line: 6, body: "Log the sale. Is the drawer closed?" });
  pull.review({ author: "reviewer-c", state: "APPROVED", body: "LGTM" });
  await sync();

  const window = await openWindow(home);
  await window.find(item("Cache the totals."));
  await window.shows("Point 1 of 3");
  const rows = await window.text(QUEUE);
  for (const shown of [/Changes requested/, /New reply\s*We did the same/, /Typo: “2” → “two”/])
    assert.match(rows, shown);
  assert.doesNotMatch(rows, /Makes sense|LGTM/);

  await window.click(button("More ways to defer"));
  await window.click({ role: "menuitem", name: /^With a follow-up issue/ });
  await window.click(button(/^Defer/, { role: "dialog" }));
  await window.find(item("Tidy the till."));
  await window.keys("r");
  await window.typeHere("Which part of it?");
  await window.find(button("Ask and wait for them"));
  await window.keys("Control+Enter");
  await window.find(item("Why is it sorted?"));
  await window.click(button("Reply", DECIDE));
  await window.typeHere("The receipt lists them in order.");
  await window.click(button("Answer and close the point"));
  await window.find(item("Round the total."));
  await window.shows("Answered “Why is it sorted?”");
  assert.deepEqual(await window.findAll(button(/^Always decline/)), []);
  await window.keys("e");

  await openItem(window, /Log the sale/);
  await window.click(button("Split into points"));
  await window.shows("Point 1 of 2");
  await window.click(button("Rejoin"));
  await window.find(button("Split into points"));

  await review(window);
  await window.click({ role: "switch", name: "Thumbs-up" });
  await window.find(button(/^Publish:.*add 1 thumbs-up/));
  await window.click(button("Edit the issue"));
  await window.type({ label: "Issue title" }, "Cache the cart's totals", { replace: true });
  await window.click(button("Finish editing"));
  await window.shows("Cache the cart's totals");
  await window.click(button(/^Publish:/));
  await window.shows("1 answered, 1 asked, 1 deferred, 1 done");

  const [issue] = repository.issues;
  assert.equal(issue.title, "Cache the cart's totals");
  assert.deepEqual(pull.replies.map(words), [
    `@reviewer-a\n\n> Cache the totals. They are summed on every \`render\`.\n\nThis is tracked in ${issue.url}.\n\n` +
      "> Tidy the till.\n\nWhich part of it?\n\n> Why is it sorted?\n\nThe receipt lists them in order.",
  ]);
  assert.deepEqual([remark.comments.at(-1).reactions, remark.replies.length], [["THUMBS_UP"], 1]);

  await window.click(button(new RegExp(pull.title), { role: "navigation" }));
  const news = await window.text({ role: "list", name: "Approvals and thanks" });
  assert.match(news, /reviewer-c approved\s*“LGTM”[\s\S]*reviewer-b\s*“Makes sense, thanks!”/);
});

test("second thoughts: a point is taken back, an answer is overtaken, and thanks end a thread", async (t) => {
  const { pull, home, sync, keys, decide } = await scene(t);
  const list = pull.thread({ path: "cart.txt", line: 1, body: "1. Rename the cart.\n2. Test the cart." });
  const asked = pull.thread({ path: "cart.txt", line: 5, body: "Why is it sorted?" });
  const thanked = pull.thread({ path: "till.txt", line: 1, body: "Lock the till." });
  thanked.reply({ author: "me", body: "The caller does that." });
  thanked.reply({ body: "Makes sense, thanks!" });
  const dropped = pull.thread({ path: "till.txt", line: 8, body: "Drop the till." });
  await sync();
  await decide(asked, "answer", "--reply", "For the receipt.");
  list.reply({ body: "Never mind 2, I found the test." });
  asked.reply({ body: "And why twice?" });
  await sync();

  const window = await openWindow(home);
  await window.click(button(new RegExp(pull.title), { role: "navigation" }));
  await openItem(window, /Test the cart/);
  await window.shows("Recommends Done");
  await window.reads({ css: ".comments li[aria-current]" }, "Test the cart.");
  await openItem(window, /Why is it sorted/);
  await window.shows("You wrote a reply earlier in this thread, but it was not sent.");
  await window.keys("r");
  await window.typeHere(" Once.");
  await window.shows(/For the receipt\. Once\./, { within: REPLY });
  await window.keys("Escape", "x");
  await window.find({ role: "radio", name: "If declined", checked: true });
  await window.shows(/For the receipt\. Once\./, { within: REPLY });
  await openItem(window, /Drop the till/);
  await window.find({ role: "radio", name: "Answer or ask", checked: true });
  await window.keys("Control+3");
  await waitFor(() => keys(dropped)?.decision === "decline", "the saved reply");

  await window.keys("Shift+Y");
  await window.click(button(/^Decide 2 items/));
  await window.shows("2 items done");
  await openItem(window, /Rename the cart/);
  await window.shows("1 of 2");
  await window.click(button(/^Replied/, { role: "navigation" }));
  await window.shows("You have answered, and nobody has asked for more since.");
});

test("one refused comment is one error, and the retry's report offers to update my checkout", async (t) => {
  const { github, pull, home, sync, decide, link } = await scene(t);
  const [fixed, ...others] = ["Add notes.", "Why a cart?", "Why a till?"].map((body) =>
    pull.comment({ body }),
  );
  await sync();
  await link();
  const patch = "--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+notes\n";
  await home.json(["fix", pull.key, fixed.itemId, "--patch", home.write("notes.patch", patch)]);
  for (const comment of others) await decide(comment, "answer", "--reply", "The shop needs one.");
  github.fault({ on: "addComment", kind: "forbidden" });
  const window = await openWindow(home);
  await review(window);
  await window.shows("This is not sent yet.");
  await window.click(button(/^Publish:/));
  await window.shows("1 pushed but not answered, 2 failed");
  assert.equal(
    (await window.findAll({ role: "alert", within: { role: "article", name: "Report" } })).length,
    1,
  );
  await window.shows(/Add notes\.\s*Pushed, not answered/, { within: { role: "region", name: "Failed" } });
  await window.shows(/Commits\s*1/, { within: { role: "region", name: "Commits" } });

  await window.click(button("Retry"));
  await window.find({ css: ".publish-button:enabled" });
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed, 2 answered");
  await window.click(button("Update my checkout"));
  await window.shows("is up to date with");
});
