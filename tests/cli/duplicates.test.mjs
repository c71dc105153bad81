// A decision answers only the items that ask for the same thing in the same place.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertFixed, BOT, lines, REASON, scene, suggestion, test, topic } from "./scene.mjs";

const says = (pull, author, line, text, change) =>
  pull.thread({ path: "cart.txt", line, author, body: change ? `${text}\n\n${suggestion(change)}` : text });

topic("duplicates", () => {
  test("the same words at two places are two items", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const first = says(pull, "reviewer-a", 2, "Missing error handling", "try two");
    const second = says(pull, "reviewer-b", 9, "Missing error handling", "try nine");
    assert.deepEqual((await decide(first, "implement")).ids, [first.itemId]);
    await publish();
    assert.deepEqual([pull.text("cart.txt"), second.replies], [lines("cart", { 2: "try two" }), []]);
  });

  test("two suggestions for one line are two items, and each names the other", async (t) => {
    const { pull, home, decide, item, publish } = await scene(t);
    const short = says(pull, "reviewer-a", 2, "Wrong timeout value", "30");
    const long = says(pull, "reviewer-b", 2, "Wrong timeout value", "3000");
    await decide(short, "implement");
    assert.deepEqual((await item(short)).disagrees_with, [long.itemId]);
    assert.match(
      (await home.run(["show", pull.key, long.itemId])).stdout,
      RegExp(`${short.itemId} disagrees`),
    );
    await publish();
    assertFixed(pull, short);
    assert.deepEqual([long.replies, long.isResolved, (await item(long)).view], [[], false, "waiting"]);
  });

  test("one title about two names is two items", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const user = says(pull, BOT, 2, "**Missing null check.**\n\n`user` may be null.", "user?.id");
    const order = says(pull, BOT, 4, "**Missing null check.**\n\n`order` may be null.");
    await decide(user, "implement");
    await publish();
    assert.deepEqual([user.replies.length, order.replies], [1, []]);
  });

  test("findings that differ only in a rule's name are declined one by one", async (t) => {
    const { pull, decline } = await scene(t);
    const finding = (rule) =>
      says(pull, BOT, 2, `**Lint rule broken.**\n\nThis line of the cart breaks ${rule}.`);
    const [first] = ["E501", "E502", "E503"].map(finding);
    assert.deepEqual((await decline(first)).ids, [first.itemId]);
  });

  test("declining a bot does not answer a person who used its words elsewhere", async (t) => {
    const { pull, decline, publish } = await scene(t);
    const nitpick = says(pull, BOT, 2, "nit: Prefer a named constant here.");
    const person = says(pull, "reviewer-a", 8, "nit: Prefer a named constant here.");
    await decline(nitpick);
    await publish();
    assert.deepEqual([nitpick.replies.length, person.replies], [1, []]);
  });

  test("a fix that a later one of the round overwrites is not called fixed", async (t) => {
    const { pull, home, decide, publish } = await scene(t);
    const short = says(pull, "reviewer-a", 2, "Wrong timeout value", "30");
    const long = says(pull, "reviewer-b", 2, "Wrong timeout value. Use 3000.");
    await decide(short, "implement");
    const { path } = await home.json(["fix", pull.key, long.itemId, "--open"]);
    writeFileSync(join(path, "cart.txt"), lines("cart", { 2: "3000" }));
    await home.json(["fix", pull.key, long.itemId, "--take"]);
    await decide(long, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /later fix/);
    assertFixed(pull, long);
    assert.deepEqual([short.replies, short.isResolved], [[], false]);
  });

  test("true duplicates share one fix", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const both = ["reviewer-a", BOT].map((author) => says(pull, author, 2, "Wrong timeout value", "30"));
    await decide(both[1], "implement");
    await publish();
    assert.deepEqual(assertFixed(pull, both[0]), assertFixed(pull, both[1]));
  });

  test("a duplicate that arrives later leaves a saved draft alone", async (t) => {
    const { pull, home, decide, decline, sync } = await scene(t);
    const drafted = says(pull, BOT, 2, "Wrong timeout value");
    await decline(drafted);
    await decide(drafted, "reset");
    const later = says(pull, "reviewer-a", 2, "Wrong timeout value");
    await sync();
    await decide(later, "decline", "--reply", "Thirty seconds is what the gateway allows.");
    const { detail } = await home.json(["show", pull.key, drafted.itemId]);
    assert.deepEqual([detail.row.lead, detail.drafts.decline], [null, REASON]);
  });
});
