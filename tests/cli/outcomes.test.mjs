// Answer, ask and done: what each sends, what the analysis file says of it, and how it is counted.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { assertNothingSent, scene, test, topic } from "./scene.mjs";

const words = (body) => body.split("\n\n<!--")[0];
const reactions = (github) => github.mutations.filter(({ operation }) => operation === "ThumbsUp");

topic("outcomes", () => {
  test("an answer closes its point, a question waits, and neither is a decline", async (t) => {
    const { github, pull, home, decide, item, keys, preview, publish } = await scene(t);
    const [why, vague, remark] = [
      "Why is this sorted?",
      "This feels off.",
      "We did this in the till too.",
    ].map((body, index) => pull.thread({ path: "cart.txt", line: 1 + 4 * index, body }));
    await decide(why, "answer", "--reply", "The receipt lists them in order.", "--resolve");
    await decide(vague, "ask", "--reply", "Which part?");
    const said = await decide(remark, "done", "--thumbs-up", "--resolve");
    assert.deepEqual([said.decision, said.outcome, said.item.outcome], ["defer", "done", "done"]);
    assert.deepEqual(
      [why, vague, remark].map((one) => keys(one).decision),
      ["decline", "defer", "defer"],
    );

    const { counts, entries } = await preview();
    assert.deepEqual([counts.replies, counts.resolves, counts.thumbs_up], [2, 2, 1]);
    assert.deepEqual(
      entries.flatMap(({ hints }) => hints),
      [],
    );
    assertNothingSent(github);

    const { stdout } = await home.run(["run", pull.key, "--yes"]);
    assert.match(stdout, /1 answered, 1 asked, 1 done/);
    const stands = async (one) => [
      one.replies.map(words),
      one.isResolved,
      one.comments[0].reactions,
      (await item(one)).view,
    ];
    assert.deepEqual(await stands(why), [["The receipt lists them in order."], true, [], "done"]);
    assert.deepEqual(await stands(vague), [["Which part?"], false, [], "replied"]);
    assert.deepEqual(await stands(remark), [[], true, ["THUMBS_UP"], "done"]);
    assert.doesNotMatch(JSON.stringify(await home.json(["insights"])), /"(declined|deferred)":[1-9]/);

    // The question that went out is not the text of a later answer.
    assert.equal((await home.run(["decide", pull.key, vague.itemId, "answer"])).code, 2);
    await decide(vague, "answer", "--reply", "I see it now, and it is meant.");
    await publish();
    assert.deepEqual(vague.replies.map(words), ["Which part?", "I see it now, and it is meant."]);
  });

  test("a 👍 is sent once, and only for the words that were read", async (t) => {
    const { github, pull, decide, publish, item } = await scene(t);
    const review = pull.review({ body: "We had this bug in the till last year." });
    await decide(review, "done", "--thumbs-up");
    github.fault({ on: "addReaction", kind: "stored-then-502" });
    await publish();
    assert.deepEqual([review.reactions, reactions(github).length], [["THUMBS_UP"], 1]);

    const comment = pull.comment({ body: "The release is on Friday." });
    await decide(comment, "done", "--thumbs-up");
    github.fault({ on: "MyReactions", before: () => comment.edit("You will do the release alone.") });
    await publish(1);
    assert.deepEqual([comment.reactions, (await item(comment)).view], [[], "waiting"]);
  });

  test("another tool's new decision outranks the outcome that was kept beside the old one", async (t) => {
    const { pull, home, decide, item } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 1, body: "Why is this sorted?" });
    await decide(thread, "answer", "--reply", "For the receipt.");
    const { path, text } = home.analysis(pull, thread.itemId);
    writeFileSync(path, text.replace(/^decided_at: .*$/m, "decided_at: 2020-01-01T00:00:00Z"));
    assert.equal((await item(thread)).outcome, "decline");
  });

  test("words that do not go together are refused", async (t) => {
    const { pull, home, sync, keys } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 1, body: "Why is this sorted?" });
    await sync();
    for (const given of [
      ["answer"],
      ["ask", "--reply", " "],
      ["done", "--reply", "Thanks!"],
      ["defer", "--resolve"],
      ["decline", "--thumbs-up"],
    ]) {
      const { code } = await home.run(["decide", pull.key, thread.itemId, ...given]);
      assert.deepEqual([code, keys(thread)?.decision], [2, undefined], given.join(" "));
    }
  });
});
