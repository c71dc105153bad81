// What the report of a run says of a fix that went past its check, and of an item that was left out.

import assert from "node:assert/strict";
import { scene, test, topic } from "./scene.mjs";

topic("the report", () => {
  for (const [check, result, words, number] of [
    ["! grep -q BAD till.txt", "failed", "Check failed, published anyway", 1],
    ["false", "inconclusive", "Not tested, published anyway", 2],
  ]) {
    test(`says “${words}”, also in the history`, async (t) => {
      const { pull, home, implement, set } = await scene(t);
      await set("check", check);
      await implement("cart.txt", 2, "basket 2");
      const bad = await implement("till.txt", 2, "BAD");
      const { code, stdout } = await home.run(["run", "--anyway", pull.key, "--yes"]);
      assert.deepEqual([code, stdout.split(words).length - 1], [0, number]);

      const { run } = await home.json(["history", "--run", "1"]);
      assert.equal(run.summary, `2 fixed (${number} without passing the check)`);
      assert.equal(run.outcomes.find(({ id }) => id === bad.itemId).check, result);
      assert.deepEqual([run.was_published_anyway, run.markdown.split(words).length - 1], [true, number]);
    });
  }

  test("lists an item that the preview left out apart from the failures, and still exits 1", async (t) => {
    const { home, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "30");
    const second = await implement("cart.txt", 2, "3000", { author: "reviewer-b" });
    const { status, run } = await publish(1);
    assert.deepEqual([status, run.status, run.summary], ["partial", "partial", "1 fixed, 1 left out"]);
    assert.deepEqual([run.left_out, run.was_published_anyway], [[second.itemId], false]);
    assert.ok(run.outcomes.find(({ id }) => id === second.itemId).problem);
    const { stdout } = await home.run(["history", "--run", "1"]);
    assert.match(stdout, /### Left out/);
    assert.doesNotMatch(stdout, /### Failed/);
  });

  test("says that a fix is pushed where only its reply was refused", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    github.fault({ on: "addPullRequestReviewThreadReply", kind: "forbidden" });
    const { run } = await publish(1);
    assert.deepEqual([run.summary, run.left_out, run.commits], ["1 pushed but not answered", [], [pull.tip]]);
  });
});
