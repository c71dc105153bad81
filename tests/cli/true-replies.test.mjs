// A reply is true when it is sent, whatever happened to the code or the comment after it was drafted.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, BOT, lines, scene, suggestion, test, topic } from "./scene.mjs";

const REPLY = "addPullRequestReviewThreadReply";
const cart = (replaced) => [{ message: "Change the cart", files: { "cart.txt": lines("cart", replaced) } }];

async function alreadyFixed(t) {
  const all = await scene(t);
  const thread = all.pull.thread({ path: "cart.txt", line: 2, author: BOT, body: suggestion("two") });
  all.pull.push(cart({ 2: "two" }));
  await all.home.json(["analyze", all.pull.key]);
  assert.equal(all.keys(thread).recommendation, "no-action");
  return { ...all, thread };
}

/** The fix is pushed, and its reply is refused. */
async function halfPublished(t) {
  const all = await scene(t);
  const thread = await all.implement("cart.txt", 2, "two");
  all.github.fault({ on: REPLY, kind: "forbidden" });
  await all.publish(1);
  assert.deepEqual([all.github.pushes.length, thread.replies], [1, []]);
  return { ...all, thread };
}

topic("true replies", () => {
  test("already fixed is not sent once the fix is reverted", async (t) => {
    const { github, pull, thread, decide, publish } = await alreadyFixed(t);
    pull.push(cart({}));
    await decide(thread, "decline");
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /no longer holds/);
    assertNothingSent(github);
  });

  test("an edit of the comment renews the rules' advice", async (t) => {
    const { pull, home, thread, sync, item } = await alreadyFixed(t);
    thread.comments[0].edit(suggestion("three"));
    await sync();
    assert.equal((await item(thread)).is_stale, true);
    await home.json(["analyze", pull.key]);
    assert.notEqual((await item(thread)).recommendation, "no-action");
  });

  test("a typed hash follows its commit through the round's rewrite", async (t) => {
    const { pull, implement, decide, set, publish } = await scene(t);
    await set("commit_style", "squash");
    await implement("cart.txt", 2, "two");
    const thread = pull.thread({ path: "till.txt", line: 1, body: "Where is the till?" });
    await decide(thread, "decline", "--reply", `That was added in ${pull.tip.slice(0, 7)}.`);
    await publish();
    assert.equal(assertFixed(pull, thread).subject, "Add the till");
  });

  test("fixed is not sent for a pushed fix that was reverted, and the item can be decided again", async (t) => {
    const { pull, thread, decline, publish } = await halfPublished(t);
    pull.push(cart({}));
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /reverted/);
    await decline(thread);
    await publish();
    assert.deepEqual([thread.replies.length, pull.text("cart.txt")], [1, lines("cart")]);
    assert.doesNotMatch(thread.replies[0], /Fixed/);
  });

  test("a retry sends the reply that was confirmed", async (t) => {
    const { thread, publish } = await halfPublished(t);
    await publish();
    assert.match(thread.replies[0], /^Applied your suggestion in \w{7}\.\n/);
  });

  test("fixed is not sent for a push that came after the merge, on a retry either", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "two");
    github.fault({ on: "push", before: () => pull.merge() });
    assert.match((await publish(1)).run.outcomes[0].problem.cause, /merged without/);
    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /merged without/);
    assert.deepEqual([github.mutations, thread.isResolved], [[], false]);
  });

  test("a link to a commit stays whole, and a number is no commit", async (t) => {
    const { pull, thread, decide, publish } = await alreadyFixed(t);
    const link = `${pull.repository.url}/commit/${pull.tip}`;
    const reply = `It is capped by 1000000. Already fixed in ${pull.tip.slice(0, 8)} (${link}).`;
    await decide(thread, "decline", "--reply", reply);
    await publish();
    assert.equal(thread.replies[0].split("\n")[0], reply);
  });

  test("a hash follows a fold wherever it stands, and in later runs", async (t) => {
    const { github, pull, decide, publish } = await scene(t);
    const old = pull.push([
      { message: "fixup! Add the till", files: { "till.txt": lines("till", { 1: "x" }) } },
    ]);
    const threads = [1, 5, 9].map((line) =>
      pull.thread({ path: "till.txt", line, body: `Why line ${line}?` }),
    );
    const decline = (thread) =>
      decide(thread, "decline", "--reply", `See ${old.slice(0, 7)}, which says why.`);
    await decline(threads[0]);
    await decline(threads[1]);
    github.fault({ on: REPLY, kind: "forbidden" });
    await publish(1, "--fold");
    await decline(threads[2]);
    await publish();
    for (const thread of threads) assert.equal(assertFixed(pull, thread).subject, "Add the till");
  });

  test("a pushed fix still gets its reply after the merge", async (t) => {
    const { pull, thread, publish } = await halfPublished(t);
    pull.merge();
    await publish();
    assertFixed(pull, thread);
  });

  test("a decision that a follow-up overtook is not dropped in silence", async (t) => {
    const { github, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "two");
    thread.reply({ body: "Wait, is this still needed?" });
    assert.match((await publish()).round.warnings[0], new RegExp(`wrote again.*${thread.itemId}`));
    assertNothingSent(github);
  });

  test("another tool's reason is sent as it is, but a mere pleasantry is not", async (t) => {
    const { pull, home, publish } = await scene(t);
    const declined = (line, reply) => {
      const thread = pull.thread({ path: "cart.txt", line, body: `Look at number ${line}.` });
      home.writeAnalysis(pull, thread.itemId, { decision: "decline" }, `## Suggested reply\n\n${reply}\n`);
      return thread;
    };
    const [reasoned, polite] = [declined(1, "It runs once."), declined(9, "Thanks, noted!")];
    await publish(1);
    assert.deepEqual([reasoned.replies.length, polite.replies.length], [1, 0]);
  });

  test("a review is not requested while a reply is blocked", async (t) => {
    const { pull, implement, publish } = await scene(t);
    pull.review({ body: "", state: "CHANGES_REQUESTED" });
    await implement("cart.txt", 2, "two");
    pull.review({ author: "me", state: "PENDING" });
    const { round } = await publish(1, "--request-review");
    assert.deepEqual([round.counts.review_requests, pull.requested], [0, []]);
    assert.match(round.warnings.join(), /No review is requested/);
  });

  test("a review request that a failure drops is reported as failed", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "two");
    github.fault({ on: REPLY, kind: "forbidden" });
    const { round, run } = await publish(1, "--request-review");
    assert.deepEqual([round.counts.review_requests, pull.requested], [1, []]);
    assert.match(run.problems[0].cause, /No review was requested/);
    assert.equal(run.log.at(-1).state, "failed");
  });

  test("the URL of a comment that is not there is an error", async (t) => {
    const { pull, home, sync } = await scene(t);
    await sync();
    assert.equal((await home.json(["list", `${pull.url}#discussion_r1`], { code: 1 })).code, "not_found");
  });
});
