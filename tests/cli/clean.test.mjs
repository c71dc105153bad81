// Clones stay bounded, and cleaning loses no work.

import assert from "node:assert/strict";
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "../rig/index.mjs";
import { assertFixed, scene, test, topic } from "./scene.mjs";

async function cloned(t) {
  const all = await scene(t);
  const { github, home, set } = all;
  const clones = home.path(".local/share/redress/clones");
  const folder = join(clones, `127.0.0.1_${github.port}`, "acme/app");
  await set("check", "true");
  return {
    ...all,
    has: (part) => existsSync(join(folder, part)),
    clean: (...flags) => home.json(["clean", ...flags]),
    /** Syncs on a later day, with these files of the clone's folder that many days old. */
    async later(days, ...parts) {
      const then = new Date(Date.now() - days * 86_400_000);
      for (const path of [join(clones, ".tidied"), ...parts.map((part) => join(folder, part))]) {
        if (existsSync(path)) utimesSync(path, then, then);
      }
      await home.json(["sync"]);
    },
  };
}

const parts = ({ removed }) => removed.map(({ part }) => part);

topic("cleaning", () => {
  test("it keeps unpublished work, then the clone of an open pull request, then nothing", async (t) => {
    const { pull, home, has, clean, implement, preview, publish } = await cloned(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    await preview();
    const [used] = (await clean("--dry-run")).disk.repos;
    assert.ok(used.repo === "acme/app" && used.clone > 0 && used.check_tree > 0, JSON.stringify(used));
    const first = await clean("--repo", "Acme/App");
    assert.deepEqual(
      [first.removed, first.kept],
      [[], [{ repo: "acme/app", reason: "acme/app#1 has unpublished work." }]],
    );

    await publish();
    assertFixed(pull, thread);
    const second = await clean();
    assert.deepEqual([parts(second), has("tree"), has("clone.git")], [["check_tree"], false, true]);
    assert.match(second.kept[0].reason, /open pull request/);
    await implement("till.txt", 2, "register 2");
    await publish();

    pull.merge();
    await home.json(["sync"]);
    const before = (await clean("--dry-run")).disk.repos[0];
    const third = await clean();
    assert.deepEqual([parts(third), third.disk.repos, has("")], [["clone"], [], false]);
    assert.equal(third.freed, before.clone + before.check_tree);
  });

  test("a removed clone is fetched again", async (t) => {
    const { pull, home, clean, implement, publish } = await cloned(t);
    await implement("cart.txt", 2, "basket 2");
    await publish();
    assert.deepEqual(parts(await clean("--repo", "acme/app")), ["clone"]);
    assert.equal((await home.json(["clean", "--repo", "acme/app"], { code: 1 })).code, "not_found");
    const thread = await implement("till.txt", 2, "register 2");
    await publish();
    assertFixed(pull, thread);
  });

  test("it leaves a running check and an editor's work tree alone", async (t) => {
    const { pull, home, has, clean, set, implement, decide } = await cloned(t);
    await set("check", 'touch "$HOME/began"; until [ -e "$HOME/go" ]; do sleep 0.1; done');
    await set("editor", "true");
    const thread = await implement("cart.txt", 2, "basket 2");
    const run = home.spawn(["run", pull.key, "--dry-run"]);
    await waitFor(() => home.read("began") !== null, "the check to begin");
    assert.match((await clean("--repo", "acme/app")).kept[0].reason, /working in it now/);
    home.write("go", "");
    assert.equal((await run.done).code, 0);

    await decide(thread, "reset");
    await home.json(["fix", pull.key, thread.itemId, "--open"]);
    assert.match((await clean("--repo", "acme/app")).kept[0].reason, /your editor's work tree/);
    assert.ok(has("edit") && has("clone.git"));
  });

  test("by itself it removes an unused work tree, and a clone 30 days after its last pull request", async (t) => {
    const { pull, has, later, implement, publish } = await cloned(t);
    await implement("cart.txt", 2, "basket 2");
    await publish();
    await later(29, "tree/.git");
    assert.ok(has("tree"));
    await later(31, "tree/.git", "clone.git");
    assert.deepEqual([has("tree"), has("clone.git")], [false, true]);
    pull.merge();
    await later(2);
    await later(29, "idle-since");
    assert.ok(has("clone.git"));
    await later(31, "idle-since");
    assert.ok(!has(""));
  });
});
