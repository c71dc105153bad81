// An update loses, brings back and rewrites nothing unasked, and no reply claims what it took out.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { lines, scene, subjects } from "./scene.mjs";
import { assertUpdated, behind, conflicting, NEWS, shared } from "./update-scene.mjs";

const change = (message, replaced) => ({ message, files: { "shared.txt": shared(replaced) } });
const changed = (diff) =>
  diff
    .flatMap(({ hunks }) => hunks.flat())
    .filter((line) => line.old === null || line.new === null)
    .map((line) => `${line.old === null ? "+" : "-"}${line.text}`);

/** Runs the round, and answers with why `id` was left out of it. */
async function leftOut(s, id) {
  const left = (await s.publish(1)).round.left_out.find((left) => left.id === id);
  return { reason: left.held.reason, cause: left.held.problem.cause, lines: changed(left.diff) };
}

describe("the guards of an update", { concurrency: 2 }, () => {
  test("declining a fix does not let its resolution revert the base's line", async (t) => {
    const s = await behind(t, {
      commits: [change("Mine", { 2: "my two" })],
      base: change("Theirs", { 2: "their two", 8: "their eight" }),
    });
    const thread = await s.implement("shared.txt", 8, "suggested eight");
    const [id] = (await s.update()).conflicts;
    await s.preview(1);
    await s.fix(id, "--resolve", "mine");
    await s.decline(thread);
    assert.deepEqual((await leftOut(s, id)).lines, ["-shared 8", "+their eight"]);
    await s.fix(id, "--resolve", "mine");
    await s.publish();
    assert.equal(s.pull.text("shared.txt"), shared({ 2: "my two", 8: "their eight" }));
  });

  test("a hunk that the base reverts does not take my change with it, unless I say so", async (t) => {
    const s = await behind(t, {
      commits: [change("Mine", { 2: "my two", 8: "my eight" }), NEWS],
      base: change("Theirs", { 2: "their two", 8: "their eight" }),
    });
    const [id] = (await s.update()).conflicts;
    await s.fix(id, "--resolve", "theirs");
    s.repository.commit("main", change("Revert eight", { 2: "their two" }));
    assert.deepEqual((await leftOut(s, id)).lines, ["-shared 8", "+my eight"]);
    await s.publish(0, "--anyway", id);
    assert.equal(s.pull.text("shared.txt"), shared({ 2: "their two" }));
  });

  for (const isReverted of [false, true]) {
    test(`a resolution ends with my own merge of a base that ${isReverted ? "gave way" : "conflicts"}`, async (t) => {
      const s = await conflicting(t);
      const git = await s.link();
      const [id] = (await s.update()).conflicts;
      await s.fix(id, "--resolve", "theirs");
      await s.update("--undo");
      if (isReverted) s.repository.commit("main", change("Revert", {}));
      await git("fetch", "origin");
      await git("merge", "-X", "ours", "origin/main", "-m", "Merge main");
      await git("push", "origin", "HEAD");
      await s.sync();
      s.repository.commit("main", change("Later", { 5: "their later limit", 9: "their end" }));
      await s.sync();
      assert.deepEqual((await s.update()).conflicts, [id]);
      assert.equal((await leftOut(s, "update")).reason, "unresolved");
      assert.match(s.pull.text("shared.txt"), /my limit/);
    });
  }

  for (const way of ["--rebase", "--merge"]) {
    for (const isTyped of [false, true]) {
      test(`no ${isTyped ? "typed" : "made"} reply names a commit whose change ${way} takes out`, async (t) => {
        const s = await conflicting(t);
        const thread = s.pull.thread({ path: "shared.txt", line: 5, body: "This limit is wrong." });
        s.pull.push(change("Use the right limit", { 1: "my top", 5: "the right limit" }));
        await s.sync();
        if (isTyped) await s.decide(thread, "decline", "--reply", `Fixed in ${s.pull.tip.slice(0, 7)}.`);
        else await s.fix(thread.itemId, "--commit", s.pull.tip);
        const [id] = (await s.update(way)).conflicts;
        await s.fix(id, "--resolve", "theirs");
        assert.match((await leftOut(s, thread.itemId)).cause, /takes out what this fix changes/);
        assertUpdated(s);
        await s.publish(1);
        assert.deepEqual(thread.replies, []);
      });
    }

    test(`a commit whose change outlasts ${way} is named`, async (t) => {
      const s = await conflicting(t);
      const thread = s.pull.thread({ path: "shared.txt", line: 1, body: "This top is wrong." });
      s.pull.push(change("Use the right top", { 1: "the right top", 5: "my limit" }));
      await s.sync();
      await s.fix(thread.itemId, "--commit", s.pull.tip);
      await s.fix((await s.update(way)).conflicts[0], "--resolve", "theirs");
      await s.publish();
      assert.equal(thread.replies.length, 1);
    });

    test(`a suggestion that ${way} replaces without a conflict is not called applied`, async (t) => {
      const s = await conflicting(t);
      const thread = await s.implement("shared.txt", 5, "shared 5");
      await s.update(way);
      assert.match((await leftOut(s, thread.itemId)).cause, /The update takes out what this fix changes/);
      assert.deepEqual(thread.replies, []);
    });

    test(`commits that a force-push took off the base wait for the choice of ${way}`, async (t) => {
      const commits = [
        { message: "Keep", files: { kept: "kept\n" } },
        { message: "Add a secret", files: { "secret.env": "oops\n" } },
      ];
      const s = await scene(t, { repository: { commits } });
      const { git } = s.repository;
      s.repository.commit("main", NEWS);
      await s.home.json(["update", s.pull.key]);
      git.run("update-ref", "refs/heads/main", git.run("rev-parse", "main~2").trim());
      s.repository.commit("main", NEWS);
      const { reason, cause } = await leftOut(s, "update");
      assert.equal(reason, "unchosen");
      assert.match(cause, /^main was force-pushed, and no longer has \w{7} “Add a secret”\.$/);
      await s.home.json(["update", s.pull.key, way]);
      assert.match((await s.publish()).round.update.why, /Add a secret/);
      assertUpdated(s);
      assert.equal(git.run("ls-tree", s.pull.tip).includes("secret.env"), way === "--merge");
    });
  }

  test("a rename on both sides shows the lines that conflict, and holds back their loss", async (t) => {
    const rename = (name) => ({ message: name, files: { old: null, [name]: lines("old", { 5: name }) } });
    const s = await behind(t, {
      files: { old: lines("old") },
      commits: [rename("mine")],
      base: rename("theirs"),
    });
    const [id] = (await s.update()).conflicts;
    const { conflict } = await s.fix(id, "--resolve", "mine");
    assert.deepEqual(conflict.hunks, [{ ancestor: ["old 5"], mine: ["mine"], theirs: ["theirs"] }]);
    assert.deepEqual((await leftOut(s, id)).lines, ["-old 5", "+theirs"]);
    await s.publish(0, "--anyway", id);
    assert.equal(s.pull.text("mine"), lines("old", { 5: "mine" }));
  });

  test("a rebase that I chose for my own commits waits once a colleague has pushed", async (t) => {
    const s = await behind(t);
    await s.update("--rebase");
    s.pull.push({ message: "Help", files: { help: "help\n" } });
    const tip = s.pull.tip;
    assert.match((await leftOut(s, "update")).cause, /gained commits by colleague/);
    assert.equal(s.pull.tip, tip);
    await s.update("--rebase");
    assert.equal((await s.publish()).round.update.why, "It rewrites commits by colleague too.");
    assert.equal(subjects(s.pull).at(-1), "Help");
    assertUpdated(s);
  });
});
