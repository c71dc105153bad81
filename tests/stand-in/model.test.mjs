// What the API tells follows the real repository, and is as untidy as GitHub's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome } from "../rig/home.mjs";
import { ask, read, reply, tenLines } from "./client.mjs";
import { loadCorpus } from "./corpus.mjs";
import { startGitHub } from "./index.mjs";

test("files keep their bytes and modes, in a fork too", async (t) => {
  const repository = (await startGitHub(t)).repository("acme/app");
  const content = Buffer.from([0xff, 0x0d, 0x0a, 0x00]);
  const files = { 'é "x".sh': { content, mode: "100755" }, "README.md": null };
  const pull = repository.pull({
    from: repository.fork("me/app-1"),
    commits: [{ message: "One" }, { message: "Two", files }],
  });
  assert.deepEqual(pull.file('é "x".sh'), { content, mode: "100755" });
  assert.equal(pull.file("README.md"), null);
  assert.deepEqual(
    pull.log().map(({ subject }) => subject),
    ["One", "Two"],
  );
  assert.equal(repository.tip(pull.branch), null);
  pull.deleteFork();
  const told = await read(pull.github, pull, "headRepository { url } headRefOid");
  assert.deepEqual(told, { headRepository: null, headRefOid: pull.log()[1].oid });
});

test("a thread moves with its lines, lags on request, and is outdated when they change", async (t) => {
  const github = await startGitHub(t);
  const { pull, lines } = tenLines(github);
  const thread = pull.thread({ path: "a.txt", startLine: 2, line: 3 });
  const place = async () =>
    Object.values(await read(github, thread, "startLine line originalLine isOutdated"));
  assert.equal(thread.diffHunk, "@@ -0,0 +1,10 @@\n+line 1\n+line 2\n+line 3");

  pull.lag();
  const tip = pull.push({
    files: { "a.txt": lines.toSpliced(3, 0, "after\n").toSpliced(1, 0, "before\n").join("") },
  });
  assert.deepEqual(await place(), [2, 3, 3, false]);
  assert.notEqual((await read(github, pull, "headRefOid")).headRefOid, tip);
  pull.catchUp();
  assert.deepEqual(await place(), [3, 4, 3, false]);

  const forced = pull.forcePush({ files: { "a.txt": lines.toSpliced(2, 0, "between\n").join("") } });
  assert.deepEqual(await place(), [null, null, 3, true]);
  const { commits } = await read(github, pull, "commits(first: 9) { nodes { commit { oid } } }");
  assert.deepEqual(
    commits.nodes.map(({ commit }) => commit.oid),
    [thread.commit, forced],
  );
});

test("threads can be on deleted lines and whole files, but not past a file's end", async (t) => {
  const github = await startGitHub(t);
  const pull = github
    .repository("acme/app", { files: { a: "1\n2\n3\n" } })
    .pull({ commits: [{ files: { a: "1\n3\n" } }] });
  const left = pull.thread({ path: "a", line: 2, side: "LEFT" });
  assert.equal(left.diffHunk, "@@ -1,3 +1,2 @@\n 1\n-2");
  const whole = await read(github, pull.thread({ path: "a" }), "subjectType line isOutdated");
  assert.deepEqual(whole, { subjectType: "FILE", line: null, isOutdated: false });
  assert.throws(() => pull.thread({ path: "a", line: 3 }), /has no line 3/);
  pull.push({ files: { a: "1\n2\n3\n4\n" } });
  assert.equal(left.place.isOutdated, true);
});

test("a merge lands on the base and freezes the pull request", async (t) => {
  const github = await startGitHub(t);
  const { pull } = tenLines(github);
  pull.merge({ deleteBranch: true });
  const told = await read(github, pull, "state headRef { name } commits { totalCount }");
  assert.deepEqual(told, { state: "MERGED", headRef: null, commits: { totalCount: 1 } });
  assert.equal(pull.repository.git.log(pull.repository.tip("main")).at(-1).parents[1], pull.head);
});

test("a reply makes an empty review, unless my pending review swallows it", async (t) => {
  const github = await startGitHub(t);
  const { pull, thread } = tenLines(github);
  const state = async (body) =>
    (await reply(github, thread, body)).data.addPullRequestReviewThreadReply.comment.state;
  pull.review({ state: "PENDING", author: "reviewer-b", body: "Theirs" });
  assert.equal(await state("Seen"), "SUBMITTED");
  pull.review({ state: "PENDING", author: "me", body: "Mine" });
  assert.equal(await state("Unseen"), "PENDING");
  assert.deepEqual(thread.replies, ["Seen"]);
  const { reviews } = await read(github, pull, "reviews(first: 9) { nodes { body } }");
  assert.deepEqual(
    reviews.nodes.map(({ body }) => body),
    ["", "", "Mine"],
  );
});

test("authors can be null, bots have no suffix, ids pass 2^32 and lists hold nulls", async (t) => {
  const github = await startGitHub(t, { nullEntries: ["comments"] });
  const { pull } = tenLines(github);
  const comment = pull.comment({ author: null });
  pull.comment({ author: "coderabbitai[bot]" });
  const { comments } = await read(
    github,
    pull,
    "comments(first: 9) { nodes { author { __typename login } } }",
  );
  assert.deepEqual(comments.nodes, [
    null,
    { author: null },
    { author: { __typename: "Bot", login: "coderabbitai" } },
  ]);
  assert.ok(BigInt((await read(github, comment, "fullDatabaseId")).fullDatabaseId) > 2n ** 32n);
  await assert.rejects(read(github, comment, "databaseId"), /32-bit/);
});

test("a pull request behind SAML is a null with an error beside the others", async (t) => {
  const github = await startGitHub(t);
  for (const name of ["a/one", "b/two", "c/three"])
    github.repository(name, { saml: name === "b/two" }).pull();
  const { data, errors, headers } = await ask(
    github,
    "{ viewer { pullRequests(first: 9) { nodes { number } } } }",
  );
  assert.deepEqual(data.viewer.pullRequests.nodes, [{ number: 1 }, null, { number: 1 }]);
  assert.deepEqual(
    [errors[0].type, errors[0].path.at(-1), errors[0].extensions],
    ["FORBIDDEN", 1, { saml_failure: true }],
  );
  assert.match(headers["x-github-sso"], /^required; url=/);
});

test("a corpus is loaded whole, with its code at the commented lines", async (t) => {
  const github = await startGitHub(t);
  const thread = { kind: "thread", bot: "human", login: "reviewer-b", body: "Hm.", path: "a.js" };
  const records = [
    { ...thread, bot: "copilot", login: "Copilot", diff_hunk: "@@ -7,3 +9,3 @@\n kept\n-old\n+new" },
    { ...thread, line: null, original_line: 1, diff_hunk: "@@ -0,0 +1,4 @@\n+other" },
    { kind: "review", body: "A review" },
    { kind: "conversation", body: "A comment" },
  ];
  const home = makeHome(t);
  const loaded = loadCorpus(
    github,
    home.write("corpus", `\uFEFF${records.map((each) => JSON.stringify(each)).join("\r\n")}`),
  );
  assert.equal(loaded.length, 4);
  const [current, outdated] = loaded.filter(({ record }) => record.kind === "thread");
  assert.equal(current.pull.text("a.js").split("\n")[current.comment.thread.place.line - 1], "new");
  assert.equal(current.comment.author.login, "copilot-pull-request-reviewer");
  assert.deepEqual([outdated.pull.text("a.js"), outdated.comment.thread.place.isOutdated], ["other\n", true]);
  assert.throws(() => loadCorpus(github, home.write("bad", "\n{}")), /line 2: "kind"/);
});
