// What a sync learns of checks: their results, the cause of a failure, and what that costs.

import assert from "node:assert/strict";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { filesHolding, readFiles } from "../leaks/scan.mjs";
import { jobLog } from "../stand-in/index.mjs";
import { lines, scene, test, topic } from "./scene.mjs";

const DATA = ".local/share/redress";
const compilerLog = (line, options) =>
  jobLog({
    run: "make",
    output: `/home/runner/work/app/app/src/cart.c:${line}:5: error: unknown type name 'price'`,
    ...options,
  });

/** The pull request changes line 5 of `src/cart.c`. `poll` gives its cached checks, and the requests that it sent. */
async function ciScene(t, options) {
  const all = await scene(t, {
    home: { tools: ["sqlite3"] },
    repository: { files: { "src/cart.c": lines("cart"), "z.txt": "z\n" } },
    commits: [{ message: "Price the cart", files: { "src/cart.c": lines("cart", { 5: "price total;" }) } }],
    ...options,
  });
  const { github, home } = all;
  async function poll(args = ["--quick"], run = {}) {
    const before = github.requests.length;
    const answer = await home.json(["sync", ...args], run);
    const cached = await home.start("sqlite3", [home.path(DATA, "redress.db"), "SELECT json FROM pulls"])
      .done;
    const { checks = { list: [] } } = JSON.parse(cached.stdout);
    return {
      ...checks,
      answer,
      sent: github.requests.slice(before).map(({ operation, kind }) => operation ?? kind),
      states: checks.list.map(({ name, state }) => `${name} ${state}`),
      failure: (name) => checks.list.find((check) => check.name === name).failure,
    };
  }
  return { ...all, poll };
}

const place = ({ diagnosis }) => diagnosis.failures.map(({ path, line }) => [path, line])[0];

topic("syncing checks", () => {
  test("a poll notices each result, and only the newest run counts", async (t) => {
    const { pull, poll, home } = await ciScene(t, { server: { pageSize: 2, isOld: true } });
    assert.deepEqual((await poll()).sent, ["Headers", "WholePulls", "MergeStates"]);
    const { updatedAt } = pull;
    const build = pull.check({ name: "build", state: "PENDING", required: true });
    pull.check({ name: "lint", workflow: "Style", state: "FAILURE" });
    pull.check({ name: "lint", workflow: "Style" });
    pull.check({ name: "coverage", isStatus: true, url: "javascript:alert(1)" });
    let now = await poll();
    assert.deepEqual(now.states, ["build pending", "coverage passed", "lint passed"]);
    assert.deepEqual([now.list[0].is_required, now.list[1].url, now.flakes], [true, null, []]);
    assert.deepEqual((await poll()).sent, ["Headers"]);

    build.finish("FAILURE", { log: compilerLog(5) });
    assert.equal((await poll()).states[0], "build failed");
    assert.deepEqual((await poll()).sent, ["Headers"]);
    build.run.rerun();
    build.run.job("build").finish("FAILURE", { log: compilerLog(6) });
    now = await poll();
    assert.deepEqual([place(now.failure("build")), now.list[0].job.attempt], [["src/cart.c", 6], 2]);
    build.run.rerun();
    build.run.job("build").finish("SUCCESS");
    assert.deepEqual(
      (await poll()).flakes.map(({ label }) => label),
      ["CI / build"],
    );
    const { overview } = await home.json(["overview", pull.key]);
    assert.deepEqual([overview.ci, overview.status.ci, pull.updatedAt], ["passed", "passed", updatedAt]);

    pull.push({ files: { more: "more\n" } });
    now = await poll();
    const kept = now.earlier.filter(({ failure }) => failure).map(({ failure }) => place(failure)[1]);
    assert.deepEqual([now.states, kept], [[], [6, 5]]);
  });

  test("a line of the merge commit becomes a line of the head, and the base's result is known", async (t) => {
    const { github, repository, pull, poll } = await ciScene(t);
    repository.commit("main", { files: { "src/cart.c": `base 1\nbase 2\n${lines("cart")}` } });
    const checkout = `HEAD is now at ${pull.mergeCommit().slice(0, 7)} Merge ${pull.head} into ${pull.base}`;
    repository.commit("main", { files: { "src/cart.c": `base 0\nbase 1\nbase 2\n${lines("cart")}` } });
    const failing = (name, options) => pull.check({ name, state: "FAILURE", ...options });
    failing("logged", { log: compilerLog(7, { checkout }) });
    failing("merged", { log: compilerLog(8) });
    failing("pushed", { log: compilerLog(5), event: "push" });
    failing("base's line", { log: compilerLog(1) });
    const annotations = [{ path: "src/cart.c", line: 5, message: "price is not a type" }];
    failing("annotated", { app: "Example CI", annotations });
    failing("status", { isStatus: true, summary: "2 tests failed" });
    const onBase = repository.check("main", { name: "logged", state: "PENDING" });

    const { failure } = await poll();
    for (const name of ["logged", "merged", "pushed", "annotated"])
      assert.deepEqual(place(failure(name)), ["src/cart.c", 5], name);
    assert.deepEqual(place(failure("base's line")), ["src/cart.c", null]);
    const { log, diagnosis } = failure("status");
    assert.deepEqual([log.kind, diagnosis.failures[0].title], ["other_app", "2 tests failed"]);

    onBase.finish("FAILURE");
    const known = (await poll()).list.filter(({ on_base }) => on_base);
    assert.deepEqual(
      known.map(({ name, on_base }) => [name, on_base.state]),
      [["logged", "failed"]],
    );
    await poll([]);
    assert.equal(github.downloads.length, 4);
  });

  test("in a repository too large to list, a path from the root is still found", async (t) => {
    const { repository, pull, poll } = await ciScene(t);
    repository.isHuge = true;
    pull.check({ name: "build", state: "FAILURE", log: compilerLog(5) });
    assert.deepEqual(place((await poll()).failure("build")), ["src/cart.c", 5]);
  });

  test("a log that cannot be had says why, fails no sync, and is tried again", async (t) => {
    const { github, pull, poll, home } = await ciScene(t);
    const failing = (name, log = compilerLog(5)) => pull.check({ name, state: "FAILURE", log });
    failing("expired").isExpired = true;
    failing("missing", null);
    const late = failing("late");
    late.isUploading = true;
    pull.check({ name: "sibling", state: "CANCELLED", log: "cancelled" });
    const kinds = ({ list }) => list.map(({ failure }) => failure?.log.kind);
    assert.deepEqual(kinds(await poll()), ["expired", "unfinished", "missing", "read"]);

    late.isUploading = false;
    const env = { REDRESS_LOG: "debug" };
    for (const fault of [
      { on: "log", kind: "forbidden" },
      { on: "blob", kind: "stored-then-cut" },
      { on: "blob", kind: "refused" },
    ]) {
      github.fault(fault);
      const { failure, answer } = await poll(["--quick"], { env });
      assert.equal(failure("late").log.kind, "failed", fault.kind);
      assert.ok(!JSON.stringify(answer).includes(github.logStorage.signature));
      assert.deepEqual(filesHolding(readFiles(home.root), github.logStorage.signature), []);
    }
    github.fault({ on: "tree", kind: "html-5xx" });
    assert.deepEqual(place((await poll()).failure("late")), [null, null]);
    const { failure, sent } = await poll([]);
    assert.deepEqual([place(failure("late")), sent.includes("log")], [["src/cart.c", 5], false]);
    assert.deepEqual((await poll()).sent, ["Headers"]);
  });

  test("credentials in a log or a summary reach no file, and the logs are private", async (t) => {
    const { github, pull, poll, home } = await ciScene(t);
    const other = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const words = `error: login failed with ${github.token} and ${other}`;
    const annotations = [{ path: "src/cart.c", message: words, title: words }];
    const log = jobLog({ run: "./deploy", output: words });
    pull.check({ name: "deploy", state: "FAILURE", log, summary: words, annotations });
    assert.match((await poll()).failure("deploy").diagnosis.failures[0].excerpt, /login failed with/);
    for (const secret of [github.token, other])
      assert.deepEqual(filesHolding(readFiles(home.root), secret), []);
    const folder = home.path(DATA, "job-logs");
    const modes = [folder, join(folder, readdirSync(folder)[0])].map((path) => statSync(path).mode & 0o077);
    assert.deepEqual(modes, [0, 0]);
    rmSync(folder, { recursive: true });
    await poll([]);
    assert.equal(github.downloads.length, 1);
  });

  test("a fine-grained token reads Actions' own lists, and what it cannot read is unavailable", async (t) => {
    const { repository, pull, poll, home } = await ciScene(t, { server: { pageSize: 2 } });
    repository.hidesChecks = true;
    const ci = async () => (await home.json(["overview", pull.key])).overview.ci;
    const [build] = ["build", "docs", "lint"].map((name) => pull.check({ name, state: "PENDING" }));
    assert.equal((await poll()).unavailable, null);
    build.finish("FAILURE", { log: compilerLog(5) });
    const now = await poll();
    assert.deepEqual([now.states.length, place(now.failure("build"))], [3, ["src/cart.c", 5]]);
    assert.deepEqual((await poll()).sent, ["Headers"]);

    pull.push({ files: { more: "more\n" } });
    pull.check({ name: "build" });
    assert.equal(await ci(), "passed");
    pull.check({ name: "scan", app: "Example CI", state: "FAILURE" });
    assert.match((await poll()).unavailable.next_step, /classic token/);
    assert.equal(await ci(), "unavailable");

    repository.hidesActions = true;
    const { states, unavailable, answer } = await poll([]);
    assert.deepEqual([states, answer.pulls.length], [[], 1]);
    assert.match(unavailable.next_step, /Actions: read/);
  });

  test("checks that were not read in an outage never count as passed", async (t) => {
    const { github, pull, poll } = await ciScene(t);
    pull.check({ name: "build" });
    await poll();
    pull.check({ name: "lint", state: "FAILURE" });
    const outage = github.fault({ on: "Checks", kind: "html-5xx", times: Infinity });
    assert.equal((await poll(["--quick"], { code: 1 })).unavailable.code, "unreachable");
    outage.clear();
    const { states, unavailable } = await poll();
    assert.deepEqual([states, unavailable], [["lint failed", "build passed"], null]);
  });
});
