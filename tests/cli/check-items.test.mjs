// A failing check as an item: its cause, the advice on it, fixing it, and running it again.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptAgent } from "../rig/index.mjs";
import { jobLog } from "../stand-in/index.mjs";
import { cart, failingLog, fails, NETWORK_LOG, PROJECT, SECRET } from "./check-scene.mjs";
import { assertNothingSent, scene, subjects, test, topic } from "./scene.mjs";

async function checking(t, options) {
  const all = await scene(t, { commits: PROJECT, ...options });
  const { home, pull, sync, list } = all;
  const checks = async () => {
    await sync();
    return (await list("--all")).feedback.filter(({ kind }) => kind === "check");
  };
  return {
    ...all,
    checks,
    only: async () => {
      const found = await checks();
      assert.equal(found.length, 1);
      return found[0];
    },
    show: ({ id }, ...flags) => home.json(["show", pull.key, id, ...flags]),
    /** Rounds the total in another way, in my own editor. */
    async mend({ id }, rounding) {
      const { path } = await home.json(["fix", pull.key, id, "--open"]);
      writeFileSync(join(path, "src/cart.js"), cart(rounding));
      await home.json(["fix", pull.key, id, "--take"]);
    },
  };
}

const standing = ({ view, check }) => [view, check.standing];

topic("a failing check", () => {
  test("a matrix is one item with its cause, its line, its commit and its masked log", async (t) => {
    const { github, home, pull, only, show, decide, publish } = await checking(t);
    for (const name of ["test (linux)", "test (macos)"]) fails(pull, { name });
    pull.check({ name: "test (windows)", state: "CANCELLED" });
    const item = await only();

    assert.deepEqual([item.path, item.line, item.view, item.advice], ["src/cart.js", 3, "waiting", null]);
    const { detail, source } = await show(item);
    assert.match(detail.check.failures[0].excerpt, /Math\.rund is not a function/);
    assert.deepEqual(
      detail.check.jobs.map(({ role }) => role),
      ["failed", "failed", "cancelled"],
    );
    assert.equal(source.last_change.commit.subject, "Add the total");
    const texts = [
      await home.run(["show", pull.key, item.id]),
      await home.run(["show", pull.key, item.id, "--log"]),
    ];
    assert.match(texts[0].stdout, /Last changed in \w{7} Add the total/);
    assert.match(texts[1].stdout, /keeps order 7 /);

    await decide(item, "defer", "--reply", "Later.", "--follow-up");
    await publish();
    await decide(item, "decline", "--reply", "It is not mine.");
    await publish();
    assertNothingSent(github);
    for (const text of [home.analysis(pull, item.id).text, ...texts.map(({ stdout }) => stdout)]) {
      assert.match(text, /db\.example/);
      assert.ok(!text.includes(SECRET));
    }
  });

  test("a check with no log says why, and another app's is explained and cannot be re-run", async (t) => {
    const { home, pull, checks, show } = await checking(t);
    fails(pull, { name: "expired" }).isExpired = true;
    const annotations = [{ path: "src/till.js", line: 1, message: "The till is never closed." }];
    pull.check({ name: "scan", app: "CircleCI", state: "FAILURE", annotations });
    const found = await checks();
    const [expired, other] = [/expired/, /scan/].map((name) => found.find(({ author }) => name.test(author)));

    assert.match((await show(expired)).detail.check.notes[0], /expired|no longer/i);
    assert.deepEqual([other.path, other.line], ["src/till.js", 1]);
    assert.match(other.body, /never closed/);
    const refused = await home.run(["decide", pull.key, other.id, "rerun"]);
    assert.notEqual(refused.code, 0);
    assert.match(refused.stderr, /scan is not a job of GitHub Actions/);
    const thread = pull.thread({ path: "src/cart.js", line: 2, body: "Name the sum." });
    assert.match(
      (await home.run(["decide", pull.key, thread.itemId, "rerun"])).stderr,
      /not a failing check/,
    );
  });

  test("a fix waits for the new run, comes back beside its old cause, and is fixed once it passes", async (t) => {
    const { github, pull, only, show, mend, publish, set } = await checking(t);
    await set("commit_style", "commit");
    fails(pull);
    const item = await only();
    await mend(item, "Math.floor");
    const { run } = await publish();

    assert.equal(run.summary, "1 pushed for a check");
    assert.equal(subjects(pull).at(-1), "Fix the failing test check");
    assert.deepEqual(standing(await only()), ["replied", "awaited"]);

    fails(pull, { log: failingLog("the total is too low", "keeps the cents") });
    const back = await only();
    assert.deepEqual([back.id, back.view, back.decision], [item.id, "waiting", null]);
    const { check } = (await show(back)).detail;
    assert.match(check.failures[0].excerpt, /too low/);
    assert.match(check.earlier.failure.excerpt, /Math\.rund/);

    await mend(item, "Math.ceil");
    await publish();
    fails(pull, { log: failingLog("the total is too low", "keeps the cents") });
    assert.deepEqual(standing(await only()), ["waiting", "failing"]);

    await mend(item, "Number");
    await publish();
    const next = pull.check({ name: "test", state: "PENDING" });
    assert.deepEqual(standing(await only()), ["replied", "awaited"]);
    next.finish("SUCCESS");
    assert.deepEqual(standing(await only()), ["done", "fixed"]);
    assert.deepEqual(github.mutations, []);
  });

  test("the agent gets the cause as data and the whole masked log, and writes no reply", async (t) => {
    const { home, pull, only, decide, publish } = await checking(t);
    const steps = [
      { read: ".git/check.log" },
      { write: { "src/cart.js": cart("Math.floor") } },
      { json: { summary: "Rounds down." } },
    ];
    const agent = scriptAgent(home, [{ match: "# Write one fix", steps }]);
    await agent.switchOn("acme/app");
    fails(pull);
    await decide(await only(), "implement");
    await publish();

    const [prompt] = agent.prompts;
    const log = JSON.stringify(agent.entries("read"));
    assert.match(prompt, /````data check-\w+\n.*Math\.rund.*\.git\/check\.log/s);
    assert.match(log, /keeps order 7 /);
    assert.ok(!(prompt + log).includes(SECRET));
    assert.ok(!agent.prompts.some((one) => one.includes("# Write the reply")));
    assert.equal(pull.text("src/cart.js"), cart("Math.floor"));
  });

  test("a re-run waits for its run, is sent once despite a lost answer, and counts as flaky", async (t) => {
    const { github, home, pull, checks, decide, publish } = await checking(t);
    const { run } = fails(pull, { log: NETWORK_LOG });
    fails(pull, { name: "lint" });
    const slow = pull.check({ name: "slow", state: "PENDING" });
    const items = await checks();
    assert.deepEqual(items.map(({ advice }) => advice).sort(), [null, "rerun"]);
    for (const item of items) assert.equal((await decide(item, "rerun")).decision, "defer");

    assert.match((await publish(1)).round.left_out[0].held.problem.cause, /still going/);
    assert.deepEqual(github.reruns, []);
    slow.finish("SUCCESS");
    const fault = github.fault({ on: "rerun", kind: "stored-then-502" });
    await publish();
    await publish();
    assert.deepEqual([fault.hits, github.reruns.length], [1, 1]);
    assertNothingSent(github);

    run.job("test").finish("SUCCESS");
    run.job("lint").finish("FAILURE", { log: failingLog() });
    assert.deepEqual((await checks()).map(standing).sort(), [
      ["done", "passed"],
      ["waiting", "failing"],
    ]);
    const { flaky } = await home.json(["insights"]);
    assert.deepEqual(flaky, [{ repo: "acme/app", label: "CI / test", times: 1, pulls: 1 }]);
  });

  test("a refused re-run stays decided, and one in a round that pushes is skipped", async (t) => {
    const { github, repository, pull, only, decide, implement, preview, publish } = await checking(t);
    fails(pull);
    await decide(await only(), "rerun");
    repository.refusesReruns = true;
    assert.match((await publish(1)).run.outcomes[0].problem.next_step, /write/i);
    assert.equal((await only()).view, "decided");

    await implement("src/till.js", 1, "export const open = false;");
    const { counts, entries } = await preview();
    assert.equal(counts.reruns, 0);
    assert.match(entries.find(({ outcome }) => outcome === "rerun").route_note, /push starts/);
    const { run } = await publish();
    assert.equal(run.summary, "1 fixed, 1 left to the push");
    assert.deepEqual(github.reruns, []);
    assert.deepEqual(standing(await only()), ["replied", "awaited"]);
  });

  test("a failure whose next result cannot be read says so", async (t) => {
    const { repository, pull, only, show } = await checking(t);
    fails(pull);
    await only();
    Object.assign(repository, { hidesChecks: true, hidesActions: true });
    pull.push([{ message: "Go on", files: { "notes.txt": "more\n" } }]);
    fails(pull);
    assert.match(JSON.stringify(await show(await only())), /Its result on \w{7} cannot be read/);
  });

  test("no namesake, skip or unrelated failure hides a check that needs me", async (t) => {
    const { pull, checks } = await checking(t);
    fails(pull, { log: NETWORK_LOG });
    pull.check({ name: "namesake" }).name = "test";
    const output = "##[error]The job has exceeded the maximum execution time of 30 minutes.";
    pull.check({ name: "e2e", state: "CANCELLED", log: jobLog({ run: "./e2e", output }) });
    pull.check({ name: "sibling", state: "CANCELLED", log: failingLog("it was stopped") });
    fails(pull, { name: "lint", workflow: "Style" });
    pull.check({ name: "lint", workflow: "Style", file: "other.yml" });
    pull.check({ name: "lint", workflow: "Style", state: "SKIPPED" });
    pull.check({ name: "cla", app: "CLA", state: "ACTION_REQUIRED", required: true, summary: "Sign it" });
    const found = (await checks()).filter(({ view }) => view === "waiting");

    assert.deepEqual(found.map(({ author }) => author).sort(), [
      "CI / e2e",
      "CI / test",
      "Style / lint",
      "cla",
    ]);
    assert.equal(found.find(({ author }) => author === "cla").title, "Sign it");
  });

  test("only the same cause on the base advises Defer, and a Decline ends with a pass", async (t) => {
    const { github, repository, pull, only, show, decide, publish } = await checking(t);
    repository.check("main", { name: "test", state: "FAILURE", log: NETWORK_LOG });
    fails(pull);
    const item = await only();
    assert.equal(item.advice, null);
    assert.match((await show(item)).detail.check.proofs[0].text, /nothing shows that the cause is the same/);
    repository.check("main", { name: "test", state: "FAILURE", log: failingLog() });
    assert.equal((await only()).advice, "defer");
    await decide(item, "decline", "--reply", "It is not mine.");
    await publish();
    assert.equal(github.downloads.length, 3);

    const views = [];
    for (const state of ["FAILURE", "SUCCESS", "FAILURE"]) {
      pull.push({ files: { more: `${views.length}\n` } });
      fails(pull, { state });
      views.push((await only()).view);
    }
    assert.deepEqual(views, ["done", "done", "waiting"]);
  });

  test("a re-run is for the result that I saw, and somebody else's is not claimed", async (t) => {
    const { github, pull, only, decide, publish } = await checking(t);
    fails(pull);
    await decide(await only(), "rerun");
    pull.push({ files: { more: "more\n" } });
    const { run } = fails(pull);
    pull.check({ name: "lint" });
    const item = await only();
    assert.deepEqual(standing(item), ["waiting", "failing"]);

    await decide(item, "rerun");
    const before = () => {
      run.rerun([run.job("lint")]);
      run.job("lint").finish("SUCCESS");
    };
    github.fault({ on: "run", before });
    assert.match((await publish(1)).run.outcomes[0].problem.cause, /sent no re-run/);
    assert.deepEqual([github.reruns, standing(await only())], [[], ["waiting", "failing"]]);
  });

  test("a pasted log and a failed local check are explained by the same reader", async (t) => {
    const { home, pull, sync, set, implement, preview } = await checking(t);
    await sync();
    const imported = await home.json(["import", "-", "--pr", pull.key], { input: failingLog() });
    assert.deepEqual(
      [imported.format, ...imported.findings.map(({ path, line }) => `${path}:${line}`)],
      ["log", "src/cart.js:3"],
    );

    const noise = 'i=0; while [ $i -lt 400 ]; do echo "removed build $i"; i=$((i + 1)); done';
    const error = "src/till.js:1:14: error: the till must be open";
    await set("check", `grep -q true src/till.js || { echo '${error}'; ${noise}; exit 1; }`);
    await implement("src/till.js", 1, "export const open = false;");
    const { output } = (await preview(1)).left_out[0].held;
    assert.ok(output.includes(error) && output.length <= 30, output.join("\n"));
  });
});
