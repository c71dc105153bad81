// Updating a branch from its base, by rebase or by merge, in the round's one push.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, COMMITS, lines, subjects, test, topic } from "./scene.mjs";
import { assertUpdated, behind, conflicting, NEWS } from "./update-scene.mjs";

const people = ({ repository, pull }) =>
  repository.git.run("log", "--format=%an %ad %s", `main..${pull.tip}`);

topic("updating from the base", () => {
  test("a rebase goes out in one push with the fixes, and the reply names the final hash", async (t) => {
    const s = await behind(t);
    const thread = await s.implement("cart.txt", 2, "fixed");
    const before = people(s);
    assert.equal((await s.update()).method, "rebase");
    assertNothingSent(s.github);
    const { round } = await s.publish();
    assert.equal(round.is_rewrite, true);
    assert.equal(s.github.pushes.length, 1);
    assertUpdated(s);
    assert.deepEqual(subjects(s.pull), ["Add the cart", "Add the till", "fixup! Add the cart"]);
    assert.ok(people(s).endsWith(before));
    assert.equal(assertFixed(s.pull, thread).subject, "fixup! Add the cart");
    assert.equal(s.pull.text("cart.txt"), lines("cart", { 2: "fixed" }));
    assert.equal((await s.preview()).update, null);
  });

  test("a round may hold only a merge, after which merging is the branch's habit", async (t) => {
    const s = await behind(t);
    const old = s.pull.tip;
    await s.update("--merge");
    const { round, run } = await s.publish();
    assert.deepEqual([round.is_rewrite, run.summary], [false, "Updated from main"]);
    assert.deepEqual(s.pull.log().at(-1).parents, [old, s.repository.tip("main")]);
    assert.equal(await s.update(), null);

    s.repository.commit("main", { message: "More news", files: { "news.txt": "more\n" } });
    const refusal = await s.home.run(["update", s.pull.key, "--rebase"]);
    assert.match(refusal.stderr, /merges are never rewritten/);
    assert.equal((await s.update()).method, "merge");
    await s.publish();
    assertUpdated(s);
    assert.equal(s.pull.text("news.txt"), "more\n");
  });

  test("a colleague's commit is rebased only when I ask, and keeps its author", async (t) => {
    const s = await behind(t);
    s.pull.push({ message: "Help out", files: { "help.txt": "help\n" } });
    const before = people(s);
    assert.match((await s.update()).why, /colleague has commits on the branch/);
    await s.update("--rebase");
    await s.publish();
    assertUpdated(s);
    assert.equal(people(s), before);
  });

  test("someone else's pull request is never rebased", async (t) => {
    const s = await behind(t, { author: "colleague" });
    const refusal = await s.home.run(["update", s.pull.key, "--rebase"]);
    assert.notEqual(refusal.code, 0);
    assert.match(refusal.stderr, /not yours to rewrite/);
    assert.equal((await s.update()).method, "merge");
  });

  test("a branch of a fork is updated from the base's repository", async (t) => {
    const s = await behind(t, { fork: "me/app" });
    await s.update();
    await s.publish();
    assertUpdated(s);
  });

  test("the check runs on the result, and holds the update back until I say otherwise", async (t) => {
    const s = await behind(t);
    await s.set("check", "test ! -e news.txt");
    await s.update();
    const { round } = await s.publish(1);
    assert.deepEqual(
      round.left_out.map(({ id, held }) => [id, held.reason]),
      [["update", "check_failed"]],
    );
    assertNothingSent(s.github);
    assert.equal((await s.publish(0, "--anyway", "update")).round.update.check, "failed");
    assertUpdated(s);
  });

  test("fixes go out without an update that conflicts, which names its files and stays", async (t) => {
    const s = await conflicting(t);
    const thread = await s.implement("shared.txt", 1, "fixed");
    await s.update();
    const { round } = await s.publish(1);
    assert.match(round.left_out[0].held.problem.cause, /conflicts with main in shared\.txt/);
    assertFixed(s.pull, thread);
    assert.equal((await s.preview(1)).left_out[0].id, "update");
    await s.update("--undo");
    assert.deepEqual((await s.preview()).left_out, []);
  });

  test("a commit that the base has is dropped, and a branch is never moved onto its base", async (t) => {
    const s = await behind(t, { base: [NEWS, COMMITS[0]] });
    await s.update();
    assert.match((await s.publish()).round.warnings.join(), /“Add the cart” is dropped/);
    assert.deepEqual(subjects(s.pull), ["Add the till"]);

    s.repository.commit("main", { ...COMMITS[1], message: "Take the till" });
    await s.update();
    assert.match((await s.publish(1)).round.left_out[0].held.problem.cause, /would not differ from main/);
    assert.equal(s.github.pushes.length, 1);
  });

  test("a colleague's push just before mine is not overwritten, and is rebased once I say so", async (t) => {
    const s = await behind(t);
    await s.update("--rebase");
    s.github.fault({
      on: "push-start",
      before: () => s.pull.push({ message: "Race", files: { race: "x\n" } }),
    });
    await s.home.run(["run", s.pull.key, "--yes"]);
    assert.equal(subjects(s.pull).at(-1), "Race");
    await s.publish(1);
    await s.update("--rebase");
    await s.publish();
    assertUpdated(s);
    assert.deepEqual(subjects(s.pull), ["Add the cart", "Add the till", "Race"]);
  });

  test("the clone is deepened to the merge base and not to the root", async (t) => {
    const many = (name, length) =>
      Array.from({ length }, (_, nth) => ({ message: `${name} ${nth}`, files: { [name]: `${nth}\n` } }));
    const s = await behind(t, { repository: { commits: many("old", 400) }, base: many("new", 20) });
    await s.update();
    const fetches = s.github.requests.filter(({ kind }) => kind === "fetch-start");
    assert.equal(fetches.length, 2, "one for the branch and one for the base");
    await s.publish();
    assertUpdated(s);
    const clone = s.home.path(
      ".local/share/redress/clones",
      new URL(s.github.url).host.replace(":", "_"),
      "acme/app/clone.git",
    );
    assert.ok(Number(await s.home.git(["rev-list", "--all", "--count"], { cwd: clone })) < 100);
  });

  for (const way of ["--rebase", "--merge"])
    test(`${way} signs every new commit, and my checkout follows`, async (t) => {
      const s = await behind(t, { home: { tools: ["ssh-keygen"] } });
      const git = await s.link();
      const key = s.home.path("key");
      await s.home.start("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]).done;
      for (const setting of [
        ["gpg.format", "ssh"],
        ["user.signingkey", key],
        ["commit.gpgsign", "true"],
      ])
        await git("config", ...setting);
      const [old, thread] = [s.pull.log().map(({ oid }) => oid), await s.implement("till.txt", 2, "fixed")];
      await s.update(way);
      await s.publish();
      assertUpdated(s);
      assertFixed(s.pull, thread);
      const made = s.pull.log().filter(({ oid }) => !old.includes(oid));
      assert.equal(made.length, way === "--rebase" ? 3 : 2);
      for (const { oid } of made) assert.match(s.repository.git.run("cat-file", "commit", oid), /^gpgsig /m);
      await s.home.json(["update-checkout", s.pull.key]);
      assert.equal(await git("rev-parse", "HEAD"), s.pull.tip);
    });
});
