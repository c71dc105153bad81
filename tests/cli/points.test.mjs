// A person's list as several items, thanks as news, and what goes out for them.

import assert from "node:assert/strict";
import { BOT, scene, suggestion, test, topic } from "./scene.mjs";

const words = (body) => body.split("\n\n<!--")[0];
const LIST = "Mostly good. Before merge:\n\n1. Rename `total_sum`.\n2. Add a test.\n3. Why is it sorted?";

topic("points", () => {
  test("one comment answers the points of several people, and the rest still waits", async (t) => {
    const { pull, sync, list, decide, publish } = await scene(t);
    pull.review({ body: LIST, state: "CHANGES_REQUESTED" });
    pull.comment({ author: "reviewer-b", body: "Is this in the release?" });
    await sync();
    const [rename, add, why, release] = (await list()).feedback;
    assert.deepEqual(
      [rename.title, add.point.number, why.requests_changes, release.requests_changes],
      ["Rename total_sum.", 2, true, false],
    );
    await decide(rename, "decline", "--reply", "The till reads that name.");
    await decide(release, "answer", "--reply", "It is.");
    await decide(why, "answer", "--reply", "For the receipt.");
    await publish();
    assert.deepEqual(pull.replies.map(words), [
      "@reviewer-a\n\n> Rename `total_sum`.\n\nThe till reads that name.\n\n> Why is it sorted?\n\nFor the receipt.\n\n" +
        "@reviewer-b\n\n> Is this in the release?\n\nIt is.",
    ]);
    assert.deepEqual(
      (await list()).feedback.map(({ id }) => id),
      [add.id],
    );
  });

  test("a thread gets one reply for its points, and is resolved with the last", async (t) => {
    const { github, pull, sync, list, decide, preview, publish } = await scene(t);
    const fix = suggestion("cart two").replace(/^/gm, "  ");
    const thread = pull.thread({
      path: "cart.txt",
      line: 2,
      body: `- Spell it out.\n${fix}\n- Why two?\n- Add a test.`,
    });
    await sync();
    const [spell, why, add] = (await list()).feedback;
    await decide(spell, "implement");
    await decide(why, "answer", "--reply", "One is the header.", "--resolve");
    const { counts } = await preview();
    assert.deepEqual([counts.replies, counts.resolves], [1, 0]);
    github.fault({ on: "addPullRequestReviewThreadReply", kind: "stored-then-502" });
    await publish();
    assert.equal(thread.replies.length, 1);
    assert.match(
      thread.replies[0],
      new RegExp(
        `^@reviewer-a\n\n> Spell it out.\n\n.*${pull.tip.slice(0, 7)}.*\n\n> Why two\\?\n\nOne is the header.\n\n<!--`,
      ),
    );
    assert.deepEqual([thread.isResolved, (await list()).feedback.map(({ id }) => id)], [false, [add.id]]);

    // A point that is added after the confirmation must not be buried.
    await decide(add, "done", "--resolve");
    const [comment] = thread.comments;
    github.fault({ on: "OneThread", before: () => comment.edit(`${comment.body}\n- Remove the log.`) });
    await publish(1);
    assert.equal(thread.isResolved, false);
    await decide((await list()).feedback.at(-1), "answer", "--reply", "It is gone.");
    await publish();
    assert.deepEqual([thread.replies.length, thread.isResolved, (await list()).feedback], [2, true, []]);
  });

  test("any comment is split and rejoined by hand, and one that was decided whole stays whole", async (t) => {
    const { pull, home, sync, list, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, author: BOT, body: "Lock it.\n\nName it." });
    const review = pull.review({ body: LIST });
    home.writeAnalysis(pull, review.itemId, { decision: "defer" });
    await sync();
    const ids = async () => (await list()).feedback.map(({ id }) => id);
    assert.deepEqual(await ids(), [review.itemId, thread.itemId]);
    await home.json(["split", pull.key, review.itemId, "--points"], { code: 1 });

    const split = async () => (await home.json(["split", pull.key, thread.itemId, "--points"])).points;
    const [lock, name] = await split();
    await home.json(["rejoin", pull.key, name.id]);
    assert.deepEqual(await ids(), [review.itemId, thread.itemId]);
    await split();
    await decide(lock, "decline", "--reply", "The caller locks it.");
    await home.json(["rejoin", pull.key, name.id], { code: 1 });
    await publish();
    assert.deepEqual(thread.replies.map(words), ["> Lock it.\n\nThe caller locks it."]);
    assert.deepEqual(await ids(), [name.id]);
  });

  test("a point's fix outlasts rejoining, splitting and rewording", async (t) => {
    const { pull, home, sync, list, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: LIST });
    await sync();
    const [, add] = (await list()).feedback;
    const input = "--- a/cart.txt\n+++ b/cart.txt\n@@ -1,3 +1,3 @@\n cart 1\n-cart 2\n+basket\n cart 3\n";
    const shown = async (id) => (await home.run(["show", pull.key, id])).stdout;
    await home.json(["fix", pull.key, add.id, "--patch", "-"], { input });
    await decide(add, "reset");
    await home.json(["rejoin", pull.key, add.id]);
    assert.match(await shown(thread.itemId), /Rename total_sum and 2 more[\s\S]*\+basket/);
    await home.json(["split", pull.key, thread.itemId, "--points"]);
    assert.match(await shown(add.id), /\+basket/);

    await decide(add, "implement");
    thread.comments[0].edit(LIST.replace("Add a test.", "Cover it with a test."));
    await sync();
    const [, cover] = (await list()).feedback;
    await home.json(["fix", pull.key, cover.id, "--same-as", add.id]);
    await decide(add, "reset");
    assert.match(await shown(add.id), /\+basket/);
    await publish();
    assert.match(pull.text("cart.txt"), /basket/);
    assert.match(thread.replies.join(), /> Cover it with a test/);
  });

  test("a list that names places is rejoined too, and then answered as one", async (t) => {
    const { pull, home, sync, list, decide, publish } = await scene(t);
    const review = pull.review({
      body: "1. `cart.txt:2` is wrong.\n2. `till.txt:3` is too.\n\nRebase after that.",
    });
    await sync();
    const points = (await list()).feedback.filter(({ point }) => point);
    assert.deepEqual(
      points.map(({ path }) => path),
      ["cart.txt", "till.txt"],
    );
    await home.json(["rejoin", pull.key, points[0].id]);
    assert.deepEqual(
      (await list()).feedback.map(({ id, body }) => [id, body]),
      [[review.itemId, review.body]],
    );
    await decide(review, "decline", "--reply", "Both are generated.");
    await publish();
    assert.deepEqual([pull.replies.length, (await list()).feedback], [1, []]);
  });

  test("approvals and thanks are news, and a new reply shows its first words", async (t) => {
    const { pull, home, sync, list } = await scene(t);
    for (const [line, body] of [
      [1, "Makes sense, thanks!"],
      [5, "Thanks. And on retries?"],
    ]) {
      const thread = pull.thread({ path: "cart.txt", line, body: `Lock line ${line}.` });
      thread.reply({ author: "me", body: "The caller locks it." });
      thread.reply({ body });
    }
    pull.review({ author: "reviewer-b", state: "APPROVED" });
    await sync();
    const { feedback, news } = await list();
    assert.deepEqual(
      feedback.map(({ new_reply }) => new_reply),
      ["And on retries?"],
    );
    assert.deepEqual(
      news.map(({ is_approval, text }) => [is_approval, text]),
      [
        [true, ""],
        [false, "Makes sense, thanks!"],
      ],
    );
    assert.match(
      (await home.run(["list", pull.key])).stdout,
      /reviewer-b approved\n[\s\S]*New reply: And on retries\?/,
    );
  });

  test("a follow-up issue goes out as it was edited", async (t) => {
    const { pull, repository, home, decide, publish } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Hmm, this is slow." });
    const adjust = (flags, code = 0) => home.json(["adjust", pull.key, thread.itemId, ...flags], { code });
    await decide(thread, "defer");
    await adjust(["--issue-title", "Speed up the cart"], 1);
    await decide(thread, "defer", "--follow-up");
    await adjust(["--issue-title", "x".repeat(257)], 2);
    await adjust(["--issue-title", "Speed up the cart"]);
    await adjust(["--issue-body", "It takes a second for ten lines."]);
    await publish();
    assert.deepEqual(
      repository.issues.map(({ title, body }) => [title, words(body)]),
      [["Speed up the cart", "It takes a second for ten lines."]],
    );
  });
});
