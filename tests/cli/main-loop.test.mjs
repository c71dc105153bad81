// From a reviewer's comment to a pushed fixup and a reply.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  assertFixed,
  assertNothingSent,
  BOT,
  lines,
  REASON,
  scene,
  subjects,
  suggestion,
  test,
  topic,
} from "./scene.mjs";

topic("the main loop", () => {
  test("four decisions go out in one run, and a second run does nothing", async (t) => {
    const { github, pull, home, decide, decline, list, publish, keys } = await scene(t);
    const suggested = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const byHand = pull.thread({ path: "till.txt", line: 5, body: "Please shout this line." });
    const declined = pull.thread({ path: "till.txt", line: 9, author: BOT, body: "Validate the amount." });
    const deferred = pull.thread({ path: "cart.txt", line: 8, body: "Could this be cached?" });
    const threads = [suggested, byHand, declined, deferred];
    const ids = threads.map(({ itemId }) => itemId);
    await home.json(["sync"]);
    assert.deepEqual((await list()).new_feedback.sort(), ids);

    await decide(suggested, "implement");
    const { path } = await home.json(["fix", pull.key, byHand.itemId, "--open"]);
    writeFileSync(join(path, "till.txt"), lines("till", { 5: "TILL 5" }));
    await home.json(["fix", pull.key, byHand.itemId, "--take"]);
    await decline(declined);
    await decide(deferred, "defer");
    assert.deepEqual((await list()).pending_execution.sort(), ids);
    assertNothingSent(github);

    assert.equal((await publish()).status, "ok");
    assert.deepEqual(subjects(pull), [
      "Add the cart",
      "Add the till",
      "fixup! Add the cart",
      "fixup! Add the till",
    ]);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
    assert.equal(pull.text("till.txt"), lines("till", { 5: "TILL 5" }));
    assert.equal(assertFixed(pull, suggested).subject, "fixup! Add the cart");
    assert.equal(assertFixed(pull, byHand).subject, "fixup! Add the till");
    assert.ok(declined.replies[0].startsWith(REASON));
    assert.deepEqual(deferred.replies, []);
    assert.deepEqual(
      threads.map(({ isResolved }) => isResolved),
      [true, true, true, false],
    );
    assert.deepEqual(
      threads.map((thread) => keys(thread).decision),
      ["implement", "implement", "decline", "defer"],
    );
    assert.ok(threads.every((thread) => keys(thread).executed_at));

    const sent = [github.mutations.length, github.pushes.length];
    const again = await home.run(["run", pull.key]);
    assert.equal(again.code, 0);
    assert.match(again.stdout, /nothing to send/);
    assert.deepEqual([github.mutations.length, github.pushes.length], sent);
    assert.deepEqual((await list()).feedback, []);
  });

  test("a dry run and an unconfirmed run show everything, and send and stamp nothing", async (t) => {
    const { github, pull, home, implement, decline, keys } = await scene(t);
    const fixed = await implement("cart.txt", 2, "basket 2");
    await decline(pull.thread({ path: "till.txt", line: 1, body: "Validate the amount." }));
    for (const [flags, code] of [
      [["--dry-run"], 0],
      [["--dry-run", "--yes"], 0],
      [[], 2],
    ]) {
      const result = await home.run(["run", pull.key, ...flags]);
      assert.equal(result.code, code, result.stderr);
      for (const shown of ["fixup! Add the cart", "-cart 2", "+basket 2", REASON]) {
        assert.ok(result.stdout.includes(shown), `${shown} is missing from:\n${result.stdout}`);
      }
    }
    assertNothingSent(github);
    assert.ok(!keys(fixed).executed_at);
  });

  test("a decision that another tool wrote is executed, with its suggested reply", async (t) => {
    const { pull, home, publish, keys } = await scene(t);
    const fixed = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const declined = pull.thread({ path: "till.txt", line: 1, body: "Validate the amount." });
    const reply = "The amount is validated in `till.txt:3`, before this line runs.";
    home.writeAnalysis(pull, fixed.itemId, { decision: "implement", their_key: [1, 2] }, "# Their notes\n");
    const body = `# Validate\n\n## Suggested reply\n\n${reply}\n`;
    home.writeAnalysis(pull, declined.itemId, { recommendation: "reject", decision: "decline" }, body);
    await publish();
    assertFixed(pull, fixed);
    assert.ok(declined.replies[0].startsWith(reply));
    assert.deepEqual(keys(fixed).their_key, [1, 2]);
    assert.match(home.analysis(pull, fixed.itemId).body, /Their notes/);
  });

  test("a reset and an abort take decisions back", async (t) => {
    const { github, pull, home, implement, decide, publish, keys } = await scene(t);
    const first = await implement("cart.txt", 2, "basket 2");
    const second = await implement("till.txt", 2, "register 2");
    await decide(first, "reset");
    assert.deepEqual([keys(first).decision ?? null, keys(second).decision], [null, "implement"]);
    assert.deepEqual((await home.json(["abort", pull.key])).ids, [second.itemId]);
    await publish();
    assertNothingSent(github);
  });

  test("a comment's URL narrows the work to its thread", async (t) => {
    const { pull, home, implement } = await scene(t);
    const named = await implement("cart.txt", 2, "basket 2");
    const other = await implement("till.txt", 2, "register 2");
    const { url } = named.comments[0];
    assert.deepEqual((await home.json(["list", url])).pulls[0].pending_execution, [named.itemId]);
    await home.json(["run", url, "--yes"]);
    assertFixed(pull, named);
    assert.deepEqual(other.replies, []);
    assert.equal(pull.text("till.txt"), lines("till"));
  });

  test("inside a clone the pull request is the current branch's", async (t) => {
    const { repository, pull, home } = await scene(t);
    repository.pull({});
    const thread = pull.thread({ path: "cart.txt", line: 2, body: suggestion("basket 2") });
    const cwd = await home.clone(repository, { branch: pull.branch });
    await home.json(["decide", thread.itemId, "implement"], { cwd });
    await home.json(["sync"]);
    assert.deepEqual(
      (await home.json(["list"], { cwd })).pulls.map(({ number }) => number),
      [pull.number],
    );
    assert.equal((await home.json(["list"])).pulls.length, 2);
    await home.json(["run", "--yes"], { cwd });
    assertFixed(pull, thread);
  });

  test("a commit that I pushed myself is the fix, and history keeps the run", async (t) => {
    const { github, pull, home, sync, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Rename this to basket." });
    await sync();
    const mine = pull.push({ message: "Rename", files: { "cart.txt": lines("cart", { 2: "basket 2" }) } });
    await home.json(["fix", pull.key, thread.itemId, "--commit", mine.slice(0, 8)]);
    const { run } = await publish();
    assert.equal(assertFixed(pull, thread).oid, mine);
    assert.deepEqual(github.pushes, []);
    assert.deepEqual(
      (await home.json(["history", "basket"])).runs.map(({ id }) => id),
      [run.id],
    );
    assert.deepEqual((await home.json(["history", "no such words"])).runs, []);
    assert.match((await home.run(["history", "--run", String(run.id)])).stdout, /### Fixed.*Log/s);
  });

  test("an item with no fix is left out, and the rest goes on", async (t) => {
    const { pull, implement, decide, publish, keys } = await scene(t);
    const unfixed = pull.thread({ path: "till.txt", line: 2, body: "Make this faster." });
    await decide(unfixed, "implement");
    assert.equal((await publish(1)).status, "error");
    const fixed = await implement("cart.txt", 2, "basket 2");
    const answer = await publish(1);
    assert.equal(answer.status, "partial");
    assert.ok(answer.error.includes(unfixed.itemId));
    assertFixed(pull, fixed);
    assert.deepEqual(unfixed.replies, []);
    assert.ok(!keys(unfixed).executed_at);
  });

  test("someone else's pull request is listed from its sync until it is unfollowed", async (t) => {
    const { pull, home } = await scene(t, { author: "colleague" });
    const listedAfter = async (...args) => {
      await home.json(args);
      return (await home.json(["list"])).pulls.length;
    };
    assert.equal(await listedAfter("sync"), 0);
    assert.equal(await listedAfter("sync", pull.url), 1);
    assert.equal(await listedAfter("unfollow", pull.key), 0);
  });

  test("the sample project needs no account, and keeps its files apart", async (t) => {
    const { github, home } = await scene(t);
    const { pulls } = await home.json(["--sample", "list"]);
    const pull = pulls.find(({ feedback }) => feedback.some((item) => item.has_suggestion));
    const { id } = pull.feedback.find((item) => item.has_suggestion);
    const key = `${pull.repo}#${pull.number}`;
    await home.json(["decide", key, id, "implement", "--sample"]);
    assert.ok((await home.json(["run", key, "--yes", "--sample"])).run.pushed);
    assert.deepEqual(github.requests, []);
    assert.deepEqual((await home.json(["list"])).pulls, []);
  });
});
