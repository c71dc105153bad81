// What syncing costs in requests and points, and what it still notices. `sync --quick` is the window's poll.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { seedPulls } from "../stand-in/index.mjs";
import { strictGitHub, test, topic } from "./scene.mjs";

async function seeded(t, size, server) {
  const github = await strictGitHub(t, server);
  const pulls = seedPulls(github, size);
  const home = makeHome(t, { github });

  /** The answer to `sync`, with what it cost as `[requests, points]`. */
  async function sync(flags = [], code = 0) {
    const [before, used] = [github.requests.length, github.budget.used];
    const answer = await home.json(["sync", ...flags], { code });
    const requests = github.requests.slice(before);
    const of = (pull) => answer.pulls.find(({ url }) => url === pull.url);
    const item = ({ pull, itemId }) => of(pull).feedback.find(({ id }) => id === itemId);
    return { ...answer, requests, of, item, cost: [requests.length, github.budget.used - used] };
  }
  return { github, pulls, home, sync, poll: (code) => sync(["--quick"], code) };
}

const items = ({ pulls }) => pulls.flatMap(({ feedback }) => feedback).length;

const tally = ({ requests }, name) => {
  const named = requests.filter(({ operation }) => operation === name);
  return [named.length, named.reduce((sum, { points }) => sum + points, 0)];
};

topic("the budget", () => {
  test("50 pull requests of 20 threads", async (t) => {
    const { github, pulls, home, sync, poll } = await seeded(t, { pulls: 50, threads: 20 });
    let early;
    const before = async () => {
      early = await home.json(["list"]);
    };
    github.fault({ on: "WholePulls", skip: 1, before });
    const first = await sync();
    assert.deepEqual([items(early), items(first), first.cost], [200, 1000, [7, 20]]);

    assert.deepEqual((await poll()).cost, [1, 3]);
    assert.deepEqual((await sync()).cost, [2, 4]);

    const [resolved, answered, edited] = [3, 17, 40].map((index) => pulls[index].threads[5]);
    resolved.resolve();
    let now = await poll();
    assert.deepEqual([now.item(resolved), items(now), now.cost], [undefined, 999, [2, 4]]);

    resolved.unresolve();
    answered.reply({ body: "And another thing." });
    pulls[20].push({ message: "More", files: { more: "more\n" } });
    pulls[30].close();
    now = await poll();
    assert.ok(now.item(resolved) && now.item(answered));
    assert.deepEqual([now.of(pulls[20]).head_commit, now.of(pulls[30])], [pulls[20].head, undefined]);
    assert.deepEqual(now.cost, [4, 6]);

    edited.comments[0].edit("Something else.");
    assert.deepEqual((await poll()).cost, [1, 3]);
    now = await sync();
    assert.deepEqual([now.item(edited).body, now.cost], ["Something else.", [3, 5]]);

    // Six are read whole, as by a poll that takes its turn.
    for (const pull of pulls.slice(0, 6)) pull.threads[0].resolve();
    assert.deepEqual((await poll()).cost, [2, 5]);

    // A base that moves has no pull request read whole.
    for (const repository of github.repositories) repository.commit("main", { files: { news: "news\n" } });
    assert.deepEqual((await poll()).cost, [2, 4]);
    assert.deepEqual((await poll()).cost, [1, 3]);
  });

  test("50 pull requests with checks, some of them failed", async (t) => {
    const { pulls, sync, poll } = await seeded(t, { pulls: 50, threads: 1 });
    const checks = pulls.map((pull) => pull.check({ name: "build", state: "PENDING" }));
    assert.deepEqual(tally(await sync(), "Checks"), [5, 5]);
    assert.deepEqual((await poll()).cost, [1, 3]);
    checks[7].finish("SUCCESS");
    assert.deepEqual((await poll()).cost, [4, 5]);
    for (const check of checks.slice(0, 3)) check.finish("FAILURE", { log: "error: it broke" });
    await poll();
    assert.deepEqual((await poll()).cost, [1, 3]);
  });

  test("500 pull requests of 20 threads cost under 1,000 points an hour", async (t) => {
    const { pulls, sync, poll } = await seeded(t, { pulls: 500, threads: 20 });
    const first = await sync();
    assert.deepEqual([items(first), first.cost], [10_000, [65, 185]]);
    const checking = await sync();
    assert.deepEqual(checking.cost, [9, 19]);
    for (const pull of pulls.slice(0, 6)) pull.threads[0].resolve();
    const reading = await poll();
    assert.deepEqual([items(reading), reading.cost], [9994, [6, 17]]);
    assert.deepEqual(tally(reading, "Headers"), [5, 15]);
    const hour = first.cost[1] + 6 * checking.cost[1] + 24 * reading.cost[1];
    assert.ok(hour < 1000, `${hour} points`);
  });

  test("long conversations cost no more requests, and a pull request of someone else's joins the poll", async (t) => {
    const { pulls, home, sync, poll } = await seeded(t, { pulls: 10, threads: 20 });
    for (const thread of pulls.flatMap(({ threads }) => threads))
      for (const author of ["me", "reviewer-b", "me"]) thread.reply({ author, body: "Hm." });
    assert.deepEqual((await sync()).cost, [3, 7]);
    const theirs = pulls[0].repository.pull({ author: "colleague" });
    await home.json(["sync", theirs.key]);
    await poll();
    assert.deepEqual((await poll()).cost, [1, 3]);
    const comment = theirs.comment({ body: "Please add a test." });
    assert.ok((await poll()).item(comment));
  });

  test("an outage does not make later polls smaller", async (t) => {
    const { github, sync, poll } = await seeded(t, { pulls: 50, threads: 1 });
    await sync();
    github.fault({ on: "Headers", kind: "html-5xx", times: 2 });
    await poll();
    assert.deepEqual((await poll()).cost, [1, 3]);
  });

  test("a review that gains a body, and a base that takes in a commit, are noticed", async (t) => {
    const { pulls, sync, poll } = await seeded(t, { pulls: 1, threads: 1 });
    const commits = ["a", "b"].map((name) => ({ message: `Add ${name}`, files: { [name]: "x\n" } }));
    const pull = pulls[0].repository.pull({ commits });
    const review = pull.review({ state: "COMMENTED", body: "" });
    await sync();
    review.edit("Please add a test for the empty cart.");
    assert.equal((await sync()).of(pull).feedback.length, 1);
    pull.base = pull.log().find(({ subject }) => subject === "Add a").oid;
    assert.equal(tally(await poll(), "WholePulls")[0], 1);
  });

  test("a thread resolved beyond the first page is noticed", async (t) => {
    const { pulls, sync, poll } = await seeded(t, { pulls: 1, threads: 130 });
    assert.equal(items(await sync()), 130);
    assert.deepEqual((await poll()).cost, [2, 4]);
    pulls[0].threads[120].resolve();
    assert.equal(items(await poll()), 129);
  });

  test("each query that times out is tried smaller, and the next process starts small", async (t) => {
    const { github, pulls, sync } = await seeded(t, { pulls: 20, threads: 55 });
    const size = ({ variables }) => Object.values(variables).filter(Array.isArray).flat().length;
    const isHeavy = (request) =>
      ({ Headers: request.nodes > 6000, WholePulls: size(request) > 5, Stamps: size(request) > 1000 })[
        request.operation
      ];
    github.fault({ on: isHeavy, kind: "timeout", penalty: 0, times: Infinity });
    const struck = ({ requests }) => requests.filter(({ fault }) => fault).map(({ operation }) => operation);
    const first = await sync();
    assert.deepEqual([items(first), struck(first)], [1100, ["Headers", "WholePulls"]]);
    assert.deepEqual(struck(await sync()), ["Stamps"]);
    for (const pull of pulls) pull.threads.at(-1).comments[0].edit("Edited.");
    const last = await sync();
    assert.deepEqual(struck(last), []);
    assert.ok(pulls.every((pull) => last.item(pull.threads.at(-1)).body === "Edited."));
  });

  test("an organisation behind single sign-on is one cheap problem, and loses nothing", async (t) => {
    const { github, pulls, sync, poll } = await seeded(t, { pulls: 40, threads: 2, repositories: 2 });
    await sync();
    const [hidden, open] = [pulls[0], pulls.at(-1)];
    hidden.repository.saml = true;
    hidden.threads[0].resolve();
    open.threads[0].resolve();
    const first = await poll(1);
    assert.deepEqual([items(first), first.problems.length], [79, 1]);
    const { status, problems, cost, pulls: kept } = await poll(1);
    assert.deepEqual([status, kept.length, problems.length, cost], ["partial", 40, 1, [1, 4]]);
    assert.match(problems[0].cause, /^acme\/project-1#1 and 19 more were not read/);
    assert.ok(problems[0].needs.url.startsWith(`${github.url}/orgs/sso`));
    hidden.repository.saml = false;
    assert.equal(items(await poll()), 78);
  });

  test("a limit that cuts a first sync short holds every process back, and what was read is kept", async (t) => {
    const { github, pulls, home, sync } = await seeded(t, { pulls: 30, threads: 1 });
    github.fault({ on: "WholePulls", skip: 1, kind: "secondary-limit", retryAfter: 2 });
    assert.equal((await sync([], 1)).code, "rate_limited");
    const limited = github.requests.at(-1).time;
    const { requests, pulls: all } = await sync();
    assert.ok(requests[0].time >= limited + 2000);
    assert.deepEqual([all.length, requests.filter((it) => it.operation === "WholePulls").length], [30, 2]);

    github.fault({ on: "graphql", kind: "primary-limit", resetIn: 1800 });
    const { problems } = await sync([], 1);
    const sent = github.requests.length;
    for (const args of [["sync"], ["sync", pulls[0].key]])
      assert.deepEqual((await home.json(args, { code: 1 })).problems[0].retry_at, problems[0].retry_at);
    assert.equal(github.requests.length, sent);

    github.token = "the-token-of-someone-else";
    await home.json(["sync"], { env: { REDRESS_TOKEN: github.token } });
  });
});
