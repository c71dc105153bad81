// Faults that similar tools have had in replying and resolving.

import assert from "node:assert/strict";
import { assertFixed, lines, scene, test, topic } from "./scene.mjs";

const REPLY = "addPullRequestReviewThreadReply";

topic("known faults in replies", () => {
  test("a reply swallowed by my pending review: it is not sent", async (t) => {
    const { pull, decline, publish, keys } = await scene(t);
    const thread = pull.thread({
      path: "cart.txt",
      line: 2,
      author: "linter[bot]",
      body: "Validate the amount.",
    });
    const draft = pull.review({ author: "me", state: "PENDING", body: "Half written" });
    await decline(thread);
    assert.match((await publish(1)).error, /pending review/);
    assert.deepEqual([thread.comments.length, thread.isResolved, draft.state], [1, false, "PENDING"]);
    assert.ok(!keys(thread).executed_at);
    draft.submit();
    await publish();
    assert.deepEqual([thread.replies.length, thread.isResolved], [1, true]);
  });

  test("a reply swallowed by a review begun at the last moment: it is not shown as sent", async (t) => {
    const { github, pull, implement, publish, keys } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    github.fault({ on: REPLY, before: () => pull.review({ author: "me", state: "PENDING" }) });
    const { error, run } = await publish(1);
    assert.match(error, /pending review/);
    assert.deepEqual([run.outcomes[0].reply_url, thread.replies, thread.isResolved], [null, [], false]);
    assert.ok(pull.pendingReview && !keys(thread).executed_at);
  });

  for (const kind of ["stored-then-502", "stored-then-dropped"]) {
    test(`a retry that posts copies: ${kind} leaves one reply`, async (t) => {
      const { github, pull, home, implement, publish } = await scene(t);
      const thread = await implement("cart.txt", 2, "basket 2");
      const fault = github.fault({ on: REPLY, kind });
      await home.run(["run", pull.key, "--yes"]);
      await publish();
      assertFixed(pull, thread);
      assert.deepEqual([fault.hits, thread.isResolved], [1, true]);
    });
  }

  test("a retry that posts copies: a run killed before the answer resumes with no new confirmation", async (t) => {
    const { github, pull, home, implement, preview, keys } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    const child = home.spawn(["run", pull.key, "--yes"]);
    github.fault({ on: REPLY, after: () => child.kill() });
    assert.equal((await child.done).signal, "SIGKILL");
    await preview();
    assert.equal(thread.isResolved, false, "a dry run must not resume");
    assert.equal((await home.json(["run", pull.key])).resumed.status, "done");
    assertFixed(pull, thread);
    assert.ok(thread.isResolved && keys(thread).executed_at);
    assert.equal(github.pushes.length, 1);
  });

  test("a commit cited and never pushed: a refused push stops the reply", async (t) => {
    const { github, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    github.fault({ on: "push", kind: "pre-receive", message: "Pushes need a ticket." });
    const { status, error } = await publish(1);
    assert.match(error, /Pushes need a ticket/);
    assert.deepEqual([status, github.mutations], ["error", []]);
  });

  test("a commit cited and never pushed: a colleague's push at the last moment is kept", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    let theirs;
    const before = () => {
      theirs = pull.push({ message: "Add a note", files: { "note.txt": "note\n" } });
    };
    github.fault({ on: "push-start", before });
    assert.equal((await publish(1)).code, "branch_moved");
    assert.deepEqual([pull.tip, github.mutations], [theirs, []]);
    await publish();
    assert.deepEqual(assertFixed(pull, thread).parents, [theirs]);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
  });

  test("a token that cannot resolve: the permission is named, and a retry only resolves", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    github.fault({ on: "resolveReviewThread", kind: "forbidden" });
    const { status, error, run } = await publish(1);
    assert.match(error, /contents/i);
    assert.deepEqual(
      [status, Boolean(run.outcomes[0].reply_url), thread.isResolved],
      ["partial", true, false],
    );
    const sent = github.mutations.length;
    await publish();
    assert.deepEqual(
      github.mutations.slice(sent).flatMap(({ fields }) => fields),
      ["resolveReviewThread"],
    );
    assertFixed(pull, thread);
    assert.deepEqual([thread.isResolved, github.pushes.length], [true, 1]);
  });
});
