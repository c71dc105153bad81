// What Redress stores is private, outlives a value that it does not know, and follows a change of folder.

import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { atTerminal, COMMITS, driver, REASON, scene, test, topic } from "./scene.mjs";

const DATA = ".local/share/redress";

async function declined(t) {
  const all = await scene(t);
  const thread = all.pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  await all.decline(thread);
  return { ...all, thread, decision: async () => (await all.item(thread)).decision };
}

/** Changes stored text in place, as another build would have written it. Both texts have one length. */
function rewrite(path, from, to) {
  const bytes = readFileSync(path, "latin1");
  assert.ok(bytes.includes(from));
  writeFileSync(path, bytes.replaceAll(from, to), "latin1");
}

topic("the database", () => {
  test("a value that Redress does not know is no damage, and stops no other pull request", async (t) => {
    const { home, pull, repository, thread, publish } = await declined(t);
    const database = home.path(DATA, "redress.db");
    await home.json(["adjust", pull.key, thread.itemId, "--resolve", "true"]);
    rewrite(database, '"drafts":{"decline"', '"drafts":{"unheard"');

    const other = repository.pull({ commits: COMMITS, branch: "other" });
    const waiting = other.thread({ path: "till.txt", line: 1, body: "Spell it out." });
    assert.match((await home.json(["sync"], { code: 1 })).error, /acme\/app#1 holds a value/);
    assert.ok(await driver(home, other).item(waiting));
    const { code, stderr } = await home.run(["decide", pull.key, thread.itemId, "defer"]);
    assert.equal(code, 1);
    assert.match(stderr, /does not know.*Update Redress/s);
    assert.deepEqual(
      readdirSync(home.path(DATA)).filter((name) => name.includes("damaged")),
      [],
    );

    rewrite(database, '"drafts":{"unheard"', '"drafts":{"decline"');
    await publish();
    assert.ok(thread.replies[0].includes(REASON) && thread.isResolved);
  });

  test("a cached pull request that cannot be decoded is fetched again", async (t) => {
    const { home, list } = await declined(t);
    await home.json(["sync"]);
    rewrite(home.path(DATA, "redress.db"), '"state":"open"', '"state":"ajar"');
    assert.doesNotMatch((await home.run(["sync"])).stderr, /damaged/);
    assert.equal((await list("--all")).feedback[0].title, "Name this better.");
    assert.ok((await list("--all")).head_commit);
  });

  test("it and its folder are closed to other users, also where they were open", async (t) => {
    const { home, sync } = await declined(t);
    const paths = [home.path(DATA), home.path(DATA, "redress.db")];
    const modes = () => paths.map((path) => statSync(path).mode & 0o777);
    assert.deepEqual(modes(), [0o700, 0o600]);
    chmodSync(paths[0], 0o755);
    chmodSync(paths[1], 0o644);
    await sync();
    assert.deepEqual(modes(), [0o700, 0o600]);
  });
});

topic("a change of the analysis folder", () => {
  const setRoot = (home, name) => home.json(["config", "set", "analysis_root", home.path(name)]);

  test("offers to move the decisions, and moves nothing of other tools", async (t) => {
    const { home, pull, thread, decision } = await declined(t);
    const before = home.analysis(pull, thread.itemId);
    home.write(".sdlc/acme/app/notes.md", "Another tool's.");
    assert.equal((await setRoot(home, "new")).left_behind.decisions, 1);
    assert.match((await home.run(["doctor"])).stdout, /earlier analysis folder.*1 decision/);
    assert.equal((await home.json(["config", "move-analyses"])).moved, 1);
    assert.equal(await decision(), "decline");
    assert.equal(readFileSync(before.path.replace(".sdlc", "new"), "utf8"), before.text);
    assert.deepEqual(
      [existsSync(before.path), home.read(".sdlc/acme/app/notes.md")],
      [false, "Another tool's."],
    );

    const { stdout } = await atTerminal(home, ["config", "unset", "analysis_root"], "y\n");
    assert.match(stdout, /Move them there\?.*Moved 1 file/s);
    assert.equal(readFileSync(before.path, "utf8"), before.text);
  });

  test("is noticed after an edit by hand, and never overwrites another decision", async (t) => {
    const { home, pull, thread, decide, decision } = await declined(t);
    const before = home.analysis(pull, thread.itemId);
    home.write(".config/redress/config.toml", 'analysis_root = "~/new"\n');
    await decide(thread, "defer");
    const { code, stderr } = await home.run(["config", "move-analyses"]);
    assert.equal(code, 1);
    assert.match(stderr, /1 file stayed/);
    await home.json(["config", "move-analyses", "--leave"]);
    assert.doesNotMatch((await home.run(["doctor"])).stdout, /earlier analysis folder/);
    assert.deepEqual([await decision(), readFileSync(before.path, "utf8")], ["defer", before.text]);
  });

  test("to a link to the same folder moves and deletes nothing", async (t) => {
    const { home, decision } = await declined(t);
    symlinkSync(home.path(".sdlc"), home.path("link"));
    assert.equal((await setRoot(home, "link")).left_behind, undefined);
    assert.equal((await home.json(["config", "move-analyses"])).moved, 0);
    assert.equal(await decision(), "decline");
  });
});
