// Uncommitted work that `update-checkout` cannot bring back stays in view until it is dealt with.

import assert from "node:assert/strict";
import { lines, scene, test, topic } from "./scene.mjs";

async function stranded(t) {
  const all = await scene(t);
  const { pull, home, link, implement, publish } = all;
  const git = await link();
  await implement("cart.txt", 2, "basket 2");
  await publish();
  home.write("app/cart.txt", lines("cart", { 2: "mine" }));
  const update = await home.json(["update-checkout", pull.key, "--stash"], { code: 1 });
  return { ...all, git, update };
}

topic("a stash that conflicts", () => {
  test("it is no success, and is named until it is restored", async (t) => {
    const { pull, home, git, update } = await stranded(t);
    assert.equal(update.status, "partial");
    assert.match(update.error, /uncommitted changes .* are still in the stash/);
    assert.equal(await git("rev-parse", "HEAD"), pull.tip);
    await home.json(["update-checkout", pull.key], { code: 1 });
    assert.match((await home.run(["list"])).stderr, /still in the stash.*\n.*--restore/);
    assert.equal((await home.json(["sync"])).stashed[0].branch, pull.branch);

    const { message } = await home.json(["update-checkout", pull.key, "--restore"]);
    assert.match(message, /conflict markers to settle in cart.txt/);
    assert.match(home.read("app/cart.txt"), /basket 2\n=======\nmine\n/);
    assert.equal(await git("show", "stash:cart.txt"), lines("cart", { 2: "mine" }).trimEnd());
    assert.equal((await home.run(["list"])).stderr, "");
  });

  test("restoring never overwrites newer edits, and dropping it with git settles it too", async (t) => {
    const { pull, home, git } = await stranded(t);
    home.write("app/cart.txt", "newer\n");
    await home.json(["update-checkout", pull.key, "--restore"], { code: 1 });
    assert.equal(home.read("app/cart.txt"), "newer\n");
    assert.equal((await home.json(["list"])).stashed.length, 1);
    await git("stash", "drop");
    assert.equal((await home.json(["list"])).stashed, undefined);
  });
});
