// A clone that a crash or a full disk has damaged is fetched again, and no work goes with it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inClone } from "./hook-scene.mjs";
import { assertFixed, lines, scene, test, topic } from "./scene.mjs";

/** Rewrites each file below `folder` whose path matches. */
function spoil(folder, pattern, change) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const paths = entries.map((it) => join(it.parentPath, it.name)).filter((path) => pattern.test(path));
  assert.notEqual(paths.length, 0);
  for (const path of paths) {
    const bytes = change(readFileSync(path));
    rmSync(path);
    if (bytes !== null) writeFileSync(path, bytes);
  }
}

const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
const DAMAGES = {
  "emptied objects": (bare) => spoil(join(bare, "objects"), /./, () => ""),
  "removed objects": (bare) => spoil(join(bare, "objects"), /./, () => null),
  "a cut pack": (bare) => spoil(join(bare, "objects"), /\.pack$/, half),
  "cut objects": (bare) => spoil(join(bare, "objects"), /\/\w{38}$/, half),
  "a garbled pack": (bare) => spoil(join(bare, "objects"), /\.pack$/, (it) => it.fill(7, 12, it.length - 20)),
  "emptied refs": (bare) => spoil(join(bare, "refs"), /./, () => ""),
  "an empty HEAD": (bare) => writeFileSync(join(bare, "HEAD"), ""),
  "garbled settings": (bare) => writeFileSync(join(bare, "config"), "[\0\0"),
};

topic("a damaged clone", () => {
  for (const [name, damage] of Object.entries(DAMAGES)) {
    test(`with ${name}, a round and an editor's edits are published whole`, async (t) => {
      const all = await scene(t);
      const { pull, home, set, implement, preview, publish } = all;
      await set("check", "git diff origin/main...HEAD");
      const first = await implement("cart.txt", 2, "basket 2");
      const second = pull.thread({ path: "cart.txt", line: 8, body: "Spell it out." });
      await preview();
      const { path } = await home.json(["fix", pull.key, second.itemId, "--open"]);
      const both = lines("cart", { 2: "basket 2", 8: "eight" });
      writeFileSync(join(path, "cart.txt"), both);
      const theirs = lines("till", { 5: "theirs" });
      pull.push({ message: "Change the till", files: { "till.txt": theirs } });

      damage(inClone(all, "clone.git"));
      await home.json(["sync"]);
      await home.json(["fix", pull.key, second.itemId, "--take"]);
      await publish();
      for (const thread of [first, second]) assertFixed(pull, thread);
      assert.deepEqual([pull.text("cart.txt"), pull.text("till.txt")], [both, theirs]);
      await home.git(["fsck"], { cwd: inClone(all, "clone.git") });
    });
  }

  test("git works again in an editor's work tree", async (t) => {
    const all = await scene(t);
    const { pull, home, implement, preview } = all;
    const thread = pull.thread({ path: "cart.txt", line: 8, body: "Spell it out." });
    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    writeFileSync(join(path, "cart.txt"), lines("cart", { 8: "eight" }));
    DAMAGES["a cut pack"](inClone(all, "clone.git"));
    await implement("till.txt", 2, "register 2");
    await preview();
    assert.equal(await home.git(["status", "--short"], { cwd: path }), " M cart.txt");
  });

  test("a run that was cut off before its push goes on after the damage", async (t) => {
    const all = await scene(t);
    const { github, pull, home, implement } = all;
    const thread = await implement("cart.txt", 2, "basket 2");
    const child = home.spawn(["run", pull.key, "--yes"]);
    github.fault({ on: "push-start", kind: "refused", before: () => child.kill() });
    await child.done;
    DAMAGES["emptied objects"](inClone(all, "clone.git"));
    const { resumed } = await home.json(["run", pull.key, "--yes"]);
    assert.match(resumed.problems[0].cause, /Redress's clone/);
    assertFixed(pull, thread);
  });

  test("updating my checkout still knows the commits that a rewrite replaced", async (t) => {
    const all = await scene(t);
    const { pull, home, link, set, implement, publish } = all;
    const git = await link();
    await git("update-ref", "-d", `refs/remotes/origin/${pull.branch}`);
    await set("commit_style", "squash");
    await implement("cart.txt", 2, "basket 2");
    await publish();
    DAMAGES["emptied objects"](inClone(all, "clone.git"));
    await home.json(["analyze", pull.key]);
    await home.json(["update-checkout", pull.key]);
    assert.equal(await git("rev-parse", "HEAD"), pull.tip);
  });

  test("cleaning removes it, although its pull request is open and has a round", async (t) => {
    const all = await scene(t);
    const { pull, home, implement, preview, publish } = all;
    const thread = await implement("cart.txt", 2, "basket 2");
    await preview();
    DAMAGES["a cut pack"](inClone(all, "clone.git"));
    const { removed, kept } = await home.json(["clean"]);
    assert.deepEqual(
      [removed.map(({ part }) => part), kept, existsSync(inClone(all))],
      [["clone"], [], false],
    );
    await publish();
    assertFixed(pull, thread);
  });

  test("cleaning empties it, and keeps an editor's work tree", async (t) => {
    const all = await scene(t);
    const { pull, home, publish } = all;
    const thread = pull.thread({ path: "cart.txt", line: 8, body: "Spell it out." });
    const { path } = await home.json(["fix", pull.key, thread.itemId, "--open"]);
    writeFileSync(join(path, "cart.txt"), lines("cart", { 8: "eight" }));
    DAMAGES["a cut pack"](inClone(all, "clone.git"));
    await home.json(["clean"]);
    assert.deepEqual(readdirSync(inClone(all, "clone.git/objects/pack")), []);
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 8: "eight" }));
  });
});
