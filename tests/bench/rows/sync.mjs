// What syncing costs in requests, points, time and memory.

import assert from "node:assert/strict";
import { ask } from "../../stand-in/client.mjs";
import { mb, median, ms, ratio, repeat, timed } from "../figures.mjs";
import { peakResident } from "../processes.mjs";
import { PATIENT } from "../scenes.mjs";

const POLL = ["sync", "--quick"];
/** An hour of polls, two minutes apart. Every fifth also checks for edits, as a sync by hand does. */
const HOUR = { quick: 24, full: 6 };
const MINE = "query { viewer { pullRequests(states: OPEN, first: 100) { nodes { id } } } }";
const ONE_PULL = `query($id: ID!) { node(id: $id) { ... on PullRequest {
  reviewThreads(first: 100) { nodes { isResolved comments(first: 100) { nodes { body } } } }
  reviews(first: 100) { nodes { body } } comments(first: 100) { nodes { body } } } } }`;

async function cost(github, work) {
  const before = github.requests.length;
  await work();
  const sent = github.requests.slice(before);
  return { requests: sent.length, points: sent.reduce((sum, request) => sum + (request.points ?? 0), 0) };
}

const costText = ({ requests, points }) =>
  `${requests} request${requests === 1 ? "" : "s"}, ${points} points`;

/** The plain way: who am I, which are mine, and a query for each pull request. */
function peerCost(github) {
  const answer = async (query, variables) => {
    const { data, errors } = await ask(github, query, variables);
    assert.equal(errors, undefined);
    return data;
  };
  return cost(github, async () => {
    await answer("query { viewer { login } }");
    for (const { id } of (await answer(MINE)).viewer.pullRequests.nodes) await answer(ONE_PULL, { id });
  });
}

const items = async (home) =>
  (await home.json(["list"], PATIENT)).pulls.flatMap((pull) => pull.feedback).length;

export async function* sync(scenes) {
  const { github, home } = await scenes.seeded(50);
  // Each request is held while the cache is listed.
  let early = 0;
  const before = async () => {
    early ||= await items(home);
  };
  const watch = github.fault({ on: "query", times: Infinity, before });
  const own = await cost(github, () => home.json(["sync"], PATIENT));
  watch.clear();
  assert.equal(await items(home), 1000);
  yield {
    work: "First sync, 50 PRs of 20 threads",
    goal: "at most 12 requests and 60 points; items before it ends",
    figure: `${costText(own)}, ${early} items early; a query for each PR: ${costText(await peerCost(github))}`,
    isMet: own.requests <= 12 && own.points <= 60 && early > 0,
  };
}

export async function* poll(scenes) {
  const { github, home, pulls } = await scenes.seeded(50);
  await home.json(["sync"], PATIENT);
  const own = await cost(github, () => home.json(POLL));
  pulls[17].threads[3].resolve();
  await home.json(POLL);
  const notices = (await items(home)) === 999;
  yield {
    work: "A poll with nothing new, 50 PRs",
    goal: "at most 2 requests and 5 points; notices a resolved thread",
    figure: `${costText(own)}, ${notices ? "noticed" : "not noticed"}; a query for each PR: ${costText(await peerCost(github))}`,
    isMet: own.requests <= 2 && own.points <= 5 && notices,
  };
}

/** The time and the peak memory of a first sync and a listing. */
async function firstSync(home, count) {
  let peak = 0;
  const run = async (command) => {
    const child = home.spawn([command, "--json"]);
    const timer = setInterval(() => {
      peak = Math.max(peak, peakResident(child.process.pid));
    }, 5);
    const { code, stdout, stderr } = await child.done.finally(() => clearInterval(timer));
    assert.equal(code, 0, stderr);
    return stdout;
  };
  let listed;
  const time = await timed(async () => {
    await run("sync");
    listed = await run("list");
  });
  assert.equal(JSON.parse(listed).pulls.flatMap((pull) => pull.feedback).length, count * 20);
  return { time, peak };
}

export async function* scale(scenes) {
  const [few, scene] = [await scenes.seeded(50), await scenes.seeded(500)];
  // They take turns, so that both meet the same load.
  const runs = await repeat(3, async () => [
    await firstSync(scenes.home({ github: few.github }), 50),
    await firstSync(scenes.home({ github: scene.github }), 500),
  ]);
  const [small, large] = [0, 1].map((size) => ({
    time: median(runs.map((run) => run[size].time)),
    peak: median(runs.map((run) => run[size].peak)),
  }));
  const against = { most: 12, peerName: "50 PRs" };
  yield ratio({
    work: "Sync and list 500 PRs: time",
    own: large.time,
    peer: small.time,
    unit: ms,
    ...against,
  });
  yield ratio({ work: "The same: peak memory", own: large.peak, peer: small.peak, unit: mb, ...against });

  await scene.home.json(["sync"], PATIENT);
  const quick = await cost(scene.github, () => scene.home.json(POLL, PATIENT));
  const full = await cost(scene.github, () => scene.home.json(["sync"], PATIENT));
  const points = quick.points * HOUR.quick + full.points * HOUR.full;
  yield {
    work: "An hour of polling 500 quiet PRs",
    goal: "under 1,000 points",
    figure: `${points} points: ${HOUR.quick} polls of ${quick.points} and ${HOUR.full} of ${full.points}`,
    isMet: points < 1000,
  };
}
