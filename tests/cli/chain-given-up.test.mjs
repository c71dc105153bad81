// A commit that a parent's force-push has given up, and that only its child still holds.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertOnBase, chain, pushed, squash } from "./chain-scene.mjs";
import { COMMITS, lines, test, topic } from "./scene.mjs";

const OWN = [{ message: "Add coupons", files: { "coupons.txt": "coupon\n" } }];
const RECEIPTS = { message: "Add receipts", author: "colleague", files: { "receipts.txt": "receipt\n" } };
const BAGS = { message: "Add bags", author: "me", files: { "bags.txt": "bag\n" } };
const NAMED = /#1 was force-pushed, and no longer has \w+ “Add receipts”\./;
const fixup = (line) => ({
  message: "fixup! Add the cart",
  files: { "cart.txt": lines("cart", { 2: line }) },
});

async function synced(t, commits) {
  const s = await chain(t, { commits: [...COMMITS, ...commits], middle: { commits: OWN } });
  await s.home.json(["sync"]);
  return s;
}

/** Runs real git on the parent's branch in a clone where bags.txt is edited, and force-pushes the result. */
async function rewrite({ home, repository, pull }, ...commands) {
  const cwd = await home.clone(repository);
  await home.git(["checkout", "--quiet", pull.branch], { cwd });
  writeFileSync(join(cwd, "bags.txt"), "sack\n");
  for (const command of commands) await home.git(["-c", "sequence.editor=:", ...command], { cwd });
  await home.git(["push", "--quiet", "--force", "origin", pull.branch], { cwd });
}

const update = ({ home, child }, ...flags) => home.json(["update", child.key, ...flags]);

async function assertAsks(s, named = NAMED) {
  await update(s);
  const { tip } = s.child;
  const [{ held }] = (await s.onChild.publish(1)).round.left_out;
  assert.deepEqual([held.reason, s.child.tip], ["unchosen", tip]);
  assert.match(held.problem.cause, named);
}

topic("a commit that the parent gave up", () => {
  test("is named, and a rebase takes it off only once I choose that", async (t) => {
    const s = await synced(t, [RECEIPTS]);
    s.pull.forcePush(BAGS);
    await assertAsks(s);
    assert.match((await update(s, "--rebase")).update.why, NAMED);
    // That choice does not cover what the parent gives up later.
    s.pull.forcePush(BAGS, { drop: 2 });
    assert.match((await s.onChild.publish(1)).round.left_out[0].held.problem.cause, /“Add the till”/);
    await update(s, "--rebase");
    await s.onChild.publish();
    assertOnBase(s.child, OWN);
    assert.equal(s.child.file("receipts.txt"), null);
  });

  test("holds a restack back, and a merge keeps it", async (t) => {
    const s = await synced(t, [RECEIPTS]);
    s.pull.forcePush([BAGS, fixup("basket")]);
    const [{ problem }] = (await s.publish(1, "--fold")).round.restacks;
    assert.match(problem.cause, NAMED);
    assert.deepEqual(pushed(s.github), [s.pull.branch]);
    await update(s, "--merge");
    await s.home.json(["run", s.child.key, "--yes", "--no-restack"]);
    assert.deepEqual([s.child.text("receipts.txt"), s.child.text("bags.txt")], ["receipt\n", "bag\n"]);
    assert.match(s.child.text("cart.txt"), /basket/);
  });

  test("is named although the parent has been squashed in since", async (t) => {
    const s = await synced(t, [RECEIPTS]);
    s.pull.forcePush(BAGS);
    squash(s.pull);
    await s.home.json(["sync"]);
    await assertAsks(s);
  });

  test("is named if it is a fixup that was not folded", async (t) => {
    const s = await synced(t, [fixup("basket")]);
    s.pull.forcePush(BAGS);
    await assertAsks(s, /no longer has \w+ “fixup! Add the cart”\./);
  });
});

topic("the child's update asks nothing after", () => {
  const amend = ["commit", "--quiet", "--all", "--amend"];
  const fold = ["rebase", "--quiet", "--interactive", "--autosquash", "--autostash", "origin/main"];
  const ways = {
    "an autosquash and an amend": (s) => rewrite(s, fold, [...amend, "--no-edit"]),
    "an amend with a new message": (s) => rewrite(s, [...amend, "--message", "Add sacks"]),
    "a squash by hand": (s) =>
      rewrite(s, ["reset", "--soft", "origin/main"], ["commit", "--quiet", "--message", "Add a shop"]),
    "an amend and a squash merge": async (s) => {
      await rewrite(s, fold, [...amend, "--no-edit"]);
      squash(s.pull);
      await s.home.json(["sync"]);
    },
  };
  for (const [name, go] of Object.entries(ways)) {
    test(name, async (t) => {
      const s = await synced(t, [fixup("basket"), fixup("trolley"), BAGS]);
      await go(s);
      await update(s);
      await s.home.json(["run", s.child.key, "--yes", "--no-restack"]);
      assertOnBase(s.child, OWN);
    });
  }
});
