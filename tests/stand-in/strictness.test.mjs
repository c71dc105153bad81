// The stand-in refuses what GitHub refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, read, reply, tenLines } from "./client.mjs";
import { startGitHub } from "./index.mjs";

const VIEWER = "{ viewer { login } }";
const pulls = (args, fields = "id") => `{ viewer { pullRequests${args} { nodes { ${fields} } } } }`;
const nested = (count, comments) =>
  pulls(
    `(first: ${count})`,
    `reviewThreads(first: 100) { nodes { comments(first: ${comments}) { nodes { id } } } }`,
  );

test("a request needs the token and a User-Agent", async (t) => {
  const github = await startGitHub(t);
  assert.deepEqual((await ask(github, VIEWER)).data, { viewer: { login: "me" } });
  assert.equal((await ask(github, VIEWER, {}, { authorization: "Bearer wrong" })).status, 401);
  assert.equal((await ask(github, VIEWER, {}, { authorization: null })).status, 401);
  assert.equal((await ask(github, VIEWER, {}, { "user-agent": null })).status, 403);
  assert.equal((await fetch(`${github.url}/api/v3/graphql`, { method: "POST" })).status, 404);
});

const RESOLVE = 'resolveReviewThread(input: { threadId: "x" }) { clientMutationId }';

for (const [name, query, reason] of [
  ["no page size", pulls(""), /must provide a `first` or `last`/],
  ["a page of 101", pulls("(first: 101)"), /1 to 100/],
  ["a page of 0", pulls("(last: 0)"), /1 to 100/],
  ["both ends", pulls("(first: 1, last: 1)"), /both `first` and `last`/],
  [
    "a large page in a fragment",
    `${pulls("(first: 1)", "...F")} fragment F on PullRequest { commits(first: 500) { nodes { __typename } } }`,
    /1 to 100/,
  ],
  ["too many nodes", nested(50, 100), /505,050 possible nodes/],
  ["an unknown field", "{ viewer { nickname } }", /Cannot query field "nickname"/],
  ["a field that older servers lack", pulls("(first: 1)", "repository { fullDatabaseId }"), /2024 schema/],
  ["an unmodelled field", pulls("(first: 1)", "milestone { id }"), /does not model PullRequest.milestone/],
  ["an unmodelled argument", pulls('(first: 1, labels: ["a"])'), /does not model the argument labels/],
  ["two mutations", `mutation { a: ${RESOLVE} b: ${RESOLVE} }`, /one mutation/],
  ["a missing variable", "query($id: ID!) { node(id: $id) { id } }", /was not provided/],
  ["bad syntax", "{ viewer {", /Syntax Error/],
]) {
  test(`${name} is refused, even with no data`, async (t) => {
    const github = await startGitHub(t);
    const { status, data, errors } = await ask(github, query);
    assert.deepEqual([status, data], [200, undefined]);
    assert.match(errors[0].message, reason);
    assert.deepEqual(github.violations, [errors[0].message]);
  });
}

test("points follow the sizes asked for, until the budget is spent", async (t) => {
  const github = await startGitHub(t, { points: 52 });
  assert.equal((await ask(github, nested(50, 20))).headers["x-ratelimit-remaining"], "1");
  await ask(github, nested(1, 100));
  assert.deepEqual(
    github.requests.map(({ nodes, points }) => [nodes, points]),
    [
      [105_050, 51],
      [10_101, 1],
    ],
  );
  const { status, errors, headers } = await ask(github, VIEWER);
  assert.deepEqual([status, errors[0].type, headers["x-ratelimit-remaining"]], [200, "RATE_LIMITED", "0"]);
});

test("a server with limits off sends no limit headers", async (t) => {
  const { data, headers } = await ask(await startGitHub(t, { points: null }), "{ rateLimit { cost } }");
  assert.deepEqual([data.rateLimit, headers["x-ratelimit-limit"]], [null, undefined]);
});

test("a body holds 1 to 65,536 code points", async (t) => {
  const github = await startGitHub(t);
  const { thread } = tenLines(github);
  assert.match((await reply(github, thread, "x".repeat(65_537))).errors[0].message, /too long/);
  assert.match((await reply(github, thread, " ")).errors[0].message, /blank/);
  await reply(github, thread, "😀".repeat(65_536));
  assert.deepEqual(thread.replies, ["😀".repeat(65_536)]);
});

test("mutations closer than the gap meet the secondary limit", async (t) => {
  const github = await startGitHub(t, { mutationGap: 60_000 });
  const { thread } = tenLines(github);
  assert.deepEqual([(await reply(github, thread)).status, (await reply(github, thread)).status], [200, 403]);
  assert.equal(thread.replies.length, 1);
});

test("a newer input passes only where it is allowed", async (t) => {
  const query =
    "mutation($input: RequestReviewsInput!) { requestReviews(input: $input) { clientMutationId } }";
  for (const [options, expected] of [
    [{}, ["helper"]],
    [{ newerFields: [] }, []],
  ]) {
    const github = await startGitHub(t, options);
    const { pull } = tenLines(github);
    await ask(github, query, { input: { pullRequestId: pull.id, botIds: [github.actor("helper[bot]").id] } });
    assert.deepEqual(
      pull.requested.map(({ login }) => login),
      expected,
    );
  }
});

test("pages reach the end, and a cursor serves only its own list", async (t) => {
  const github = await startGitHub(t);
  const { pull } = tenLines(github);
  for (let count = 1; count <= 101; count++) pull.comment({ body: `${count}` });
  const page = (list, after) =>
    `${list}(first: 100, after: ${JSON.stringify(after)}) { nodes { body } pageInfo { hasNextPage endCursor } }`;
  const first = (await read(github, pull, page("comments", null))).comments;
  const second = (await read(github, pull, page("comments", first.pageInfo.endCursor))).comments;
  assert.deepEqual([first.nodes.length, first.pageInfo.hasNextPage], [100, true]);
  assert.deepEqual([second.nodes, second.pageInfo.hasNextPage], [[{ body: "101" }], false]);
  await assert.rejects(read(github, pull, page("reviews", first.pageInfo.endCursor)), /valid cursor/);
});
