// What a reviewer writes after my answer is a request of its own, and the thread stays whole.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BOT, lines, scene, suggestion, test, topic } from "./scene.mjs";

async function published(t) {
  const all = await scene(t);
  const thread = await all.implement("cart.txt", 2, "two");
  await all.publish();
  return { ...all, thread };
}

topic("follow-ups", () => {
  test("the commit that a reviewer rejected is not their fix", async (t) => {
    const { thread, decide, publish } = await published(t);
    thread.unresolve();
    thread.reply({ body: "Not quite, it also needs a capital letter" });
    await decide(thread, "implement");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "no_fix");
    assert.deepEqual([thread.replies.length, thread.isResolved], [1, false]);
  });

  test("nor is it when they ask for more by editing their comment", async (t) => {
    const { thread, sync, decide, publish } = await published(t);
    thread.unresolve();
    thread.comments[0].edit(`It also needs a test.\n\n${suggestion("two")}`);
    await sync();
    await decide(thread, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /wants more/);
  });

  test("nor once a fold has given it another hash", async (t) => {
    const { pull, home, thread, sync, decide, publish } = await published(t);
    await home.json(["run", pull.key, "--yes", "--fold"]);
    thread.unresolve();
    thread.comments[0].edit(`It also needs a test.\n\n${suggestion("two")}`);
    await sync();
    await decide(thread, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /wants more/);
  });

  test("a suggestion that a reply only quotes is not what it asks for", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, author: BOT, body: suggestion("bad") });
    thread.reply({ body: `${suggestion("bad").replace(/^/gm, "> ")}\n\nDo not do this. Add a guard.` });
    await decide(thread, "implement");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "no_fix");
    assert.equal(pull.text("cart.txt"), lines("cart"));
  });

  test("a fix made before a follow-up waits until I accept it", async (t) => {
    const { pull, home, sync, decide, publish, see } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Lower the timeout." });
    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    writeFileSync(join(path, "cart.txt"), lines("cart", { 2: "30" }));
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    thread.reply({ body: `Sorry, I meant raise it.\n\n${suggestion("3000")}` });
    await sync();
    await decide(thread, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /made this fix before/);
    assert.equal(pull.text("cart.txt"), lines("cart"));
    await see(thread);
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "30" }));
  });

  test("so does a reply written before the suggestion that it would announce", async (t) => {
    const { pull, sync, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("30") });
    await decide(thread, "implement", "--reply", "Set it to 30.");
    thread.reply({ body: suggestion("3000") });
    await sync();
    await decide(thread, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /wrote the reply/);
    await decide(thread, "implement", "--reply", "Set it to 3000.");
    await publish();
    assert.match(thread.replies[0], /^Set it to 3000\./);
  });

  test("a reply that comes with the resolution, between two syncs, waits", async (t) => {
    const { pull, sync, item } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Rename it." });
    await sync();
    thread.resolve();
    thread.reply({ author: "reviewer-b", body: "This broke it" });
    await sync();
    assert.equal((await item(thread)).view, "waiting");
  });

  test("my own reply may not say fixed in a commit that the branch lacks", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Rename it." });
    await decide(thread, "decline", "--reply", "Already fixed in 0a1b2c3d.");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /not on the branch/);
    assert.deepEqual(thread.replies, []);
  });

  test("a new suggestion replaces my fix, and never a later edit", async (t) => {
    const { pull, thread, decide, publish } = await published(t);
    thread.reply({ body: `Not quite.\n\n${suggestion("Two")}` });
    await decide(thread, "implement");
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "Two" }));

    thread.reply({ body: suggestion("TWO") });
    pull.push([{ message: "Count pairs", files: { "cart.txt": lines("cart", { 2: "a pair" }) } }]);
    await decide(thread, "implement");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /edited or removed/);
  });

  test("a reply in a resolved thread waits until I answer it", async (t) => {
    const { pull, home, thread, item, decline, publish } = await published(t);
    const silent = pull.thread({ path: "till.txt", line: 1, body: "Rename it.", resolved: true });
    await home.json(["sync"]);
    for (const each of [thread, silent]) each.reply({ author: "reviewer-b", body: "This broke it" });
    await home.json(["sync", "--quick"]);
    assert.deepEqual([(await item(thread)).view, (await item(silent)).view], ["waiting", "waiting"]);
    await decline(thread);
    await publish();
    assert.deepEqual([thread.replies.length, (await item(thread)).view], [2, "done"]);
  });

  test("show prints the whole thread", async (t) => {
    const { pull, home } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Lock it.\n\nTwo tills race here." });
    thread.reply({ author: "reviewer-b", body: "Only on retries." });
    const { stdout } = await home.run(["show", pull.key, thread.itemId]);
    assert.match(
      stdout,
      /reviewer-a · .*\n[\s\S]*Two tills race here[\s\S]*reviewer-b · .*\n.*Only on retries/,
    );
  });

  test("a follow-up issue holds the finding, and mentions nobody", async (t) => {
    const { pull, repository, decide, publish } = await scene(t);
    const body = `_⚠️ Potential issue_ | _🟠 Major_\n\n**Lock the cart.**\n\nTwo tills race, @reviewer-b.\n\n${suggestion("lock()")}`;
    const thread = pull.thread({ path: "cart.txt", line: 2, author: BOT, body });
    await decide(thread, "defer", "--follow-up");
    await publish();
    assert.match(
      repository.issues[0].body,
      /line 2 of `cart.txt`[\s\S]*Two tills race, `@reviewer-b.`[\s\S]*lock\(\)/,
    );
  });
});
