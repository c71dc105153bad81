// Commit styles, folding, rewording, and a branch that moves.

import assert from "node:assert/strict";
import { assertFixed, lines, scene, subjects, suggestion, test, topic } from "./scene.mjs";

const FIXED = lines("cart", { 2: "basket 2" });

topic("commits", () => {
  for (const [style, expected, holder, keepsHead] of [
    ["fixup", /^Add the cart\nAdd the till\nfixup! Add the cart$/, 2, true],
    ["stacked", /^Add the cart\nfixup! Add the cart\nAdd the till$/, 1, false],
    ["squash", /^Add the cart\nAdd the till$/, 0, false],
    ["commit", /^Add the cart\nAdd the till\n(?!fixup!).+$/, 2, true],
  ]) {
    test(`commit_style ${style}`, async (t) => {
      const { github, pull, implement, set, publish } = await scene(t);
      const { head } = pull;
      await set("commit_style", style);
      const thread = await implement("cart.txt", 2, "basket 2");
      assert.equal((await publish()).round.is_rewrite, !keepsHead);
      assert.match(subjects(pull).join("\n"), expected);
      assert.equal(assertFixed(pull, thread).oid, pull.log()[holder].oid);
      assert.equal(
        pull.log().some(({ oid }) => oid === head),
        keepsHead,
      );
      assert.deepEqual([pull.text("cart.txt"), pull.text("till.txt")], [FIXED, lines("till")]);
      assert.deepEqual(
        github.pushes.map(({ ref, old }) => [ref, old]),
        [[`refs/heads/${pull.branch}`, head]],
      );
    });
  }

  test("the suggestion's author is credited unless the setting is off", async (t) => {
    const { implement, set, preview } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    assert.match((await preview()).commits[0].message, /^Co-authored-by: reviewer-a </m);
    await set("co_author", "false");
    assert.doesNotMatch((await preview()).commits[0].message, /Co-authored-by/);
  });

  test("a fixup with no line of mine names its item, which never reads as a trailer", async (t) => {
    const { implement, preview } = await scene(t);
    await implement("cart.txt", 2, "", { body: `Reviewed-by: nobody\n\n${suggestion("basket 2")}` });
    const [{ message }] = (await preview()).commits;
    assert.match(message, /^fixup! Add the cart\n\nAddresses “Reviewed-by: nobody”\n\nCo-authored-by: /);
  });

  test("a fix can join another commit", async (t) => {
    const { pull, home, implement, preview } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    await home.json(["adjust", pull.key, thread.itemId, "--target", pull.head.slice(0, 7)]);
    assert.match((await preview()).commits[0].message, /^fixup! Add the till/);
  });

  test("a reworded message is an amend! commit, and --fold folds it with the fixups", async (t) => {
    const { pull, home, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    const { itemId } = pull.comment({ body: "Please say register in the last commit's message." });
    await home.json(["fix", pull.key, itemId, "--reword", pull.head, "--message", "Add the register"]);
    await publish();
    assert.deepEqual(subjects(pull).slice(2), ["fixup! Add the cart", "amend! Add the till"]);
    const { tree } = pull.log().at(-1);

    assert.ok((await home.json(["run", pull.key, "--fold", "--dry-run"])).round.is_rewrite);
    assert.equal((await publish()).run, null, "a dry run's --fold must not carry over");
    await publish(0, "--fold");
    assert.deepEqual(subjects(pull), ["Add the cart", "Add the register"]);
    assert.equal(pull.log().at(-1).tree, tree);
  });

  test("auto-merge warns of fixups, and a rewrite of the pull request that it would strand", async (t) => {
    const { repository, pull, implement, set, preview } = await scene(t, { autoMerge: true });
    const stacked = repository.pull({ base: pull.branch, author: "colleague" });
    await implement("cart.txt", 2, "basket 2");
    const warnings = async () =>
      (await preview()).warnings.map((text) => [/Auto-merge/.test(text), text.includes(stacked.key)]);
    assert.deepEqual(await warnings(), [[true, false]]);
    await set("commit_style", "squash");
    assert.deepEqual(await warnings(), [[false, true]]);
  });

  test("--yes replays the fixes on a head that moved since the dry run", async (t) => {
    const { pull, implement, preview, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    const { head } = await preview();
    const theirs = pull.push({
      message: "Change the end",
      files: { "cart.txt": lines("cart", { 10: "end" }) },
    });
    assert.equal((await publish()).round.moved_from, head);
    assert.deepEqual(assertFixed(pull, thread).parents, [theirs]);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2", 10: "end" }));
  });

  test("--yes gives up on a branch that keeps moving", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    const before = () => pull.push({ message: "Count", files: { count: `${github.requests.length}\n` } });
    const fault = github.fault({ on: "fetch-start", times: Infinity, before });
    assert.equal((await publish(1)).code, "preview_changed");
    assert.deepEqual([github.pushes, github.mutations], [[], []]);
    fault.clear();
    await publish();
    assert.equal(pull.text("cart.txt"), FIXED);
  });

  test("a merged pull request takes no fix", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    pull.merge();
    assert.match((await publish(1)).error, /merged/);
    assert.deepEqual([github.pushes, github.mutations], [[], []]);
  });
});
