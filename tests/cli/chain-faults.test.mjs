// Ways in which a chain of pull requests could lose a change, bring one back, or say something untrue.

import assert from "node:assert/strict";
import { assertOnBase, assertStacked, COUPONS, chain, pushed, squash } from "./chain-scene.mjs";
import { assertFixed, COMMITS, lines, subjects, test, topic } from "./scene.mjs";

const files = ({ repository }, ref) => repository.git.run("ls-tree", "--name-only", ref).trim().split("\n");
const land = ({ home }, pull, code = 0) =>
  home.json(["merge", pull.key, "--yes", "--method", "squash"], { code });

async function update({ home }, pull, ...flags) {
  const added = (await home.json(["update", pull.key, ...flags])).update;
  assert.deepEqual(added.conflicts, []);
  await home.json(["run", pull.key, "--yes"]);
  return added;
}

/** Gives the parent a fix from a patch. `item` is an id, or the flags for a new change. */
function patchParent({ home, pull }, item, patch) {
  return home.json(["fix", pull.key, ...item, "--patch", "-"], { input: patch });
}

topic("a child that cannot be read", () => {
  test("keeps its parent from being pushed to", async (t) => {
    const { github, home, pull, child, implement } = await chain(t);
    await home.json(["sync"]);
    await implement("cart.txt", 8, "basket 8");
    const isChild = ({ operation, variables }) =>
      operation === "OnePull" && variables.number === child.number;
    const fault = github.fault({ on: isChild, kind: "html-5xx", times: 99 });
    const tip = pull.tip;
    assert.notEqual((await home.run(["run", pull.key, "--yes"])).code, 0);
    assert.ok(fault.hits > 0);
    assert.equal(pull.tip, tip);
    fault.clear();
    await home.json(["run", pull.key, "--yes"]);
    assert.notEqual(pull.tip, tip);
  });
});

topic("a child that undoes a part of its squashed parent", () => {
  const middle = { commits: [COUPONS[0], { message: "Remove the cart", files: { "cart.txt": null } }] };

  test("is not squashed before it is updated", async (t) => {
    const s = await chain(t, { middle });
    await land(s, s.pull);
    await land(s, s.child, 1);
    assert.equal(s.child.state, "OPEN");
    await update(s, s.child);
    await land(s, s.child);
    assert.ok(!files(s, "main").includes("cart.txt"));
  });

  test("does not get it back from a merge, or from the next one", async (t) => {
    const s = await chain(t, { middle });
    const before = s.child.push({ message: "More", files: { more: "more\n" } });
    await land(s, s.pull);
    assert.equal((await update(s, s.child)).method, "merge");
    assert.deepEqual(s.child.log().at(-1).parents, [before, s.repository.tip("main")]);
    assert.ok(!files(s, s.child.tip).includes("cart.txt"));
    s.repository.commit("main", { files: { "till.txt": lines("register") } });
    await update(s, s.child);
    assert.equal(s.child.text("till.txt"), lines("register"));
    assert.ok(!files(s, s.child.tip).includes("cart.txt"));
  });

  test("does not get it back although it had merged its parent in", async (t) => {
    const s = await chain(t, { middle });
    s.pull.push({ message: "Rename a line", files: { "till.txt": lines("till", { 1: "register 1" }) } });
    await update(s, s.child, "--merge");
    squash(s.pull);
    s.repository.commit("main", { files: { "till.txt": lines("till", { 1: "counter 1" }) } });
    await s.home.json(["sync"]);
    assert.equal((await update(s, s.child)).method, "merge");
    assert.match(s.child.text("till.txt"), /^counter 1/);
    assert.ok(!files(s, s.child.tip).includes("cart.txt"));
  });
});

test("a colleague's child has no false conflict with its squashed parent", async (t) => {
  const s = await chain(t, { middle: { author: "colleague" } });
  await s.onChild.sync();
  squash(s.pull);
  await s.onChild.sync();
  assert.equal((await update(s, s.child)).method, "merge");
  assert.equal(s.child.text("till.txt"), lines("till", { 5: "coupon" }));
});

topic("a commit that the parent handed to the child since the last sync", () => {
  const FIXUP = { message: "fixup! Add the cart", files: { "cart.txt": lines("cart", { 2: "basket 2" }) } };
  const RECEIPTS = { message: "Add receipts", files: { "receipts.txt": "receipt\n" } };
  const ways = {
    "a restack": (s) => s.publish(0, "--fold"),
    "a fold and a later update": (s) => s.publish(0, "--fold", "--no-restack").then(() => update(s, s.child)),
    "a squash and an update": (s) => land(s, s.pull).then(() => update(s, s.child)),
  };
  for (const [name, go] of Object.entries(ways)) {
    test(`outlasts ${name}`, async (t) => {
      const s = await chain(t, { commits: [...COMMITS, FIXUP, RECEIPTS] });
      await s.home.json(["sync"]);
      s.pull.forcePush([], { drop: 1 });
      s.child.follow();
      await go(s);
      assertOnBase(s.child, [RECEIPTS, ...COUPONS]);
    });
  }
});

topic("the answer that a fix is in the parent", () => {
  async function moved(t) {
    const s = await chain(t);
    await s.home.json(["sync"]);
    const thread = await s.onChild.implement("till.txt", 2, "register 2");
    const { change } = await s.home.json(["adjust", s.child.key, thread.itemId, "--on-parent"]);
    return { ...s, thread, change };
  }

  async function assertHeld({ onChild, thread }) {
    const { round } = await onChild.publish(1);
    assert.match(JSON.stringify(round.left_out), /#1, which does not hold it now/);
    assert.deepEqual([thread.replies, thread.isResolved], [[], false]);
  }

  test("is held once the fix is force-pushed away, and a reply of my own is not", async (t) => {
    const s = await moved(t);
    await s.publish();
    s.pull.forcePush([], { drop: 1 });
    await assertHeld(s);
    await s.onChild.decide(s.thread, "answer", "--reply", "It stays as it was after all.");
    await s.onChild.publish();
    assert.equal(s.thread.replies.length, 1);
  });

  test("is held if another patch went out in its place", async (t) => {
    const s = await moved(t);
    const patch = "diff --git a/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+x\n";
    await patchParent(s, [s.change.id], patch);
    await s.publish();
    await assertHeld(s);
  });

  test("goes out after the parent was merged with the fix", async (t) => {
    const s = await moved(t);
    await s.publish();
    squash(s.pull);
    s.child.retarget("main");
    s.pull.deleteBranch();
    await s.onChild.publish();
    assert.match(s.thread.replies.join(), /^The fix is in #1,/);
  });
});

topic("the middle one is merged first", () => {
  async function middleFirst(t) {
    const s = await chain(t);
    await s.home.json(["sync"]);
    squash(s.child);
    s.pull.follow();
    return s;
  }

  async function assertUpdatesAlone(s) {
    // The old commits of the two below would conflict with this.
    s.repository.commit("main", { files: { "cart.txt": lines("trolley"), "coupons.txt": lines("voucher") } });
    await update(s, s.top);
    assert.equal(s.top.baseBranch, "main");
    assertOnBase(s.top, [{ message: "Add gifts" }]);
  }

  test("the top one is moved down a branch at a time", async (t) => {
    const s = await middleFirst(t);
    s.top.retarget(s.pull.branch);
    await s.home.json(["sync"]);
    await land(s, s.pull);
    assert.deepEqual(
      (await s.status(s.top)).blockers.map(({ text }) => text).filter((text) => /old commits/.test(text)),
      ["Still holds the old commits of #2"],
    );
    await assertUpdatesAlone(s);
  });

  test("the top one stays on the middle's branch, and the bottom's is deleted", async (t) => {
    const s = await middleFirst(t);
    await s.home.json(["sync"]);
    squash(s.pull);
    s.pull.deleteBranch();
    await s.home.json(["sync"]);
    await assertUpdatesAlone(s);
  });
});

topic("a restack", () => {
  test("takes the child's unpublished round along", async (t) => {
    const s = await chain(t);
    const { home, child } = s;
    await home.json(["sync"]);
    const [first, second] = child.log();
    const aimed = await s.onChild.implement("coupons.txt", 3, "voucher 3");
    await home.json(["adjust", child.key, aimed.itemId, "--target", second.oid]);
    await home.json(["fix", child.key, "--new", "--reword", first.oid, "--message", "Add vouchers"]);
    const done = child.thread({ path: "till.txt", line: 5, body: "Take coupons here." });
    await home.json(["fix", child.key, done.itemId, "--commit", second.oid]);
    await s.publish(0, "--fold");
    await s.onChild.publish();
    assert.equal(assertFixed(child, aimed).subject, `fixup! ${second.subject}`);
    assert.equal(assertFixed(child, done).subject, second.subject);
    assert.ok(subjects(child).includes("amend! Add coupons"));
  });

  test("that an outage has cut off is resumed", async (t) => {
    const s = await chain(t);
    await s.home.json(["sync"]);
    s.github.fault({ on: "push", after: () => s.github.fault({ on: "query", times: 6, kind: "refused" }) });
    await s.home.spawn(["run", s.pull.key, "--yes", "--fold"]).done;
    assert.deepEqual(pushed(s.github), [s.pull.branch]);
    assert.equal((await s.publish()).resumed.status, "done");
    assertStacked(s);
  });

  test("that conflicts leaves an item, although GitHub sees no conflict", async (t) => {
    const s = await chain(t);
    await s.home.json(["sync"]);
    const header =
      "diff --git a/till.txt b/till.txt\ndeleted file mode 100644\n--- a/till.txt\n+++ /dev/null\n";
    const patch = `${header}@@ -1,10 +0,0 @@\n${lines("till").replace(/^(?=.)/gm, "-")}`;
    await patchParent(s, ["--new", "--summary", "Drop the till"], patch);
    await s.publish(1, "--fold");
    s.child.comment({ body: "Noted.", author: "me" });
    await s.home.json(["sync"]);
    assert.deepEqual(
      (await s.onChild.list()).feedback.map(({ title }) => title),
      ["till.txt conflicts with topic-1"],
    );
  });
});
