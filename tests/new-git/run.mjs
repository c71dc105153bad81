// Hooks that are defined in git's settings. It needs git 2.54 or newer on PATH, so only `make test-new-git` runs it.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, lines, scene, test, topic } from "../cli/scene.mjs";

async function withSettings(t) {
  const all = await scene(t);
  const version = await all.home.git(["version"]);
  const [major, minor] = version.match(/\d+/g).map(Number);
  assert.ok(major > 2 || minor >= 54, `This needs git 2.54 or newer, and found ${version}.`);
  const define = async (
    event,
    command,
    git = (...args) => all.home.git(args.toSpliced(1, 0, "--global")),
  ) => {
    await git("config", `hook.My ${event}.event`, event);
    await git("config", `hook.My ${event}.command`, command);
  };
  return { ...all, define };
}

topic("hooks in git's settings", () => {
  test("a pre-push hook gets its arguments and input, and can stop the push", async (t) => {
    const { github, repository, pull, home, define, implement, publish } = await withSettings(t);
    await define("pre-push", 'f() { { echo "$*"; cat; } > ~/seen; test -e ~/go; }; f');
    const thread = await implement("cart.txt", 2, "basket 2");
    const head = pull.tip;
    assert.match((await publish(1)).error, /pre-push hook stopped the push/);
    assertNothingSent(github);
    home.write("go", "");
    await publish();
    assertFixed(pull, thread);
    const ref = `refs/heads/${pull.branch}`;
    assert.equal(home.read("seen"), `origin ${repository.url}.git\n${ref} ${pull.tip} ${ref} ${head}\n`);
  });

  test("a linked clone's pre-commit hook runs, unless it is switched off", async (t) => {
    const { pull, define, link, implement, preview, publish } = await withSettings(t);
    const git = await link();
    await define("pre-commit", "false", git);
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await preview(1)).left_out[0].held.reason, "hook_failed");
    await git("config", "hook.My pre-commit.enabled", "false");
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
  });

  test("none runs while Redress fetches, checks out or updates my checkout", async (t) => {
    const { pull, home, define, link, set, implement, publish } = await withSettings(t);
    const git = await link();
    await set("check", "true");
    await define("reference-transaction", "env >> ~/seen; :");
    await define("post-index-change", "env >> ~/seen; :");
    await define("post-checkout", "env >> ~/seen; :", git);
    await implement("cart.txt", 2, "basket 2");
    await publish();
    await home.json(["update-checkout", pull.key]);
    assert.equal(home.read("seen"), null);
    await git("branch", "other");
    assert.notEqual(home.read("seen"), null);
  });
});
