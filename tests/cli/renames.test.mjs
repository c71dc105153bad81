// A repository that is renamed or transferred is listed once, and all that was kept under its name follows it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { waitFor } from "../rig/index.mjs";
import {
  assertFixed,
  assertNothingSent,
  COMMITS,
  driver,
  lines,
  REASON,
  scene,
  suggestion,
  test,
  topic,
} from "./scene.mjs";

const DATA = ".local/share/redress";
const CONFIG = ".config/redress/config.toml";
const OLD = "acme/app#1";

const names = ({ pulls }) => pulls.map(({ name }) => name).sort();
const listed = async (home) => names(await home.json(["list"]));
const setting = async (home, repo, key) => (await home.json(["config", "get", "--repo", repo, key])).value;
const ask = (pull, line = 5) => pull.thread({ path: "cart.txt", line, body: `Why is line ${line} needed?` });
const openTree = async (home, pull, thread) =>
  (await home.json(["fix", pull.key, thread.itemId, "--open"])).path;

topic("a renamed repository", () => {
  for (const name of ["acme/shop", "other/app"])
    test(`is listed once as ${name}, and publishes what was decided`, async (t) => {
      const { pull, repository, home, implement, decline, publish, keys } = await scene(t);
      const [fixed, declined] = [await implement("cart.txt", 2, "basket 2"), ask(pull)];
      await decline(declined);
      repository.rename(name);
      assert.deepEqual(names(await home.json(["sync", "--quick"])), [`${name}#1`]);
      assert.deepEqual([keys(fixed).repo, keys(fixed).decision], [name, "implement"]);
      assert.ok(!existsSync(home.path(".sdlc/acme/app")));
      await publish();
      assertFixed(pull, fixed);
      assert.ok(declined.replies[0].startsWith(REASON));
      const { repos } = (await home.json(["clean", "--dry-run"])).disk;
      assert.deepEqual(
        repos.map(({ repo }) => repo),
        [name],
      );
    });

  for (const typed of [OLD, "acme/shop#1"])
    test(`publishes as ${typed} with no sync in between`, async (t) => {
      const { pull, repository, home, implement } = await scene(t);
      const thread = await implement("cart.txt", 2, "basket 2");
      repository.rename("acme/shop");
      await home.json(["run", typed, "--yes"]);
      assertFixed(pull, thread);
      assert.deepEqual(await listed(home), ["acme/shop#1"]);
    });

  test("answers to each of its old names, offline too", async (t) => {
    const { github, pull, repository, home, set, keys } = await scene(t);
    const [thread, url] = [ask(pull), pull.url];
    await home.json(["sync"]);
    await set("check", "true");
    for (const name of ["acme/shop", "other/store"]) {
      repository.rename(name);
      await home.json(["sync"]);
    }
    await github.offline();
    await home.json(["decide", url, thread.itemId, "defer"]);
    assert.equal(keys(thread).decision, "defer");
    assert.deepEqual(names(await home.json(["list", "Acme/Shop#1"])), ["other/store#1"]);
    assert.equal(await setting(home, "acme/app", "check"), "true");
  });

  test("keeps its settings with their comments, its private rules and its consents", async (t) => {
    const { repository, home, set, implement, publish } = await scene(t, { author: "colleague" });
    const rule = '[[repos."Acme/App".suppressions]]\npattern = "magic"\nreason = "On purpose."\n';
    const check = `check = "touch ${home.path("ran")}" # Quick.`;
    home.write(CONFIG, `# The shop.\n[repos."Acme/App"]\n${check}\n\n${rule}`);
    await implement("cart.txt", 2, "basket 2");
    await set("trust_code", "true");
    const before = home.read(CONFIG);
    repository.rename("acme/shop");
    await home.json(["sync"]);
    assert.equal(home.read(CONFIG), before.replaceAll("Acme/App", "acme/shop"));
    await publish();
    assert.equal(home.read("ran"), "");
  });

  for (const exclusion of ["excluded_repos: [acme/app]", "excluded_owners: [acme]"])
    test(`stays under ${exclusion}, even when the data folder is lost`, async (t) => {
      const { github, pull, repository, home, decline, publish } = await scene(t);
      home.write(".sdlc/config.yaml", `${exclusion}\n`);
      await decline(ask(pull));
      repository.rename("other/shop");
      await home.json(["sync"]);
      rmSync(home.path(DATA), { recursive: true });
      assert.match((await publish()).round.gate, /acme/);
      assertNothingSent(github);
    });

  for (const hasId of [true, false])
    test(`takes its settings to a later pull request, ${hasId ? "with" : "without"} its id in the cache`, async (t) => {
      const { pull, repository, home, set, sync } = await scene(t);
      const { id } = repository;
      // Earlier releases stored no ids of repositories.
      if (!hasId) repository.id = "";
      pull.close();
      await sync();
      await set("reply", "false");
      repository.id = id;
      repository.rename("acme/shop");
      repository.pull();
      await home.json(["sync"]);
      assert.match(home.read(CONFIG), /^\[repos\."acme\/shop"]\nreply = false\n$/m);
    });

  test("is found by its analysis files when nothing else is left", async (t) => {
    const { pull, repository, home, decline, keys } = await scene(t);
    const thread = ask(pull);
    await decline(thread);
    rmSync(home.path(DATA), { recursive: true });
    repository.rename("acme/shop");
    assert.deepEqual(names(await home.json(["sync"])), ["acme/shop#1"]);
    assert.equal(keys(thread).decision, "decline");
  });

  test("keeps an open work tree, and what the editor saves at its old path", async (t) => {
    const { pull, repository, home, publish } = await scene(t);
    const thread = ask(pull);
    const tree = await openTree(home, pull, thread);
    writeFileSync(join(tree, "cart.txt"), lines("cart", { 5: "before" }));
    repository.rename("acme/shop");
    await home.json(["sync"]);
    writeFileSync(join(tree, "till.txt"), lines("till", { 5: "after" }));
    const cwd = await openTree(home, pull, thread);
    assert.match(cwd, /acme\/shop/);
    assert.equal(await home.git(["diff", "--name-only"], { cwd }), "cart.txt\ntill.txt");
    await home.json(["fix", pull.key, thread.itemId, "--take"]);
    await publish();
    assert.match(pull.text("cart.txt") + pull.text("till.txt"), /before.*after/s);
  });

  test("finishes a run that was interrupted, once", async (t) => {
    const { github, pull, repository, home, implement } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2");
    const child = home.spawn(["run", OLD, "--yes"]);
    github.fault({ on: "push", kind: "refused", before: () => child.kill() });
    await child.done;
    repository.rename("acme/shop");
    await home.json(["run", OLD, "--yes"]);
    assertFixed(pull, thread);
    const { runs } = await home.json(["history"]);
    assert.deepEqual(
      runs.map(({ pull, status }) => [pull.endsWith("acme/shop#1"), status]),
      [[true, "done"]],
    );
  });

  for (const fork of [undefined, "me/app"])
    test(`is still the remote of a clone that has the ${fork ? "fork's " : ""}old URL`, async (t) => {
      const { pull, home, implement, link, publish, set } = await scene(t, { fork });
      const thread = await implement("cart.txt", 2, "basket 2");
      await link();
      pull.headRepository.rename("other/shop");
      await home.json(["sync"]);
      await set("clone", "");
      await set("clone", home.path("app"));
      await home.json(["run", "--yes", "--fold"], { cwd: home.path("app") });
      assertFixed(pull, thread);
      await home.json(["update-checkout", pull.key]);
      assert.equal(await home.git(["rev-parse", "HEAD"], { cwd: home.path("app") }), pull.tip);
      assert.deepEqual((await publish()).round.entries, []);
    });

  test("takes a local branch along, with its settings", async (t) => {
    const { pull, repository, home } = await scene(t);
    const cwd = await home.clone(repository, { branch: pull.branch });
    await home.json(["sync"]);
    await home.json(["sync", "@"], { cwd });
    repository.rename("acme/shop");
    await home.json(["sync"]);
    await home.git(["switch", "--quiet", "--create", "next"], { cwd });
    await home.json(["sync", "@"], { cwd });
    assert.deepEqual(await listed(home), ["acme/shop#1", "acme/shop@next", `acme/shop@${pull.branch}`]);
  });

  for (const step of ["analysis files", "clone"])
    test(`is moved to the end by the next command, after a stop at the ${step}`, async (t) => {
      const { github, pull, repository, home, implement, preview, publish, set } = await scene(t);
      const thread = await implement("cart.txt", 2, "basket 2");
      await set("check", "true");
      await preview();
      const folder = step === "clone" ? `${DATA}/clones/127.0.0.1_${github.port}` : ".sdlc";
      home.write(`${folder}/other`, "A file is in the way.");
      repository.rename("other/app");
      const { problems } = await home.json(["sync"], { code: 1 });
      assert.match(problems[0].cause, /acme\/app is now called other\/app\. Its work has not all moved/);
      await home.json(["run", OLD, "--yes"], { code: 1 });
      assertNothingSent(github);

      rmSync(home.path(folder, "other"));
      assert.deepEqual(await listed(home), ["other/app#1"]);
      assert.equal(await setting(home, "other/app", "check"), "true");
      await publish();
      assertFixed(pull, thread);
    });

  test("waits for a check that is running in its clone", async (t) => {
    const { pull, repository, home, implement, set } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    await set("check", `touch ${home.path("began")}; until [ -e ${home.path("end")} ]; do sleep 0.1; done`);
    const child = home.spawn(["run", OLD, "--dry-run"]);
    await waitFor(() => home.read("began") !== null, "the check to start");
    repository.rename("acme/shop");
    assert.match((await home.json(["sync"], { code: 1 })).problems[0].cause, /while Redress is using it/);
    home.write("end", "");
    assert.equal((await child.done).code, 0);
    assert.deepEqual(names(await home.json(["sync"])), [pull.key]);
  });

  test("that an earlier release listed twice becomes one, with the work of both", async (t) => {
    const { github, pull, repository, home, decline, decide, publish, set } = await scene(t);
    const late = pull.thread({ path: "cart.txt", line: 1, body: suggestion("basket 1") });
    const [early, both, edited] = [3, 5, 8].map((line) => ask(pull, line));
    await decline(early);
    await decide(both, "defer");
    await set("check", "true");
    writeFileSync(join(await openTree(home, pull, edited), "till.txt"), lines("till", { 8: "edited" }));
    // A rename between the listing and the reading leaves the same two copies as earlier releases did.
    github.fault({ on: "WholePulls", before: () => repository.rename("acme/shop") });
    assert.deepEqual(names(await home.json(["sync"])), [OLD, "acme/shop#1"]);
    await home.json(["unfollow", OLD]);
    await openTree(home, pull, late);
    await decide(late, "implement");
    await decline(both);
    await set("footer", "Sent with care.");

    assert.deepEqual(names(await home.json(["sync"])), ["acme/shop#1"]);
    assert.doesNotMatch(home.read(CONFIG), /acme\/app/);
    assert.equal(await setting(home, "acme/shop", "check"), "true");
    const files = readdirSync(dirname(home.analysis(pull, both.itemId).path));
    assert.ok(files.includes(`${both.itemId}.md.replaced-1`), `${files}`);
    await home.json(["fix", pull.key, edited.itemId, "--take"]);
    await publish();
    for (const thread of [late, edited]) assertFixed(pull, thread);
    for (const thread of [early, both]) assert.match(thread.replies.join(), /already\.\s+Sent with care/);
  });
});

topic("a repository that takes over a name", () => {
  async function decided(t) {
    const made = await scene(t);
    const thread = await made.implement("cart.txt", 2, "basket 2");
    await made.set("trust_code", "true");
    return { ...made, thread };
  }

  for (const command of [["sync"], ["sync", OLD]])
    test(`inherits nothing from the one that was renamed, after ${command.join(" ")}`, async (t) => {
      const { github, pull, repository, home, thread, publish } = await decided(t);
      repository.rename("acme/app-old");
      const newcomer = github.repository("acme/app").pull({ commits: COMMITS });
      const own = ask(newcomer);
      await home.json(command);
      assert.deepEqual(await listed(home), [OLD, "acme/app-old#1"]);
      const { feedback } = await driver(home, newcomer).list("--all");
      assert.deepEqual(
        feedback.map(({ id }) => id),
        [own.itemId],
      );
      assert.equal(await setting(home, "acme/app", "trust_code"), false);
      assert.equal(await setting(home, "acme/app-old", "trust_code"), true);
      await publish();
      assertFixed(pull, thread);
      assert.deepEqual(
        github.pushes.map(({ repository }) => repository),
        ["acme/app-old"],
      );
    });

  test("gets no push that was meant for the earlier one", async (t) => {
    const { github, pull, repository, home, thread } = await decided(t);
    repository.rename("acme/app-old");
    github.repository("acme/app").pull({ commits: COMMITS, author: "colleague" });
    await home.json(["run", OLD, "--yes"]);
    assertFixed(pull, thread);
    assert.deepEqual(
      github.pushes.map(({ repository }) => repository),
      ["acme/app-old"],
    );
  });

  test("can be added after the rename was followed", async (t) => {
    const { github, repository, home } = await decided(t);
    repository.rename("acme/app-old");
    await home.json(["sync"]);
    github.repository("acme/app").pull({ author: "colleague", title: "The newcomer" });
    assert.equal((await home.json(["sync", OLD])).pulls[0].title, "The newcomer");
    assert.equal((await home.json(["list", OLD])).pulls[0].title, "The newcomer");
  });

  test("can swap names with another", async (t) => {
    const { github, pull, repository, home, thread, publish } = await decided(t);
    const other = github.repository("acme/next").pull({ commits: COMMITS });
    const question = ask(other);
    await driver(home, other).decline(question);
    repository.rename("acme/for-now");
    other.repository.rename("acme/app");
    repository.rename("acme/next");
    assert.deepEqual(names(await home.json(["sync"])), [OLD, "acme/next#1"]);
    await publish();
    await driver(home, other).publish();
    assertFixed(pull, thread);
    assert.equal(question.replies.length, 1);
    assert.equal(await setting(home, "acme/app", "trust_code"), false);
  });

  test("inherits nothing from one that was deleted, whose decisions are kept", async (t) => {
    const { github, repository, home, thread } = await decided(t);
    repository.delete();
    const newcomer = github.repository("acme/app").pull({ commits: COMMITS });
    await home.json(["sync", OLD]);
    assert.deepEqual((await driver(home, newcomer).list("--all")).feedback, []);
    assert.equal(await setting(home, "acme/app", "trust_code"), false);
    const kept = (await home.json(["list"])).pulls.find(({ name }) => name.startsWith("acme/app.former-"));
    assert.deepEqual(
      kept.feedback.map(({ id }) => id),
      [thread.itemId],
    );
  });
});
