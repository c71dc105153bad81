// What is said and resolved: declines, defers, groups, the posting gate and pacing.

import assert from "node:assert/strict";
import { assertFixed, BOT, REASON, scene, test, topic } from "./scene.mjs";

const POINT = "Retries can charge the card twice, because each attempt gets a new idempotency key.";

topic("replies", () => {
  test("a person's declined thread stays open, and their follow-up is a new item", async (t) => {
    const { pull, decline, set, publish, list, sync } = await scene(t);
    await set("footer", "Sent with Redress.");
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Validate the amount." });
    await decline(thread);
    await publish();
    assert.match(thread.replies[0], /checks this already.*Sent with Redress\./s);
    assert.equal(thread.isResolved, false);
    assert.deepEqual((await list()).feedback, []);
    const { itemId } = thread.reply({ body: "It does not check for zero." });
    await sync();
    assert.deepEqual((await list()).new_feedback, [itemId]);
  });

  test("a decline with no reason is left out, unless its reply is skipped", async (t) => {
    const { github, pull, home, decide, publish, keys } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Validate the amount." });
    await decide(thread, "decline");
    assert.match((await publish(1)).error, /--reply/);
    await home.json(["adjust", pull.key, thread.itemId, "--skip"]);
    await publish();
    assert.deepEqual(github.mutations, []);
    assert.ok(keys(thread).executed_at);
  });

  test("review bodies and conversation comments get one comment, and --request-review asks again", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const review = pull.review({ state: "CHANGES_REQUESTED", body: "Please split this into two modules." });
    const comment = pull.comment({ author: "reviewer-b", body: "Can you add a benchmark?" });
    await decide(review, "decline", "--reply", "They share their state.");
    await decide(comment, "decline", "--reply", "This path is not hot.");
    await publish(0, "--request-review");
    assert.equal(pull.replies.length, 1);
    assert.ok(
      ["They share their state.", "This path is not hot."].every((text) => pull.replies[0].includes(text)),
    );
    assert.deepEqual(
      pull.requested.map(({ login }) => login),
      ["reviewer-a"],
    );
    assert.equal((await publish()).run, null);
  });

  test("a defer can ask, file an issue or wait for a day, and never resolves", async (t) => {
    const { repository, pull, home, decide, publish, item } = await scene(t);
    const bodies = ["Is the rounding right?", "Cache the tax table.", "Support gift cards."];
    const [asked, filed, dated] = bodies.map((body, index) =>
      pull.thread({ path: "cart.txt", line: 1 + 4 * index, body }),
    );
    await decide(asked, "defer", "--reply", "Which currency do you mean?");
    await decide(filed, "defer", "--follow-up", "--reply", "That needs its own change.");
    await decide(dated, "defer", "--until", "2999-01-31");
    await publish();
    assert.match(asked.replies[0], /^Which currency/);
    assert.deepEqual(
      repository.issues.map(({ title }) => /Cache the tax table/.test(title)),
      [true],
    );
    assert.ok(filed.replies[0].includes(`/issues/${repository.issues[0].number}`));
    assert.deepEqual(dated.replies, []);
    assert.ok(pull.threads.every(({ isResolved }) => !isResolved));

    assert.equal((await item(dated)).view, "deferred");
    home.writeAnalysis(pull, dated.itemId, home.analysis(pull, dated.itemId).text.replace("2999-", "2001-"));
    assert.equal((await item(dated)).view, "waiting");
  });

  test("a group is decided once and every thread is answered, unless it is split", async (t) => {
    const { pull, home, decide, decline, publish, keys } = await scene(t);
    const [first, second, apart] = ["reviewer-a", BOT, "reviewer-b"].map((author) =>
      pull.thread({ path: "cart.txt", line: 2, author, body: POINT }),
    );
    assert.deepEqual((await decide(second, "defer", "--only")).ids, [second.itemId]);
    assert.equal(keys(first), undefined);
    await decide(second, "reset");
    await home.json(["split", pull.key, apart.itemId]);
    assert.deepEqual((await decline(first)).ids, [first.itemId, second.itemId]);
    await publish();
    assert.deepEqual(
      pull.threads.map(({ replies }) => replies.length),
      [1, 1, 0],
    );
  });

  for (const [name, config] of [
    ["switched off", "post_github_comments: false\n"],
    ["closed to this owner", "excluded_owners: [ACME]\n"],
  ]) {
    test(`with the posting gate ${name}, the fix is pushed and replies are drafts`, async (t) => {
      const { github, pull, home, implement, decline, keys } = await scene(t);
      home.write(".sdlc/config.yaml", config);
      const fixed = await implement("cart.txt", 2, "basket 2");
      const declined = pull.thread({ path: "till.txt", line: 2, author: BOT, body: "Validate the amount." });
      await decline(declined);
      const { code, stdout } = await home.run(["run", pull.key, "--yes"]);
      assert.equal(code, 0);
      assert.deepEqual([github.pushes.length, github.mutations], [1, []]);
      const drafts = stdout.slice(stdout.indexOf("to copy:"));
      assert.ok(drafts.includes(`\n${REASON}\n`) && drafts.includes(pull.tip.slice(0, 7)), stdout);
      assert.ok(keys(fixed).executed_at && keys(declined).executed_at);
    });
  }

  test("the gate's null lists are empty, and mutations are a second apart", async (t) => {
    const { github, pull, home, implement, publish } = await scene(t, {
      server: { mutationGap: 1000 },
      home: { env: { REDRESS_NO_WRITE_PAUSE: undefined } },
    });
    home.write(".sdlc/config.yaml", "post_github_comments: true\nexcluded_owners:\n  # - megacorp\n");
    const threads = [
      await implement("cart.txt", 2, "basket 2"),
      await implement("till.txt", 2, "register 2"),
    ];
    await publish();
    for (const thread of threads) assertFixed(pull, thread);
    assert.deepEqual(
      github.mutations.map(({ status }) => status),
      [200, 200, 200, 200],
    );
  });
});
