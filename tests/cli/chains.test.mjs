// Stacked pull requests: restacking them with a round, and going on after a parent is merged.

import assert from "node:assert/strict";
import { assertOnBase, assertStacked, COUPONS, chain, pushed, squash } from "./chain-scene.mjs";
import { signing } from "./faults-round.mjs";
import { assertFixed, assertNothingSent, lines, scene, subjects, test, topic } from "./scene.mjs";

const choices = ({ restacks }) => restacks.map(({ number, is_chosen }) => `${number} ${is_chosen}`);
const kinds = ({ blockers, warnings }) => [...blockers, ...warnings].map(({ kind }) => kind);

topic("restacking", () => {
  test("a fold carries the chain along from the bottom up, signed and with its authors", async (t) => {
    const s = await chain(t, { home: { tools: signing.tools } });
    const { github, repository, pull, child, top, home } = s;
    await signing.prepare(home);
    const written = () => repository.git.run("log", "--format=%an %ae %ad %T", "-3", top.tip);
    const before = written();
    const { stdout } = await home.run(["run", pull.key, "--fold", "--dry-run"]);
    assert.match(stdout, /Restack acme\/app#2 onto topic-1.*Add coupons.*Restack acme\/app#3.*2 restacks/s);
    assertNothingSent(github);

    const { round, run } = await s.publish(0, "--fold");
    assert.deepEqual(choices(round), ["2 true", "3 true"]);
    assert.match(run.summary, /restacked #2, restacked #3/);
    assert.deepEqual(pushed(github), [pull.branch, child.branch, top.branch]);
    assertStacked(s);
    assert.equal(written(), before);
    for (const { oid } of [...child.log(), ...top.log()])
      assert.match(repository.git.run("cat-file", "commit", oid), /^gpgsig/m);
    assert.deepEqual(kinds(await s.status(child)), ["unmerged_parent"]);
  });

  test("new commits move nothing above them unless I ask", async (t) => {
    const s = await chain(t);
    await s.home.json(["sync"]);
    await s.implement("cart.txt", 7, "basket 7");
    await s.home.json(["run", s.pull.key, "--dry-run", "--restack"]);
    assert.deepEqual(choices((await s.publish()).round), ["2 false"]);
    assert.deepEqual(pushed(s.github), [s.pull.branch]);
    await s.implement("cart.txt", 9, "basket 9");
    await s.publish(0, "--restack");
    assertStacked(s);
    assert.match(s.top.text("cart.txt"), /basket 7.*basket 9/s);
  });

  test("a child that I left behind keeps only its own commits when it is updated", async (t) => {
    const s = await chain(t);
    await s.publish(0, "--fold", "--no-restack");
    assert.deepEqual(pushed(s.github), [s.pull.branch]);
    assert.equal((await s.status(s.child)).next, "update");
    await s.home.json(["update", s.child.key]);
    await s.onChild.publish();
    assertStacked(s);
  });

  test("a child that conflicts gets its item, and the parent still goes out", async (t) => {
    const s = await chain(t);
    await s.set("commit_style", "squash");
    const thread = await s.implement("till.txt", 5, "register 5");
    const { run } = await s.publish(1);
    assert.deepEqual([run.left_out, pushed(s.github)], [["restack-2"], [s.pull.branch]]);
    assertFixed(s.pull, thread);
    const conflicts = (await s.onChild.list()).feedback;
    assert.deepEqual(
      conflicts.map(({ title }) => title),
      ["till.txt conflicts with topic-1"],
    );
    const { waiting, next } = await s.status(s.child);
    assert.deepEqual([waiting, next], [1, "update"]);
    await s.home.json(["fix", s.child.key, conflicts[0].id, "--resolve", "both"]);
    await s.onChild.publish();
    assertStacked(s);
    assert.match(s.top.text("till.txt"), /coupon\nregister 5\n/);
  });

  test("someone else's pull request or commits are never rewritten", async (t) => {
    const theirs = await chain(t, { middle: { author: "colleague" } });
    const { round } = await theirs.publish(0, "--fold", "--restack");
    assert.match(round.warnings.join(), /acme\/app#2 is stacked on topic-1 and is colleague's/);
    assert.deepEqual(pushed(theirs.github), [theirs.pull.branch]);

    const shared = await chain(t);
    shared.child.push({ files: { more: "more\n" } });
    const [{ problem }] = (await shared.publish(1, "--fold")).round.restacks;
    assert.match(problem.cause, /colleague has commits.* #3 is stacked on it, and stays as it is too/);
    assert.deepEqual(pushed(shared.github), [shared.pull.branch]);
  });

  test("the check runs on each child whose files change, and a failure leaves it out until I say so", async (t) => {
    const s = await chain(t);
    await s.set("check", "! { test -e coupons.txt && grep -q 'broken' cart.txt; }");
    const checks = ({ round }) => round.restacks.map(({ check }) => check);
    assert.deepEqual(checks(await s.publish(0, "--fold")), [null, null]);
    await s.implement("cart.txt", 7, "basket 7");
    assert.deepEqual(checks(await s.publish(0, "--restack")), ["passed", "passed"]);

    await s.implement("cart.txt", 9, "broken");
    const { round } = await s.home.json(["run", s.pull.key, "--dry-run", "--restack"], { code: 1 });
    assert.deepEqual(
      round.left_out.map(({ id, held }) => [id, held.reason]),
      [["restack-2", "check_failed"]],
    );
    const tip = s.pull.tip;
    for (const word of ["restack-9", "update"]) {
      const { code, stderr } = await s.home.run(["run", s.pull.key, "--yes", "--restack", "--anyway", word]);
      assert.deepEqual([code, s.pull.tip], [2, tip]);
      assert.match(stderr, new RegExp(`--anyway names ${word}, which is not`));
    }
    const anyway = await s.publish(0, "--restack", "--anyway");
    assert.deepEqual([checks(anyway), anyway.run.was_published_anyway], [["failed", "failed"], true]);
    assert.match(anyway.run.summary, /restacked #2 \(without passing the check\)/);
    assertStacked(s);
  });

  test("the report names what stays with a child that fails the check, and a step that can still be taken", async (t) => {
    const s = await chain(t);
    await s.set("check", "! { test -e coupons.txt && grep -q 'broken' cart.txt; }");
    await s.home.json(["sync"]);
    await s.implement("cart.txt", 9, "broken");
    const { stdout } = await s.home.run(["run", s.pull.key, "--dry-run", "--restack"]);
    assert.match(stdout, /--anyway restack-2, or --anyway alone for all that the check holds back/);
    const { run } = await s.publish(1, "--restack");
    const { problem } = run.outcomes.find(({ id }) => id === "restack-2");
    assert.match(problem.cause, /#3 is stacked on it/);
    assert.match(problem.next_step, /^Update it from its base/);
  });

  test("the layers of GitHub's own stack move like any, and are merged only there", async (t) => {
    const s = await chain(t);
    for (const layer of [s.pull, s.child, s.top]) layer.isInStack = true;
    await s.publish(0, "--fold");
    assertStacked(s);
    const { blockers } = await s.home.json(["merge", s.pull.key, "--yes"], { code: 1 });
    assert.deepEqual([kinds({ blockers, warnings: [] }), s.github.mutations], [["native_stack"], []]);
  });

  test("a child from my fork is pushed to that fork, with the base's commits that it lacks", async (t) => {
    const s = await scene(t);
    const fork = s.repository.fork("me/app");
    const child = s.repository.pull({ from: fork, base: s.pull.branch, commits: COUPONS });
    for (const news of ["old\n", "new\n"]) s.repository.commit("main", { files: { news } });
    await s.home.json(["update", s.pull.key]);
    await s.publish();
    assert.deepEqual(
      s.github.pushes.map(({ repository, accepted }) => [repository, accepted]),
      [
        ["acme/app", true],
        ["me/app", true],
      ],
    );
    assertOnBase(child, COUPONS);
    assert.equal(child.text("news"), "new\n");
  });

  test("a child with nothing left of it is not moved onto its base", async (t) => {
    const s = await chain(t, { middle: { commits: COUPONS.slice(1) } });
    await s.set("commit_style", "squash");
    await s.implement("till.txt", 5, "coupon");
    assert.match((await s.publish(1)).round.restacks[0].problem.cause, /no longer differ/);
    assert.deepEqual(pushed(s.github), [s.pull.branch]);
  });

  for (const skip of [0, 1, 2]) {
    test(`a run that is killed at push ${skip + 1} is resumed`, async (t) => {
      const s = await chain(t, { home: { tools: signing.tools } });
      await signing.prepare(s.home);
      const running = s.home.spawn(["run", s.pull.key, "--yes", "--fold"]);
      s.github.fault({ on: "push", skip, after: () => running.kill("SIGKILL") });
      await running.done;
      await s.github.settled();
      assert.equal((await s.publish()).resumed.status, "done");
      assert.deepEqual(pushed(s.github), [s.pull.branch, s.child.branch, s.top.branch]);
      assertStacked(s);
    });
  }

  test("a child that moved between two pushes is not overwritten", async (t) => {
    const s = await chain(t);
    s.github.fault({ on: "push", after: () => s.child.push({ message: "Late", files: { late: "late\n" } }) });
    const { run } = await s.publish(1, "--fold");
    assert.match(run.problems[0].cause, /Restacking acme\/app#2 did not finish.*#3 is stacked on it/s);
    assert.deepEqual([run.status, pushed(s.github)], ["partial", [s.pull.branch]]);
    assert.equal(subjects(s.child).at(-1), "Late");
  });
});

topic("a child that is first seen after its parent was rewritten", () => {
  async function assertMovesAlone({ home }, child, ...flags) {
    assert.deepEqual((await home.json(["update", child.key, ...flags])).update.conflicts, []);
    await home.json(["run", child.key, "--yes"]);
    assertOnBase(child, COUPONS);
  }

  test("keeps only its own commits where GitHub remembers the force-push", async (t) => {
    const s = await chain(t);
    s.pull.forcePush(
      { message: "Add a better till", files: { "till.txt": lines("till", { 1: "top" }) } },
      { drop: 2 },
    );
    await assertMovesAlone(s, s.child, "--rebase");
    assert.equal(s.child.text("till.txt"), lines("till", { 1: "top", 5: "coupon" }));
  });

  test("and where it was opened only after Redress had rewritten the parent", async (t) => {
    const s = await scene(t);
    s.repository.commit("coupons", COUPONS, { onto: s.pull.tip, author: "me" });
    await s.set("commit_style", "squash");
    await s.implement("till.txt", 1, "top");
    await s.publish();
    await assertMovesAlone(s, s.repository.pull({ branch: "coupons", base: s.pull.branch }));
  });
});

topic("after a parent is merged", () => {
  const ways = {
    "Redress squashes it": ({ home, pull }) => home.json(["merge", pull.key, "--yes", "--method", "squash"]),
    "the website squashes it and deletes its branch": async ({ home, pull, child }) => {
      await home.json(["sync"]);
      squash(pull);
      child.retarget("main");
      pull.deleteBranch();
    },
    "the website squashes it before any sync, and its branch stays": ({ pull }) => squash(pull),
  };
  for (const [name, land] of Object.entries(ways)) {
    test(`${name}: the child keeps only its own commits, and its child follows`, async (t) => {
      const s = await chain(t);
      await land(s);
      assert.equal((await s.status(s.child)).next, "update");
      // The parent's commits would conflict with this.
      s.repository.commit("main", { files: { "cart.txt": lines("trolley") } });
      const { update } = await s.home.json(["update", s.child.key]);
      assert.deepEqual([update.method, update.base_branch, update.conflicts], ["rebase", "main", []]);
      await s.onChild.publish();
      assert.equal(s.child.baseBranch, "main");
      assertStacked(s);
      assert.equal((await s.status(s.child)).next, "merge");
    });
  }

  test("a child that holds the new base already only has its base changed", async (t) => {
    const s = await chain(t);
    s.pull.mergeAs(s.pull.tip);
    await s.home.json(["sync"]);
    await s.home.json(["update", s.child.key]);
    assert.equal((await s.onChild.preview()).former_base, s.pull.branch);
    assertNothingSent(s.github);
    await s.onChild.publish();
    assert.deepEqual([s.child.baseBranch, pushed(s.github)], ["main", []]);
    assert.equal((await s.status(s.child)).next, "merge");
  });

  test("a fix to the parent's lines joins none of the commits that stay behind", async (t) => {
    const s = await chain(t);
    await s.home.json(["merge", s.pull.key, "--yes", "--method", "squash"]);
    await s.set("commit_style", "squash");
    const thread = await s.onChild.implement("cart.txt", 7, "basket 7");
    await s.home.json(["update", s.child.key]);
    await s.onChild.publish();
    assert.equal(s.child.log().length, 3);
    assert.equal(assertFixed(s.child, thread).oid, s.child.tip);
  });

  test("a child that I moved off an open parent keeps that parent's commits", async (t) => {
    const s = await chain(t);
    await s.home.json(["sync"]);
    const commits = [...s.pull.log(), ...s.child.log()].map(({ subject }) => ({ message: subject }));
    s.child.retarget("main");
    s.repository.commit("main", { files: { news: "news\n" } });
    await s.home.json(["sync"]);
    await s.home.json(["update", s.child.key]);
    await s.onChild.publish();
    assertOnBase(s.child, commits);
  });
});

topic("a fix to the parent's lines", () => {
  async function moved(t) {
    const s = await chain(t);
    await s.home.json(["sync"]);
    const own = await s.onChild.implement("till.txt", 5, "voucher");
    const thread = await s.onChild.implement("till.txt", 2, "register 2");
    assert.deepEqual(
      (await s.onChild.preview()).parent_fixes.map(({ id }) => id),
      [thread.itemId],
    );
    await s.home.json(["adjust", s.child.key, own.itemId, "--on-parent"], { code: 1 });
    await s.home.json(["adjust", s.child.key, thread.itemId, "--on-parent"]);
    return { ...s, thread };
  }

  test("is made on the parent, and answered only once it is there", async (t) => {
    const s = await moved(t);
    await s.onChild.publish();
    assert.deepEqual(s.thread.replies, []);
    await s.publish(0, "--restack");
    assert.equal(subjects(s.pull).at(-1), "fixup! Add the till");
    assert.equal(s.top.text("till.txt").split("\n")[1], "register 2");
    assert.deepEqual(s.thread.replies, []);
    await s.onChild.publish();
    assert.match(s.thread.replies.join(), /^The fix is in #1,/);
  });

  test("is not answered if the reviewer has asked for more since", async (t) => {
    const s = await moved(t);
    s.thread.comments[0].edit("Rename every line of this file.");
    await s.onChild.sync();
    await s.publish();
    await s.onChild.publish();
    assert.deepEqual(s.thread.replies, []);
  });
});
