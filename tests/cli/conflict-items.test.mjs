// Conflicts with the base as items: how they are found, resolved, kept and published.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { scriptAgent } from "../rig/index.mjs";
import { assertNothingSent, lines, subjects, test, topic } from "./scene.mjs";
import { assertUpdated, behind, conflicting, NEWS, RESOLVED, shared, THEIRS } from "./update-scene.mjs";

const changed = (files) =>
  files
    .flatMap(({ hunks }) => hunks.flat())
    .flatMap((line) => (line.old && line.new ? [] : `${line.new ? "+" : "-"}${line.text}`));

topic("conflicts as items", () => {
  test("a quick sync notices a conflict that only the base caused, and that it is gone", async (t) => {
    const s = await conflicting(t, { base: NEWS });
    const kinds = async () =>
      (await s.home.json(["sync", "--quick"])).pulls[0].feedback.map(({ kind }) => kind);
    const fetches = () => s.github.requests.filter(({ kind }) => kind === "fetch-start").length;
    assert.deepEqual([await kinds(), fetches()], [[], 0]);
    s.repository.commit("main", THEIRS);
    const fault = s.github.fault({ on: "git", kind: "html-5xx", times: 99 });
    assert.deepEqual(await kinds(), []);
    fault.clear();
    assert.deepEqual(await kinds(), ["conflict"]);
    const before = fetches();
    assert.deepEqual([await kinds(), fetches()], [["conflict"], before]);
    assert.ok(before > 0);
    s.repository.commit("main", { message: "Revert", files: { "shared.txt": shared() } });
    assert.deepEqual(await kinds(), []);
  });

  test("resolving a conflict that a sync found adds the update to the round", async (t) => {
    const s = await conflicting(t);
    await s.sync();
    const [{ id }] = await s.conflicts();
    await s.fix(id, "--resolve", "mine");
    await s.publish();
    assertUpdated(s);
    assert.equal(s.pull.text("shared.txt"), RESOLVED.replace("our", "my"));
  });

  test("an item shows the three versions, and the commits that made each side", async (t) => {
    const s = await conflicting(t);
    const [id] = (await s.update()).conflicts;
    const { item, conflict } = await s.home.json(["show", s.pull.key, id]);
    assert.deepEqual([item.kind, item.path, item.view], ["conflict", "shared.txt", "waiting"]);
    assert.deepEqual(conflict.hunks, [
      { ancestor: ["shared 5"], mine: ["my limit"], theirs: ["their limit"] },
    ]);
    const made = (side) => side.commits.map(({ subject }) => subject);
    assert.deepEqual(made(conflict.mine), ["Raise it further", "Raise the limit"]);
    assert.deepEqual(made(conflict.theirs), ["Lower the limit"]);
    for (const outcome of ["implement", "decline", "done"])
      assert.notEqual((await s.home.run(["decide", s.pull.key, id, outcome])).code, 0);
  });

  for (const way of ["--rebase", "--merge"])
    test(`one resolution in my editor serves the whole ${way}, and nothing is posted`, async (t) => {
      const s = await conflicting(t);
      const [id] = (await s.update(way)).conflicts;
      const { path } = await s.fix(id, "--open");
      assert.match(
        readFileSync(`${path}/shared.txt`, "utf8"),
        /<{7} mine\nmy limit\n\|{7} ancestor\nshared 5\n={7}\ntheir/,
      );
      assert.match(
        (await s.home.run(["fix", s.pull.key, id, "--take"])).stderr,
        /still has a conflict marker/,
      );
      await s.resolve(id, "shared.txt", RESOLVED);
      const { round, run } = await s.publish();
      const added = changed(round.update.files[0].diff).filter((line) => line.startsWith("+"));
      assert.deepEqual([added, run.summary], [["+our limit"], "Updated from main, 1 resolved"]);
      assertUpdated(s);
      assert.equal(s.pull.text("shared.txt"), RESOLVED);
      assert.deepEqual(subjects(s.pull).slice(0, 2), ["Raise the limit", "Raise it further"]);
      assert.deepEqual([s.github.mutations, await s.conflicts(), existsSync(path)], [[], [], false]);
    });

  test("a resolution outlasts a moving base, until the base changes its lines", async (t) => {
    const s = await conflicting(t);
    const [id] = (await s.update()).conflicts;
    await s.resolve(id, "shared.txt", RESOLVED);
    const move = (replaced) =>
      s.repository.commit("main", [NEWS, { message: "Move", files: { "shared.txt": shared(replaced) } }]);
    move({ 5: "their limit", 9: "their new end" });
    assert.equal((await s.preview()).update.held, null);
    move({ 5: "their new limit", 9: "their new end" });
    assert.deepEqual(
      (await s.preview(1)).left_out.map(({ id }) => id),
      ["update"],
    );
    assert.deepEqual(
      (await s.conflicts()).map(({ view }) => view),
      ["waiting"],
    );
    const { path } = await s.fix(id, "--open");
    assert.match(
      readFileSync(`${path}/shared.txt`, "utf8"),
      /mine\nour limit\n.*\ntheir limit\n=+\ntheir new limit/,
    );
    move({ 5: "their limit", 9: "their last end" });
    await s.publish();
    assertUpdated(s);
    assert.equal(s.pull.text("shared.txt"), RESOLVED.replace("their end", "their last end"));
  });

  test("a resolution that drops a change which did not conflict is held back, with that change", async (t) => {
    const s = await conflicting(t);
    const [id] = (await s.update()).conflicts;
    await s.resolve(id, "shared.txt", s.pull.text("shared.txt"));
    const left = (await s.publish(1, "--anyway")).round.left_out.find((left) => left.id === id);
    assert.deepEqual([left.held.reason, changed(left.diff)], ["drops", ["-shared 9", "+their end"]]);
    assertNothingSent(s.github);
    await s.publish(0, "--anyway", id);
    assertUpdated(s);
  });

  test("a resolution may not change another file", async (t) => {
    const s = await conflicting(t, { files: { "other.txt": "other\n" } });
    const [id] = (await s.update()).conflicts;
    writeFileSync(`${(await s.fix(id, "--open")).path}/other.txt`, "changed\n");
    assert.match(JSON.stringify(await s.resolve(id, "shared.txt", RESOLVED, 1)), /other\.txt changed too/);
  });

  test("no reply says Fixed of a fix that a resolution takes out", async (t) => {
    const s = await conflicting(t);
    const thread = await s.implement("shared.txt", 5, "a better number");
    const [id] = (await s.update("--merge")).conflicts;
    await s.preview(1);
    assert.deepEqual((await s.fix(id, "--resolve", "theirs")).conflict.hunks[0].mine, ["a better number"]);
    assert.match((await s.preview(1)).left_out[0].held.problem.cause, /takes out what this fix changes/);
    await s.fix(id, "--resolve", "both");
    await s.publish();
    assert.match(s.pull.text("shared.txt"), /a better number\ntheir limit\n/);
    assert.equal(thread.replies.length, 1);
  });

  for (const side of ["mine", "theirs"])
    test(`a rename, a deletion, a binary file and a submodule are resolved by taking ${side}`, async (t) => {
      const binary = (text) => Buffer.from(`\0${text}`);
      const submodule = (digit) => ({ content: digit.repeat(40), mode: "160000" });
      const files = { old: lines("old"), gone: lines("gone"), logo: binary("old"), lib: submodule("1") };
      const change = (name, digit, gone, edits) => ({
        message: `Change ${name}`,
        files: { old: null, [name]: lines("old", edits), gone, logo: binary(name), lib: submodule(digit) },
      });
      const s = await behind(t, {
        files,
        commits: [change("mine", "2", lines("gone", { 3: "kept" }), { 1: "top" }), NEWS],
        base: change("theirs", "3", null, { 9: "end" }),
      });
      const { conflicts } = await s.update();
      const { each } = await s.home.json(["fix", s.pull.key, ...conflicts, "--resolve", side]);
      const kinds = each.map(({ conflict }) => conflict.kind);
      assert.deepEqual(kinds.sort(), ["binary", "deleted", "renamed", "submodule"]);
      await s.publish();
      assertUpdated(s);
      const names = s.repository.git.run("ls-tree", "--name-only", s.pull.tip).trim().split("\n");
      assert.deepEqual(
        names,
        [...(side === "mine" ? ["gone"] : []), "lib", "logo", side, "news.txt", "shared.txt"].sort(),
      );
      assert.equal(s.pull.text(side), lines("old", { 1: "top", 9: "end" }));
      assert.equal(s.pull.text("logo"), `\0${side}`);
      assert.match(s.repository.git.run("ls-tree", s.pull.tip, "lib"), side === "mine" ? /2{40}/ : /3{40}/);
    });

  test("a lock file is the base's after setup has run on the merged files", async (t) => {
    const add = (name) => ({
      message: `Need ${name}`,
      files: { [`${name}.dep`]: `${name}\n`, "deps.lock": `${name}\n` },
    });
    const s = await behind(t, {
      files: { "deps.lock": "none\n" },
      commits: [add("mine")],
      base: add("theirs"),
    });
    const [id] = (await s.update()).conflicts;
    assert.match(
      (await s.home.run(["fix", s.pull.key, id, "--resolve", "setup"])).stderr,
      /no setup command/,
    );
    await s.set("setup", "cat mine.dep >> deps.lock");
    await s.fix(id, "--resolve", "setup");
    const { round } = await s.publish();
    assert.deepEqual(changed(round.update.files[0].diff), ["+mine"]);
    assert.equal(s.pull.text("deps.lock"), "theirs\nmine\n");
  });

  test("the agent's resolution counts by its file, and waits for me to accept it", async (t) => {
    const s = await conflicting(t);
    const agent = scriptAgent(s.home, [
      { times: 1, steps: [{ json: { summary: "Resolved." } }] },
      { steps: [{ write: { "shared.txt": RESOLVED } }, { json: { summary: "Kept both limits." } }] },
    ]);
    await agent.switchOn("acme/app");
    const [id] = (await s.update()).conflicts;
    assert.match((await s.home.run(["fix", s.pull.key, id, "--agent"])).stderr, /discarded.*conflict marker/);
    const { item, conflict } = await s.fix(id, "--agent");
    assert.deepEqual([item.view, conflict.resolution.agent_summary], ["waiting", "Kept both limits."]);
    await s.publish(1);
    assertNothingSent(s.github);
    await s.decide({ id }, "implement");
    await s.publish();
    assert.equal(s.pull.text("shared.txt"), RESOLVED);
  });
});
