// Hooks as people really have them, and what else surrounds a fix's commit.

import assert from "node:assert/strict";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lines, scene, subjects, test, topic } from "./scene.mjs";

async function withHooks(t) {
  const all = await scene(t);
  await all.home.git(["config", "--global", "core.hooksPath", all.home.path("hooks")]);
  mkdirSync(all.home.path("hooks"));
  const hook = (name, script) => {
    writeFileSync(all.home.path("hooks", name), `#!/bin/sh\n${script}\n`);
    chmodSync(all.home.path("hooks", name), 0o755);
  };
  return { ...all, hook };
}

topic("hooks", () => {
  test("one that reformats and fails gets a second try with its changes", async (t) => {
    const { pull, hook, implement, publish } = await withHooks(t);
    hook("pre-commit", "grep -q untidy cart.txt || exit 0; sed -i s/untidy/tidy/ cart.txt; exit 1");
    await implement("cart.txt", 2, "untidy");
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "tidy" }));
  });

  test("one that is added after a preview runs, and sees the branch's name", async (t) => {
    const { pull, hook, implement, preview, publish } = await withHooks(t);
    await implement("cart.txt", 2, "two");
    await preview();
    hook("commit-msg", 'printf "\\nRefs: %s\\n" "$(git symbolic-ref --short HEAD)" >> "$1"');
    await publish();
    assert.ok(pull.log().at(-1).message.includes(`Refs: ${pull.branch}`));
  });

  test("an ordinary commit takes the subject that one insists on", async (t) => {
    const { pull, home, hook, implement, set, preview, publish } = await withHooks(t);
    await set("commit_style", "commit");
    const thread = await implement("cart.txt", 2, "two");
    assert.match((await preview()).commits[0].message, /^Apply a suggestion to cart.txt\n/);
    hook("commit-msg", 'grep -q "^fix: " "$1"');
    assert.equal((await publish(1)).round.left_out[0].held.reason, "hook_failed");
    await home.json(["adjust", pull.key, thread.itemId, "--subject", "fix: spell out two"]);
    await publish();
    assert.equal(subjects(pull).at(-1), "fix: spell out two");
  });

  test("an editor's swap and backup files are no part of a fix", async (t) => {
    const { pull, home, preview } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Spell it out." });
    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    for (const name of ["cart.txt", ".cart.txt.swp", "cart.txt~"]) {
      writeFileSync(join(path, name), lines("cart", { 2: "two" }));
    }
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    const files = (await preview()).commits.flatMap(({ diff }) => diff.map((file) => file.path));
    assert.deepEqual(files, ["cart.txt"]);
  });
});
