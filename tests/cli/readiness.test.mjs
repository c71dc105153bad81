// What a pull request's earlier heads, its branch's shape and its base's rules mean for the merge.

import assert from "node:assert/strict";
import { assertNothingSent, COMMITS, scene, subjects, test, topic } from "./scene.mjs";
import { behind } from "./update-scene.mjs";

const FIXUP = { message: "fixup! Add the cart", files: { "cart.txt": "cart\n" } };

const row = async ({ home }, { number }) =>
  (await home.json(["status"])).pulls.find((one) => one.number === number);
const texts = (list) => list.map(({ text }) => text);
const merge = ({ home, pull }, code = 0, ...flags) =>
  home.json(["merge", pull.key, "--yes", ...flags], { code });

topic("checks that have not started", () => {
  test("one that was running when I published is awaited on the new head", async (t) => {
    const s = await behind(t);
    s.pull.check({ name: "build", state: "PENDING" });
    await s.sync();
    await s.update();
    await s.publish();
    const { is_ready, headline, next } = await row(s, s.pull);
    assert.deepEqual(
      [is_ready, headline, next],
      [false, "The check build has not started", "merge_when_ready"],
    );
    assert.deepEqual([(await merge(s, 0, "--when-ready")).is_waiting, s.pull.state], [true, "OPEN"]);
    s.pull.check({ name: "build" });
    assert.equal((await row(s, s.pull)).is_ready, true);
  });

  test("one that failed is awaited although another has passed", async (t) => {
    const s = await scene(t);
    s.pull.check({ name: "lint" });
    s.pull.check({ name: "tests", state: "FAILURE" });
    await s.sync();
    s.pull.push({ files: { more: "more\n" } });
    s.pull.check({ name: "lint" });
    const { is_ready, warnings } = await row(s, s.pull);
    assert.deepEqual(
      [is_ready, texts(warnings)],
      [false, ["The check tests failed earlier and has not run again"]],
    );
    assert.equal((await merge(s, 0, "--when-ready")).is_waiting, true);
    assertNothingSent(s.github);
  });
});

topic("long-lived branches", () => {
  for (const isRuleset of [false, true]) {
    const rule = isRuleset ? "a ruleset" : "a classic rule";

    test(`a branch that ${rule} names is nobody's parent`, async (t) => {
      const s = await scene(t, { branch: "develop", server: { isOld: isRuleset } });
      s.repository.protect("develop", { isRuleset });
      const feature = s.repository.pull({ base: "develop" });
      const { parent, is_ready } = await row(s, feature);
      assert.deepEqual([parent, is_ready], [null, true]);

      s.pull.push(FIXUP);
      const tip = feature.tip;
      assert.deepEqual((await s.publish(0, "--fold", "--restack")).round.restacks, []);
      const { merge: shown } = await merge(s);
      assert.deepEqual([shown.retargets, shown.notes, s.pull.state], [[], [], "MERGED"]);
      assert.deepEqual([feature.baseBranch, feature.tip], ["develop", tip]);
    });

    test(`${rule} for all branches leaves a stack a stack`, async (t) => {
      const s = await scene(t);
      s.repository.protect("*", { isRuleset });
      const child = s.repository.pull({ base: s.pull.branch });
      assert.equal((await row(s, child)).headline, "#1 must be merged first");
      await merge(s);
      assert.equal(child.baseBranch, "main");
    });
  }
});

topic("fixups and a merge from the base", () => {
  test("a round that merges the base in makes plain commits, so the result can be merged", async (t) => {
    const s = await behind(t);
    s.repository.mergeMethods = ["MERGE"];
    await s.implement("cart.txt", 2, "fixed");
    await s.update("--merge");
    await s.publish();
    assert.equal(subjects(s.pull).length, COMMITS.length + 2);
    assert.doesNotMatch(subjects(s.pull).join("\n"), /fixup!/);
    await merge(s);
    assert.equal(s.pull.state, "MERGED");
  });

  test("a round that folds first still puts its fix into the commit", async (t) => {
    const s = await behind(t, { commits: [...COMMITS, FIXUP] });
    await s.implement("till.txt", 2, "fixed");
    await s.update("--merge");
    await s.publish(0, "--fold");
    assert.deepEqual(subjects(s.pull).slice(0, -1), ["Add the cart", "Add the till"]);
  });

  test("fixups below a merge are not offered for folding, and --fold fails", async (t) => {
    const s = await behind(t, { commits: [...COMMITS, FIXUP] });
    s.repository.mergeMethods = ["MERGE"];
    await s.update("--merge");
    assert.match(
      (await s.publish()).round.warnings.join(),
      /After this merge the branch's fixups cannot be folded/,
    );
    const { next, headline, blockers } = await row(s, s.pull);
    assert.deepEqual([next, blockers.map(({ kind }) => kind)], [null, ["stuck_fixups"]]);
    assert.match(headline, /holds a merge cannot be folded. Rebase it onto main/);
    assert.match((await s.publish(1, "--fold")).error, /not folded, because the pull request holds a merge/);

    s.repository.mergeMethods = ["MERGE", "SQUASH"];
    const { stdout } = await s.home.run(["status", s.pull.key]);
    assert.match(stdout, /Next: redress merge acme\/app#1 --method squash/);
    await merge(s, 0, "--method", "squash");
  });
});

topic("what stays from earlier rounds", () => {
  test("the head from before my push can be merged once I have pushed it back", async (t) => {
    const s = await behind(t);
    const [git, old] = [await s.link(), s.pull.tip];
    await s.update();
    await s.publish();
    await s.sync();
    await git("push", "--force", "origin", `${old}:refs/heads/${s.pull.branch}`);
    assert.equal((await row(s, s.pull)).headline, "Ready to merge");
    assert.deepEqual([(await merge(s)).merge.head, s.pull.state], [old, "MERGED"]);
  });

  test("a thread that I deferred is named, and blocks only where threads must be resolved", async (t) => {
    const s = await scene(t);
    const thread = s.pull.thread({ path: "cart.txt", line: 1, body: "This loses data.", author: "ann" });
    await s.decide(thread, "defer");
    await s.publish();
    const { is_ready, warnings, next } = await row(s, s.pull);
    assert.deepEqual(
      [is_ready, texts(warnings), next],
      [false, ["1 thread from ann is still open"], "merge"],
    );
    assert.deepEqual((await merge(s, 0, "--dry-run")).merge.warnings, warnings);

    s.repository.protect("main", { resolvedThreads: true });
    const [{ kind, names }] = (await merge(s, 1)).blockers;
    assert.deepEqual([kind, names], ["open_threads", ["ann"]]);
  });
});
