// Fixes from the person's own clone, and bringing that clone up to date afterwards.

import assert from "node:assert/strict";
import { readdirSync, rmSync, statSync } from "node:fs";
import { assertFixed, atTerminal, COMMITS, lines, scene, test, topic } from "./scene.mjs";

async function withClone(t, options) {
  const found = await scene(t, options);
  const { pull, home } = found;
  const [cart, till] = ["cart", "till"].map((name) =>
    pull.thread({ path: `${name}.txt`, line: 2, body: `Is ${name} the word?` }),
  );
  return {
    ...found,
    cart,
    till,
    git: await found.link(),
    edit: (name, replaced) => home.write(`app/${name}.txt`, lines(name, replaced)),
    take: (thread, code) => home.json(["fix", pull.key, thread.itemId, "--from-checkout"], { code }),
    update: () => home.json(["update-checkout", pull.key]),
  };
}

/** Every file of the clone, git's own too, with the time at which it was written. */
const snapshot = (home) =>
  readdirSync(home.path("app"), { recursive: true }).map((name) => [
    name,
    statSync(home.path("app", name)).mtimeMs,
  ]);

topic("a fix from my checkout", () => {
  test("takes every kind of change and writes nothing, and the update leaves only later edits", async (t) => {
    const files = { "gone.txt": "gone\n", "old.txt": lines("old"), ".gitignore": "*.log\n" };
    const { pull, home, git, cart, till, edit, take, update, publish } = await withClone(t, {
      commits: [...COMMITS, { message: "Add more", files }],
    });
    const picture = Buffer.from([0, 1, 2, 255]);
    edit("cart", { 2: "committed" });
    await git("commit", "--quiet", "--all", "--message", "wip");
    edit("cart", { 2: "reworked", 5: "staged" });
    await git("add", "cart.txt");
    edit("cart", { 2: "reworked", 5: "staged", 8: "unstaged" });
    await git("mv", "old.txt", "new.txt");
    rmSync(home.path("app/gone.txt"));
    home.write("app/art/logo.bin", picture);
    home.write("app/run.sh", "true\n", { mode: 0o755 });
    home.write("app/debug.log", "ignored\n");
    home.write("app/.env", "KEY=do-not-tell\n");
    assert.match((await take(cart, 1)).error, /^\.env may hold secrets.*Have git ignore it/);
    rmSync(home.path("app/.env"));
    const before = snapshot(home);
    const taken = (await take(cart)).fix.diff.map(({ path }) => path);
    assert.deepEqual(taken, ["art/logo.bin", "cart.txt", "gone.txt", "new.txt", "old.txt", "run.sh"]);
    assert.match((await take(till, 1)).error, /taken already, for “Is cart the word\?”/);
    assert.deepEqual(snapshot(home), before);

    edit("till", { 2: "register" });
    assert.deepEqual(
      (await take(till)).fix.diff.map(({ path }) => path),
      ["till.txt"],
    );
    edit("till", { 2: "register", 3: "half typed" });
    await publish();
    assertFixed(pull, cart);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "reworked", 5: "staged", 8: "unstaged" }));
    assert.deepEqual([pull.file("art/logo.bin").content, pull.file("run.sh").mode], [picture, "100755"]);

    await update();
    assert.equal(await git("rev-parse", "HEAD"), pull.tip);
    assert.equal(await git("status", "--porcelain"), " M till.txt");
    assert.equal(home.read("app/till.txt"), lines("till", { 2: "register", 3: "half typed" }));
  });

  test("a correction goes to all that share the fix, and keeps its line", async (t) => {
    const { pull, home, cart, edit, take, preview, publish } = await withClone(t);
    const other = pull.thread({ path: "cart.txt", line: 2, body: "British?", author: "reviewer-b" });
    edit("cart", { 2: "baskte" });
    await home.json([
      "fix",
      pull.key,
      cart.itemId,
      other.itemId,
      "--from-checkout",
      "--summary",
      "Say basket",
    ]);
    edit("cart", { 2: "basket" });
    await take(other);
    assert.doesNotMatch((await preview()).warnings.join(), /no longer what your checkout holds/);
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket" }));
    assert.equal(assertFixed(pull, cart).oid, assertFixed(pull, other).oid);
    assert.match(cart.replies[0], /: Say basket\./);
  });

  for (const isCommitted of [false, true])
    test(`what I removed after taking it stays removed, ${isCommitted ? "in commits" : "uncommitted"}`, async (t) => {
      const { pull, home, git, cart, edit, take, sync, preview, update, publish } = await withClone(t);
      const save = async () => {
        if (!isCommitted) return;
        await git("add", "--all");
        await git("commit", "--quiet", "--message", "wip");
      };
      edit("cart", { 2: "basket", 8: "cart 8\nDEBUG" });
      home.write("app/notes.txt", "stray\n");
      await save();
      await take(cart);
      edit("cart", { 2: "basket" });
      rmSync(home.path("app/notes.txt"));
      await save();
      pull.push([{ message: "Count", files: { "cart.txt": lines("cart", { 5: "theirs" }) } }]);
      await sync();
      assert.match(
        (await preview()).warnings.join(),
        /“Is cart the word\?” is no longer what your checkout holds/,
      );
      await publish();
      assert.match((await update()).message, /cart\.txt and notes\.txt that you had taken back/);
      assert.equal(await git("rev-parse", "HEAD"), pull.tip);
      assert.equal(await git("status", "--porcelain"), " M cart.txt\n D notes.txt");
      assert.equal(home.read("app/cart.txt"), lines("cart", { 2: "basket", 5: "theirs" }));
    });

  test("keeps a colleague's push, and an amended commit is not doubled", async (t) => {
    const { pull, home, git, till, edit, take, sync, update, publish } = await withClone(t);
    await home.json(["show", pull.key, till.itemId]);
    edit("till", { 2: "register" });
    await git("commit", "--quiet", "--all", "--amend", "--no-edit");
    pull.push([{ message: "Count", files: { "till.txt": lines("till", { 3: "theirs" }) } }]);
    await sync();
    await take(till);
    await publish();
    assert.equal(pull.text("till.txt"), lines("till", { 2: "register", 3: "theirs" }));
    await update();
    assert.deepEqual([await git("rev-parse", "HEAD"), await git("status", "--porcelain")], [pull.tip, ""]);
  });

  test("on another branch takes only the pull request's commits, and replays the later ones", async (t) => {
    const { pull, home, git, cart, edit, take, update, publish } = await withClone(t);
    await git("switch", "--quiet", "--create", "other");
    edit("till", { 9: "other work" });
    assert.match((await take(cart, 1)).error, /is not checked out there/);
    const commit = async (replaced, message) => {
      await git("switch", "--quiet", pull.branch);
      edit("cart", replaced);
      await git("commit", "--quiet", "--message", message, "cart.txt");
      await git("switch", "--quiet", "other");
    };
    await commit({ 2: "bag" }, "Try bag");
    await commit({ 2: "basket" }, "Say basket");
    await take(cart);
    await commit({ 2: "basket", 9: "later" }, "Later");
    await publish();
    assert.deepEqual(
      [pull.text("cart.txt"), pull.text("till.txt")],
      [lines("cart", { 2: "basket" }), lines("till")],
    );
    await update();
    assert.equal(await git("log", "-1", "--format=%s %P", pull.branch), `Later ${pull.tip}`);
    assert.equal(home.read("app/till.txt"), lines("till", { 9: "other work" }));
  });

  test("has the line endings that git would store, and a file that is too large is named", async (t) => {
    const { home, git, cart, take } = await withClone(t);
    await git("config", "core.autocrlf", "true");
    home.write("app/cart.txt", lines("cart", { 2: "basket" }).replaceAll("\n", "\r\n"));
    const [file] = (await take(cart)).fix.diff;
    assert.deepEqual([file.added, file.removed], [1, 1]);
    home.write("app/dump.sql", Buffer.alloc(5 << 20, "a"));
    assert.match((await take(cart, 1)).error, /dump\.sql is larger than 4 MB/);
  });

  test("inside a clone that is not linked, offers to link it", async (t) => {
    const { pull, home, sync } = await scene(t);
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "Is cart the word?" });
    await sync();
    const args = ["fix", pull.key, thread.itemId, "--from-checkout"];
    const linked = async () => (await home.json(["config", "get", "--repo", "acme/app", "clone"])).value;
    assert.match((await home.json(args, { code: 1 })).error, /No clone of acme\/app is linked/);
    const cwd = await home.clone(pull.headRepository, { branch: pull.branch });
    home.write("app/cart.txt", lines("cart", { 2: "basket" }));
    const { stdout, stderr } = await home.run(args, { cwd });
    assert.match(stdout + stderr, /\+basket.*To link this clone/s);
    assert.equal(await linked(), null);
    await atTerminal(home, args, "y\n", cwd);
    assert.equal(await linked(), cwd);

    await home.json(["config", "unset", "--repo", "acme/app", "clone"]);
    const dry = await atTerminal(home, ["run", pull.key, "--dry-run"], "y\n", cwd);
    assert.deepEqual([dry.code, await linked()], [0, null]);
    await atTerminal(home, ["run", pull.key], "y\nn\n", cwd);
    assert.deepEqual([await linked(), thread.replies], [cwd, []]);
    await home.json(["config", "unset", "--repo", "acme/app", "clone"]);
    await atTerminal(home, ["run", pull.key, "--yes"], "y\n", cwd);
    assert.deepEqual([await linked(), thread.replies.length], [null, 1]);
  });
});
