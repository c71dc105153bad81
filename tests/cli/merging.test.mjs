// `redress merge`: what goes out, what is refused, and what happens when an answer is lost.

import assert from "node:assert/strict";
import { assertNothingSent, atTerminal, COMMITS, scene, test, topic } from "./scene.mjs";

async function merging(t, options) {
  const it = await scene(t, options);
  const merge = (code = 0, ...flags) => it.home.json(["merge", it.pull.key, "--yes", ...flags], { code });
  const landed = () => it.repository.git.log(it.repository.tip("main")).slice(1);
  const sent = () => it.github.mutations.map(({ fields }) => fields[0]);
  return { ...it, merge, landed, sent };
}

const kinds = ({ blockers }) => blockers.map(({ kind }) => kind);

topic("merging", () => {
  test("the shown head is merged with my method and message, and the run is in the history", async (t) => {
    const { github, pull, home, merge, landed } = await merging(t);
    await home.json(["merge", pull.key, "--dry-run"]);
    assert.equal((await home.json(["merge", pull.key], { code: 2 })).code, "usage");
    assert.equal((await atTerminal(home, ["merge", pull.key], "n\n")).code, 0);
    assertNothingSent(github);

    const { run } = await merge(0, "--method", "squash", "--message", "Sell things\n\nAt last.");
    assert.deepEqual(
      landed().map(({ message, parents }) => [message, parents.length]),
      [["Sell things\n\nAt last.\n", 1]],
    );
    assert.deepEqual(
      github.mutations.map(({ variables }) => variables.head),
      [pull.head],
    );
    assert.equal(run.summary, `Squashed and merged ${pull.head.slice(0, 7)} into main`);
    assert.ok(pull.tip, "the branch is not deleted");
    assert.equal((await home.json(["history"])).runs[0].summary, run.summary);
    const { pulls, merged } = await home.json(["status"]);
    assert.deepEqual([pulls, merged.map(({ headline }) => headline)], [[], ["Merged into main"]]);
    assert.match((await merge(1)).error, /Merged into main/);
    assert.equal(github.mutations.length, 1);
  });

  test("only the repository's methods are taken, on an older server too", async (t) => {
    const { repository, merge, landed } = await merging(t, { server: { isOld: true } });
    repository.mergeMethods = ["MERGE", "REBASE"];
    repository.protect("main", { linear: true, isRuleset: true });
    assert.match((await merge(1, "--method", "merge")).error, /main allows only rebase/);
    await merge();
    assert.deepEqual(
      landed().map(({ subject }) => subject),
      ["Add the cart", "Add the till"],
    );
  });

  const BLOCKED = {
    approval_missing: ({ repository }) => repository.protect("main", { approvals: 1 }),
    check_missing: ({ repository }) => repository.protect("main", { checks: ["build"] }),
    check_failed: ({ pull }) => pull.check({ name: "build", required: true, state: "FAILURE" }),
    changes_requested: ({ pull }) => pull.review({ state: "CHANGES_REQUESTED" }),
    open_threads: ({ pull }) => pull.thread({ path: "cart.txt", line: 1, body: "This is wrong." }),
    blocked: ({ pull }) => Object.assign(pull, { mergeStateStatus: "BLOCKED" }),
    unknown: ({ pull }) => Object.assign(pull, { mergeable: "UNKNOWN" }),
    native_stack: ({ pull }) => Object.assign(pull, { isInStack: true }),
    unpublished: ({ pull, decline }) => decline(pull.comment({ body: "Please add a test." })),
  };
  for (const [kind, block] of Object.entries(BLOCKED)) {
    test(`an administrator is refused for ${kind}, which came after the last sync`, async (t) => {
      const it = await merging(t, { repository: { permission: "ADMIN" } });
      await it.sync();
      await block(it);
      assert.deepEqual(kinds(await it.merge(1)), [kind]);
      assertNothingSent(it.github);
    });
  }

  const MEANWHILE = {
    "a push": [({ pull }) => pull.push({ files: { more: "more\n" } }), "preview_changed"],
    "a comment": [({ pull }) => pull.comment({ body: "Wait, please add a test." }), "preview_changed"],
    "a new title": [({ pull }) => pull.edit({ title: "Something else" }), "preview_changed"],
    "a new rule": [({ repository }) => repository.protect("main", { approvals: 1 }), "blocked"],
  };
  for (const [what, [change, code]] of Object.entries(MEANWHILE)) {
    test(`${what} between the preview and the confirmation stops it`, async (t) => {
      const it = await merging(t, { repository: { permission: "ADMIN" } });
      it.github.fault({ on: "MergeDetails", skip: 1, before: () => change(it) });
      assert.equal((await it.merge(1)).code, code);
      assertNothingSent(it.github);
    });
  }

  test("a push in the very last moment is not merged", async (t) => {
    const { github, pull, merge, landed } = await merging(t);
    github.fault({ on: "mergePullRequest", before: () => pull.push({ files: { more: "more\n" } }) });
    const { run, error } = await merge(1);
    assert.match(error, /Head branch was modified/);
    assert.deepEqual([run.status, pull.state, landed()], ["failed", "OPEN", []]);
  });

  test("fixups are folded first, unless the method squashes them", async (t) => {
    const commits = [...COMMITS, { message: "fixup! Add the cart", files: { "cart.txt": "cart\n" } }];
    const { pull, home, merge, publish, landed } = await merging(t, { commits });
    assert.deepEqual(kinds(await merge(1)), ["fixups"]);
    assert.deepEqual(kinds(await home.json(["merge", pull.key, "--dry-run", "--method", "squash"])), []);
    await publish(0, "--fold");
    await merge();
    assert.deepEqual(
      landed().map(({ subject }) => subject),
      ["Add the cart", "Add the till", "Merge pull request #1 from acme/topic-1"],
    );
  });

  test("the old head is not merged while GitHub lags behind my push", async (t) => {
    const { pull, implement, publish, merge } = await merging(t);
    await implement("cart.txt", 2, "cart two");
    pull.lag();
    await publish();
    assert.match((await merge(1)).error, /does not show your last push/);
  });

  test("my children get the parent's base, and a colleague's is left alone", async (t) => {
    const { repository, pull, home, merge, sent } = await merging(t);
    const [mine, theirs] = ["me", "colleague"].map((author) =>
      repository.pull({ base: pull.branch, author }),
    );
    assert.deepEqual(kinds(await home.json(["merge", mine.key, "--yes"], { code: 1 })), ["unmerged_parent"]);
    const { run, merge: shown } = await merge();
    assert.match(run.summary, /retargeted #2$/);
    assert.match(shown.notes[0], /#3 keeps topic-1 as its base/);
    assert.deepEqual(sent(), ["mergePullRequest", "updatePullRequest"]);
    assert.deepEqual([mine.baseBranch, theirs.baseBranch], ["main", pull.branch]);
    await home.json(["merge", mine.key, "--yes"]);
    assert.equal(mine.state, "MERGED");
  });

  test("a child that GitHub has moved by itself needs no write", async (t) => {
    const { repository, pull, merge, sent } = await merging(t);
    repository.deletesBranchOnMerge = true;
    const child = repository.pull({ base: pull.branch });
    await merge();
    assert.deepEqual([sent(), child.state, child.baseBranch], [["mergePullRequest"], "OPEN", "main"]);
  });

  test("a merge queue is used, even by an administrator", async (t) => {
    const { repository, pull, home, merge, sent } = await merging(t, { repository: { permission: "ADMIN" } });
    repository.protect("main", { queue: "SQUASH" });
    assert.match((await merge(1, "--method", "merge")).error, /has a merge queue/);
    await merge();
    assert.deepEqual(kinds(await merge(1)), ["queued"]);
    assert.deepEqual([sent(), pull.state], [["enqueuePullRequest"], "OPEN"]);
    assert.equal((await home.json(["status"])).pulls[0].headline, "Number 1 in the merge queue");
  });

  test("a lost answer is looked for, and the merge is not sent again", async (t) => {
    const { github, merge, sent } = await merging(t);
    github.fault({ on: "mergePullRequest", kind: "stored-then-502" });
    assert.equal((await merge()).run.status, "done");
    assert.deepEqual(sent(), ["mergePullRequest"]);
  });

  test("a merge that never arrived is sent again only on a new confirmation", async (t) => {
    const { github, pull, home, merge } = await merging(t);
    github.fault({ on: "mergePullRequest", kind: "html-5xx" });
    assert.equal((await merge(1)).run.status, "unfinished");
    await home.run(["run", pull.key, "--yes"]);
    assert.equal(pull.state, "OPEN");
    await merge();
    assert.equal(pull.state, "MERGED");
  });

  test("after a crash, the merge is found and the child is retargeted", async (t) => {
    const { github, repository, pull, home, merge, sent } = await merging(t);
    const above = repository.pull({ base: pull.branch });
    const child = home.spawn(["merge", pull.key, "--yes"]);
    github.fault({ on: "mergePullRequest", after: () => child.kill() });
    await child.done;
    assert.equal((await merge()).run.status, "done");
    assert.deepEqual([sent(), above.baseBranch], [["mergePullRequest", "updatePullRequest"], "main"]);
  });

  test("a message with my token in it stays here", async (t) => {
    const { github, merge } = await merging(t);
    await merge(1, "--message", `Use ${github.token}`);
    await merge(2, "--message", " ");
    assertNothingSent(github);
  });

  test("a draft is marked ready for review", async (t) => {
    const { pull, home, merge, sent } = await merging(t, { draft: true });
    assert.deepEqual(kinds(await merge(1)), ["draft"]);
    await home.json(["ready", pull.key, "--yes"]);
    await home.json(["ready", pull.key, "--yes"], { code: 1 });
    assert.deepEqual([sent(), pull.draft], [["markPullRequestReadyForReview"], false]);
  });

  test("a command leaves a merge that waits to the window, and can call it off", async (t) => {
    const { github, repository, pull, home, merge } = await merging(t);
    repository.protect("main", { approvals: 1 });
    assert.equal((await merge(0, "--when-ready")).is_waiting, true);
    pull.review({ state: "APPROVED" });
    const waits = async () => (await home.json(["status"])).pulls[0].merges_when_ready;
    assert.equal(await waits(), true);
    await home.json(["merge", pull.key, "--cancel"]);
    assert.equal(await waits(), false);
    repository.commit("main", { files: { "cart.txt": "another cart\n" } });
    assert.deepEqual(kinds(await merge(1, "--when-ready")), ["conflict"]);
    assertNothingSent(github);
  });

  test("the sample project's approved pull request can be merged", async (t) => {
    const { home } = await scene(t);
    await home.json(["--sample", "merge", "acme/shop#466", "--yes", "--method", "rebase"]);
    const { pulls, merged } = await home.json(["--sample", "status"]);
    assert.deepEqual(
      merged.map(({ name }) => name),
      ["acme/shop#466"],
    );
    assert.ok(pulls.find(({ number }) => number === 482).behind >= 2);
  });
});
