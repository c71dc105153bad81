// Settings that decide what is listed and who is answered.

import assert from "node:assert/strict";
import { BOT, scene, test, topic } from "./scene.mjs";

topic("settings", () => {
  test("an ignored reviewer is set aside with the reason, and can be brought back", async (t) => {
    const { pull, home, sync, list, item, set } = await scene(t);
    const mine = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
    const bots = pull.thread({ path: "till.txt", line: 5, body: "This can overflow.", author: BOT });
    await sync();
    assert.deepEqual((await set("ignored_reviewers", "@CodeRabbitAI[bot], other  OTHER")).value, [
      "CodeRabbitAI[bot]",
      "other",
    ]);
    assert.deepEqual((await list()).new_feedback, [mine.itemId]);
    assert.match((await item(bots)).set_aside, /coderabbitai.*ignore/);
    await home.json(["treat-as-feedback", pull.key, bots.itemId]);
    assert.deepEqual((await list()).new_feedback, [mine.itemId, bots.itemId]);
  });

  test("a thread is in the round once, whoever in it is ignored", async (t) => {
    const { pull, home, set, sync, list, decline, publish } = await scene(t);
    const [early, late] = ["cart.txt", "till.txt"].map((path) => {
      const thread = pull.thread({ path, line: 2, body: `Something is wrong in ${path}.` });
      const first = thread.itemId;
      thread.reply({ author: BOT, body: `Also guard against overflow in ${path}.` });
      return { thread, first, followUp: thread.itemId };
    });
    await sync();
    await decline({ id: early.followUp });
    await set("ignored_reviewers", "coderabbitai");
    assert.deepEqual((await list()).new_feedback, [late.first]);
    await home.json(["decide", pull.key, early.first, "decline", "--reply", "Another."], { code: 1 });
    await decline({ id: late.first });
    assert.deepEqual((await list()).pending_execution.toSorted(), [early.followUp, late.first].toSorted());
    await publish();
    assert.deepEqual([early.thread.replies.length, late.thread.replies.length], [1, 1]);
  });

  test("a draft pull request stays out of the list, unless it has unpublished work", async (t) => {
    const { pull, home, set, decline } = await scene(t, { draft: true });
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
    const listed = async () => (await home.json(["list"])).pulls.length;
    await home.json(["sync"]);
    assert.equal(await listed(), 1);
    await set("drafts", "off");
    assert.equal(await listed(), 0);
    await decline(thread);
    assert.equal(await listed(), 1);
  });

  for (const [key, sent] of [
    ["reply_bots", [1, 0]],
    ["reply_people", [0, 1]],
  ]) {
    test(`with ${key} off, only the others are answered`, async (t) => {
      const { pull, set, decline, publish } = await scene(t);
      const persons = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
      const bots = pull.thread({ path: "till.txt", line: 5, body: "This can overflow.", author: BOT });
      await set(key, "false");
      for (const thread of [persons, bots]) await decline(thread);
      await publish();
      assert.deepEqual([persons.replies.length, bots.replies.length], sent);
      assert.equal(bots.isResolved, key === "reply_people");
    });
  }

  test("a value that makes no sense is refused, and nothing is saved", async (t) => {
    const { home } = await scene(t);
    for (const [key, value] of [
      ["quiet_hours", "22:00"],
      ["ignored_reviewers", "acme/team"],
      ["analysis_root", ".gitconfig"],
    ]) {
      await home.json(["config", "set", key, value], { code: 2 });
    }
    assert.equal(home.read(".config/redress/config.toml"), null);
    assert.equal((await home.json(["config", "set", "quiet_hours", "10pm to 7am"])).value, "22:00-07:00");
  });
});
