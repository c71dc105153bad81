// From a reviewer's suggestion to a fixup that is ready for preview.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suggestion } from "../../rig/index.mjs";
import { findProgram } from "../../rig/programs.mjs";
import { median, ms, ratio, repeat, timed } from "../figures.mjs";
import { calm } from "../processes.mjs";
import { callCore, keyOf, ROW } from "../scenes.mjs";

const RUNS = 7;
const UPDATES = 5;
const FILES = 500;
const LINE = 20;
const FIXED = "export const limit = 0;";

const text = (name) =>
  Array.from({ length: 40 }, (_, line) => `export const ${name}${line} = ${line};\n`).join("");

/** The tree is the same whatever the number of commits, which only move a counter to where it ends. */
function project(github, name, commits) {
  const files = Array.from({ length: FILES }, (_, nth) => [
    `src/${nth % 20}/old${nth}.js`,
    text(`old${nth}_`),
  ]);
  const repository = github.repository(name, { files: Object.fromEntries(files) });
  const count = (_, nth) => ({ message: `Count ${nth}`, files: { counter: `${commits - nth - 2}\n` } });
  repository.commit(repository.defaultBranch, Array.from({ length: commits - 1 }, count));
  // A forge keeps its repositories packed like this.
  repository.git.run("repack", "-adq", "--window=0", "--write-bitmap-index");
  return repository;
}

/** Three commits, and a suggestion on a line of the second. */
function suggested(repository, branch) {
  const commits = ["a", "b", "c"].map((name) => ({
    message: `Add ${name}`,
    files: { [`${name}.js`]: text(name) },
  }));
  const pull = repository.pull({ branch, commits });
  return { pull, branch, id: pull.thread({ path: "b.js", line: LINE, body: suggestion(FIXED) }).itemId };
}

/** Debian keeps it off the PATH, among git's own programs. */
function gitAbsorb() {
  const packaged = "/usr/lib/git-core/git-absorb";
  return existsSync(packaged) ? packaged : findProgram("git-absorb");
}

/** The shell times the two commands, so that starting them from Node does not count against them. */
async function byHand(home, clone, branch) {
  await home.git(["checkout", "--quiet", branch], { cwd: clone });
  const lines = readFileSync(join(clone, "b.js"), "utf8").split("\n");
  writeFileSync(join(clone, "b.js"), lines.with(LINE - 1, FIXED).join("\n"));
  const script = `set -e
    a=$EPOCHREALTIME; git commit --quiet --all --message Fix; b=$EPOCHREALTIME
    git reset --quiet --soft HEAD~
    c=$EPOCHREALTIME; "$0" --base origin/main; d=$EPOCHREALTIME
    echo $a $b $c $d`;
  const { code, stdout, stderr } = await home.start(findProgram("bash"), ["-c", script, gitAbsorb()], {
    cwd: clone,
  }).done;
  assert.equal(code, 0, stderr);
  assert.equal(await home.git(["log", "-1", "--format=%s"], { cwd: clone }), "fixup! Add b");
  const [a, b, c, d] = stdout.trim().split("\n").at(-1).split(" ").map(Number);
  return (b - a + (d - c)) * 1000;
}

export async function* fix(scenes) {
  const { github, home } = await scenes.bare();
  const repository = project(github, "acme/app", 100);
  const cases = await repeat(RUNS, (run) => suggested(repository, `topic-${run}`));
  const clone = await home.clone(repository);
  const window = await scenes.window(home);
  await window.find(ROW);
  const runs = await repeat(RUNS, async (run) => {
    const { pull, id, branch } = cases[run];
    const at = { pull: keyOf(pull), id };
    // Reading the item has fetched its branch, as the other side has its clone.
    await callCore(window, ["item_code", { ...at, context: 2 }]);
    await calm(window.pid());
    const peer = await byHand(home, clone, branch);
    const decide = ["decide", { ...at, outcome: "implement" }];
    const { answer, took } = await callCore(window, decide, ["preview", { pull: at.pull, refresh: "no" }]);
    assert.match(JSON.stringify(answer.commits), /fixup! Add b/);
    return [took, peer];
  });
  yield ratio({
    work: "Implement a suggestion, to its preview",
    most: 3,
    own: median(runs.map(([own]) => own)),
    peer: median(runs.map(([, peer]) => peer)),
    peerName: "git commit plus git-absorb",
    unit: ms,
  });
}

export async function* history(scenes) {
  const { github } = await scenes.bare();
  const [long, short] = [100_000, 100].map((commits) => project(github, `acme/commits-${commits}`, commits));
  assert.equal(long.git.run("rev-parse", "main^{tree}"), short.git.run("rev-parse", "main^{tree}"));
  assert.equal(long.git.run("rev-list", "--count", "main"), "100000\n");
  const cases = [long, short].map((repository) => suggested(repository, "topic"));
  // A new home each time, so that the fetch is part of it.
  const firstFix = async ({ pull, id }) => {
    const home = scenes.home({ github });
    await home.json(["sync", pull.key]);
    return timed(async () => {
      await home.json(["decide", pull.key, id, "implement"]);
      assert.match(JSON.stringify(await home.json(["run", pull.key, "--dry-run"])), /fixup! Add b/);
    });
  };
  const runs = await repeat(5, async () => [await firstFix(cases[0]), await firstFix(cases[1])]);
  yield ratio({
    work: "First fix at 100,000 commits",
    most: 2,
    own: median(runs.map(([own]) => own)),
    peer: median(runs.map(([, peer]) => peer)),
    peerName: "100 commits",
    unit: ms,
  });
}

/** The shell times the two commands, as in `byHand`. */
async function rebaseByHand(home, clone, branch) {
  await home.git(["checkout", "--quiet", branch], { cwd: clone });
  const script = `set -e
    a=$EPOCHREALTIME; git fetch --quiet origin main; b=$EPOCHREALTIME; git rebase --quiet origin/main; c=$EPOCHREALTIME
    echo $a $b $c`;
  const { code, stdout, stderr } = await home.start(findProgram("bash"), ["-c", script], { cwd: clone }).done;
  assert.equal(code, 0, stderr);
  const [a, b, c] = stdout.trim().split(" ").map(Number);
  return { rebase: (c - b) * 1000, withFetch: (c - a) * 1000 };
}

const adding = (name, length) =>
  Array.from({ length }, (_, nth) => ({
    message: `Add ${name}${nth}`,
    files: { [`${name}${nth}.js`]: text(name) },
  }));

/** The calls that the window makes after the click on Update: those until the preview shows, and then its check. */
async function clickUpdate(window, topic) {
  const pull = keyOf(topic);
  const shown = await callCore(
    window,
    ["set_update", { pull, method: "usual" }],
    ["adjust_round", { pull, change: { kind: "fold", fold: false } }],
    ["preview", { pull, refresh: "no" }],
  );
  const checked = await callCore(window, ["preview", { pull, refresh: "remote" }]);
  for (const { answer } of [shown, checked])
    assert.deepEqual([answer.commits.length, answer.update.onto], [10, topic.repository.tip("main")]);
  return { shown: shown.took, checked: shown.took + checked.took };
}

export async function* update(scenes) {
  const { github, home } = await scenes.bare();
  const [short, long] = [100, 100_000].map((length) => project(github, `acme/commits-${length}`, length));
  const open = (repository, branch) => repository.pull({ branch, commits: adding("own", 10) });
  const pulls = await repeat(UPDATES, (run) => open(short, `topic-${run}`));
  const clone = await home.clone(short);
  const window = await scenes.window(home);
  await callCore(window, ["sync_now", null]);

  const offered = await repeat(UPDATES, async (run) => {
    short.commit("main", adding(`base${run}_`, 5));
    await callCore(window, ["sync_now", null]);
    // The overview offers the update, and fetches the base ahead.
    await callCore(window, ["read_overview", { pull: keyOf(pulls[run]), again: false }]);
    await calm(window.pid());
    const peer = await rebaseByHand(home, clone, pulls[run].branch);
    return { ...peer, ...(await clickUpdate(window, pulls[run])) };
  });
  // The base moves only after the last sync, so nothing can have fetched it ahead.
  const unfetched = async (repository, run) => {
    const pull = open(repository, `late-${run}`);
    await callCore(window, ["sync_now", null]);
    await calm(window.pid());
    repository.commit("main", adding(`late${run}_`, 5));
    return (await clickUpdate(window, pull)).checked;
  };
  const late = await repeat(UPDATES, async (run) => ({
    long: await unfetched(long, run),
    short: await unfetched(short, run),
  }));

  const row = (work, most, runs, [own, peer], peerName) => {
    const middle = (name) => median(runs.map((run) => run[name]));
    return ratio({ work, most, own: middle(own), peer: middle(peer), peerName, unit: ms });
  };
  yield row(
    "Rebase 10 commits on a fetched base, to the preview",
    3,
    offered,
    ["shown", "rebase"],
    "git rebase",
  );
  yield row(
    "The same, until Publish is offered",
    3,
    offered,
    ["checked", "withFetch"],
    "git fetch plus git rebase",
  );
  yield row("That with nothing fetched ahead, at 100,000 commits", 2, late, ["long", "short"], "100 commits");
}
