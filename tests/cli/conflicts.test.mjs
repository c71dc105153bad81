// No part of a fix is lost to a colleague's push, or to the fix that replaces it.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { scriptAgent } from "../rig/index.mjs";
import { FIX, MARKED, NAMES, SETTLED, THEIRS, withCart, withFix, writeIn } from "./conflicts.mjs";
import { assertFixed, assertNothingSent, lines, scene, test, topic } from "./scene.mjs";

const published = (pull) => NAMES.map((name) => pull.text(name));

topic("a fix that conflicts", () => {
  for (const isOpen of [false, true]) {
    test(`opens with the new head, the rest and markers in ${isOpen ? "the open" : "a new"} work tree`, async (t) => {
      const { pull, thread, tree, fix, inTree, colleaguePushes, publish } = await withFix(t);
      if (!isOpen) rmSync(tree, { recursive: true });
      await colleaguePushes();
      assert.equal((await publish(1)).round.left_out[0].held.reason, "conflict");

      const { path, conflicts } = await fix(thread, ["--open"]);
      assert.deepEqual(inTree(path, NAMES), withCart(MARKED));
      assert.deepEqual(conflicts, ["cart.txt"]);
      assert.match((await fix(thread, ["--take"], 1)).error, /cart\.txt has conflict markers/);
      writeIn(path, "cart.txt", SETTLED);
      assert.deepEqual((await fix(thread, ["--open"])).conflicts, []);
      await fix(thread, ["--take"]);
      await publish();
      assert.deepEqual(published(pull), withCart(SETTLED));
      assertFixed(pull, thread);
    });
  }

  test("an open work tree keeps the edits that were not taken, and the editor's own files", async (t) => {
    const { home, thread, tree, fix, inTree, colleaguePushes } = await withFix(t);
    const later = { "till.txt": lines("till", { 3: "my 3", 9: "later" }), ".vscode/settings.json": "{}" };
    for (const [name, text] of Object.entries(later)) writeIn(tree, name, text);
    await colleaguePushes();
    await fix(thread, ["--open"]);
    assert.deepEqual(inTree(tree, ["cart.txt", ...Object.keys(later)]), [MARKED, ...Object.values(later)]);
    assert.equal((await home.git(["log", "-1", "--format=%s"], { cwd: tree })).trim(), "Rename some");
  });

  test("a later fix opens on all that still applies of an earlier one", async (t) => {
    const { pull, thread, fix, edit, inTree, colleaguePushes, publish } = await withFix(t);
    const later = pull.thread({ path: "till.txt", line: 9, body: "Say more in the new file." });
    await edit(later, { "new.txt": "new\nmore\n" });
    await colleaguePushes();
    const { path, conflicts } = await fix(later, ["--open"]);
    assert.deepEqual(inTree(path, ["cart.txt", "till.txt", "new.txt"]), [
      SETTLED.replace("our 2", "their 2"),
      FIX["till.txt"],
      "new\nmore\n",
    ]);
    assert.deepEqual(conflicts, []);
    await edit(thread, { "cart.txt": SETTLED });
    await publish();
    assert.deepEqual([pull.text("cart.txt"), pull.text("new.txt")], [SETTLED, "new\nmore\n"]);
  });

  test("Revise starts from the marked fix, and may not leave the markers", async (t) => {
    const { pull, home, thread, fix, colleaguePushes, set, publish } = await withFix(t);
    await colleaguePushes();
    const turn = (write) => [
      { steps: [...NAMES.map((read) => ({ read })), { write }, { json: { summary: "Done." } }] },
    ];
    const agent = scriptAgent(home, turn({ "other.txt": "other\n" }));
    await agent.switchOn("acme/app");
    await set("trust_code", "true");
    assert.match((await fix(thread, ["--revise", "Keep both."], 1)).error, /left a conflict unsettled/);
    assert.deepEqual(
      agent.entries("read").map(({ text }) => text),
      withCart(MARKED),
    );
    assert.match(agent.prompts[0], /settle the conflict.*cart\.txt has conflict markers.*Keep both/s);

    agent.script(turn({ "cart.txt": SETTLED }));
    await fix(thread, ["--retry"]);
    await publish();
    assert.deepEqual(published(pull), withCart(SETTLED));
  });

  test("markers in a reviewer's suggestion are never committed", async (t) => {
    const { github, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> main");
    assert.match((await publish(1)).error, /cart\.txt has conflict markers/);
    assertNothingSent(github);
  });
});

topic("a fix that is replaced", () => {
  test("stays where there is no proposal to go back to", async (t) => {
    const { pull, thread, fix, publish } = await withFix(t);
    assert.match((await fix(thread, ["--suggestion"], 1)).error, /proposes no change/);
    assert.match((await fix(thread, ["--undo"], 1)).error, /no other fix/);
    await publish();
    assert.equal(pull.text("cart.txt"), FIX["cart.txt"]);
  });

  test("comes back after an edit, a pushed commit, the agent and the proposal", async (t) => {
    const { pull, home, implement, fix, edit, decide, thread: first, publish } = await withFix(t);
    await decide(first, "reset");
    const thread = await implement("till.txt", 7, "suggested 7");
    const mine = lines("till", { 7: "my 7" });
    await edit(thread, { "till.txt": mine });
    const agent = scriptAgent(home, [{ steps: [{ write: THEIRS }, { json: { summary: "Done." } }] }]);
    await agent.switchOn("acme/app");
    const { digest } = (await home.json(["show", pull.key, thread.itemId])).source.fix;
    for (const replace of [
      () => edit(thread, { "till.txt": "other\n" }),
      () => fix(thread, ["--commit", pull.tip]),
      () => fix(thread, ["--revise", "Otherwise."]),
      () => fix(thread, ["--suggestion"]),
    ]) {
      await replace();
      const back = (await fix(thread, ["--undo"])).fix;
      assert.deepEqual([back.source, back.digest], ["edit", digest]);
    }
    await publish();
    assert.deepEqual([pull.text("till.txt"), pull.text("cart.txt")], [mine, lines("cart")]);
  });
});
