// Each planted fault does what its name says, to the API and to real git.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome } from "../rig/home.mjs";
import { waitFor } from "../rig/wait.mjs";
import { ask, reply, tenLines } from "./client.mjs";
import { startGitHub } from "./index.mjs";

for (const [fault, stored, answer] of [
  [{ kind: "refused" }, 0, /socket hang up/],
  [{ kind: "stored-then-502" }, 1, /^502 <!DOCTYPE/],
  [{ kind: "stored-then-dropped" }, 1, /socket hang up/],
  [{ kind: "stored-then-cut" }, 1, /JSON/],
  [{ kind: "html-5xx", status: 500 }, 0, /^500 <!DOCTYPE/],
  [{ kind: "empty-200" }, 0, /^200 $/],
  [{ kind: "primary-limit" }, 0, /^200 {"data":null.*"RATE_LIMITED"/],
  [{ kind: "primary-limit", spelling: "RATE_LIMIT" }, 0, /^200 {"errors".*"graphql_rate_limit"/],
  [{ kind: "secondary-limit", retryAfter: 7 }, 0, /^403 .*secondary rate limit.*7$/],
  [{ kind: "forbidden" }, 0, /Reply":null.*"FORBIDDEN"/],
]) {
  test(`${JSON.stringify(fault)} stores ${stored} and strikes once`, async (t) => {
    const github = await startGitHub(t);
    const { thread } = tenLines(github);
    github.fault({ on: "addPullRequestReviewThreadReply", ...fault });
    const told = ({ status, raw, headers }) => `${status} ${raw}${headers["retry-after"] ?? ""}`;
    assert.match(await reply(github, thread).then(told, String), answer);
    assert.equal(thread.replies.length, stored);
    await reply(github, thread);
    assert.equal(thread.replies.length, stored + 1);
  });
}

test("a fault waits for its turn, and its callbacks surround the write", async (t) => {
  const github = await startGitHub(t);
  const { thread } = tenLines(github);
  const seen = [];
  const look = async () => seen.push(thread.replies.length);
  const fault = github.fault({ on: "Reply", skip: 1, before: look, after: look });
  await ask(github, "{ viewer { login } }");
  for (let count = 0; count < 3; count++) await reply(github, thread);
  assert.deepEqual([seen, fault.hits], [[1, 2], 1]);
});

test("a callback's error is thrown when the stand-in stops", async () => {
  const github = await startGitHub();
  github.fault({ on: "query", before: () => assert.fail("from the callback") });
  await ask(github, "{ viewer { login } }");
  await assert.rejects(github.stop(), /from the callback/);
});

test("only big queries time out, and they cost extra", async (t) => {
  const github = await startGitHub(t);
  github.fault({ on: "query", kind: "timeout", overNodes: 50, times: Infinity });
  const status = async (size) =>
    (await ask(github, `{ viewer { issues(first: ${size}) { nodes { id } } } }`)).status;
  assert.deepEqual(
    [await status(51), await status(50), await status(51), github.budget.used],
    [504, 200, 504, 201],
  );
});

test("a hung request ends when the server goes offline, which refuses connections", async (t) => {
  const github = await startGitHub(t);
  const fault = github.fault({ on: "graphql", kind: "hang" });
  const hung = assert.rejects(ask(github, "{ viewer { login } }"), /socket hang up/);
  await waitFor(() => fault.hits);
  await github.offline();
  await hung;
  await assert.rejects(ask(github, "{ viewer { login } }"), /ECONNREFUSED/);
  await github.online();
  assert.equal((await ask(github, "{ viewer { login } }")).status, 200);
});

async function readyToPush(t) {
  const github = await startGitHub(t);
  const { pull } = tenLines(github);
  const home = makeHome(t);
  const cwd = await home.clone(pull.repository, { branch: pull.branch });
  const git = (...args) => home.git(args, { cwd });
  await git("commit", "--allow-empty", "-m", "Mine");
  return { github, pull, git, old: pull.tip, mine: await git("rev-parse", "HEAD") };
}

test("git needs the token and the permission, and its pushes are recorded", async (t) => {
  const { github, pull, git, old, mine } = await readyToPush(t);
  await assert.rejects(
    git("ls-remote", pull.repository.url.replace("//", "//me:wrong@")),
    /Authentication failed/,
  );
  pull.repository.permission = "READ";
  await assert.rejects(git("push"), /Permission to acme\/app.git denied/);
  pull.repository.permission = "WRITE";
  await git("push");
  const ref = `refs/heads/${pull.branch}`;
  assert.deepEqual(github.pushes, [{ repository: "acme/app", ref, old, new: mine, accepted: true }]);
  assert.equal(await git("ls-remote", pull.repository.url, "refs/pull/1/head"), `${mine}\trefs/pull/1/head`);
});

test("a push can be refused by a hook, or stored and answered with 502", async (t) => {
  const { github, pull, git, old, mine } = await readyToPush(t);
  github.fault({ on: "push", kind: "pre-receive", message: "Signed commits only" });
  await assert.rejects(git("push"), /Signed commits only[\s\S]*pre-receive hook declined/);
  assert.equal(pull.tip, old);
  github.fault({ on: "push", kind: "stored-then-502" });
  await assert.rejects(git("push"), /502/);
  assert.deepEqual([pull.tip, github.pushes.map(({ accepted }) => accepted)], [mine, [false, true]]);
});

test("a colleague who pushes during my push keeps their commit", async (t) => {
  const { github, pull, git } = await readyToPush(t);
  github.fault({ on: "push", before: () => pull.push({ message: "Theirs" }) });
  await assert.rejects(git("push", "--force"), /rejected/);
  assert.deepEqual([pull.log().at(-1).subject, github.pushes[0].accepted], ["Theirs", false]);
});
