// What the person's own clone lends, and "Update my checkout".

import assert from "node:assert/strict";
import { findProgram } from "../rig/programs.mjs";
import { assertFixed, lines, scene, test, topic } from "./scene.mjs";

const FIXED = lines("cart", { 2: "basket 2" });
const script = (line) => [`#!/bin/sh\n${line}\n`, { mode: 0o755 }];

topic("a linked clone", () => {
  test("lends its identity and hooks, and is not changed by a run", async (t) => {
    const { pull, home, implement, link, publish } = await scene(t);
    const git = await link();
    await git("config", "user.email", "work@example.com");
    await git("config", "core.hooksPath", ".husky/_");
    home.write("app/.husky/_/pre-commit", ...script("sed -i s/basket/BASKET/ cart.txt && git add cart.txt"));
    const refs = await git("for-each-ref");
    const thread = await implement("cart.txt", 2, "basket 2");
    const { round } = await publish();
    assert.match(JSON.stringify(round.commits[0].diff), /BASKET 2/);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "BASKET 2" }));
    assert.match(
      pull.repository.git.run("log", "-1", "--format=%ae", assertFixed(pull, thread).oid),
      /^work@/,
    );
    assert.deepEqual([await git("for-each-ref"), home.read("app/cart.txt")], [refs, lines("cart")]);
  });

  test("hooks that are configured and absent are named", async (t) => {
    const { implement, link, preview } = await scene(t);
    await (await link())("config", "core.hooksPath", ".husky/_");
    await implement("cart.txt", 2, "basket 2");
    assert.match((await preview()).warnings.join(), /\.husky/);
  });

  test("signs with its GPG key", async (t) => {
    const { pull, home, implement, link, publish } = await scene(t, { home: { tools: ["gpg"] } });
    const git = await link();
    const key = ["--batch", "--passphrase", "", "--quick-generate-key", "me@example.com", "ed25519"];
    try {
      assert.equal((await home.start(findProgram("gpg"), key).done).code, 0);
      await git("config", "commit.gpgsign", "true");
      await git("config", "user.signingkey", "me@example.com");
      const thread = await implement("cart.txt", 2, "basket 2");
      await publish();
      await git("fetch", "--quiet");
      await git("verify-commit", assertFixed(pull, thread).oid);
    } finally {
      await home.start(findProgram("gpgconf"), ["--kill", "all"]).done;
    }
  });

  test("a folder that is no clone of the repository is refused", async (t) => {
    const { home } = await scene(t);
    await home.git(["init", "--quiet", "other"]);
    const args = ["--repo", "acme/app", "clone"];
    assert.notEqual((await home.run(["config", "set", ...args, home.path("other")])).code, 0);
    assert.equal((await home.json(["config", "get", ...args])).value, null);
  });

  test("unpushed commits are warned of, and update-checkout keeps them", async (t) => {
    const { pull, home, implement, link, publish } = await scene(t);
    const git = await link();
    home.write("app/mine.txt", "mine\n");
    await git("add", "mine.txt");
    await git("commit", "--quiet", "--message", "Add mine");
    await implement("cart.txt", 2, "basket 2");
    assert.match((await publish()).round.warnings.join(), /1 unpushed commit/);
    assert.equal(pull.text("mine.txt"), null);
    await home.json(["update-checkout", pull.key]);
    assert.equal(await git("log", "-1", "--format=%s %P"), `Add mine ${pull.tip}`);
    assert.equal(home.read("app/cart.txt"), FIXED);
  });

  test("update-checkout touches uncommitted work only with --stash, and restores it", async (t) => {
    const { pull, home, implement, link, set, publish } = await scene(t);
    const git = await link();
    await set("commit_style", "squash");
    await implement("cart.txt", 2, "basket 2");
    await publish();
    const edited = lines("till", { 1: "half typed" });
    home.write("app/till.txt", edited);
    assert.match((await home.json(["update-checkout", pull.key], { code: 1 })).error, /--stash/);
    assert.equal(home.read("app/cart.txt"), lines("cart"));
    await home.json(["update-checkout", "--stash"], { cwd: home.path("app") });
    assert.equal(await git("rev-parse", "HEAD"), pull.tip);
    assert.deepEqual([home.read("app/cart.txt"), home.read("app/till.txt")], [FIXED, edited]);
  });
});
