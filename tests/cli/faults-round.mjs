// A round with one write of every kind, and what must be true of it however it was published.

import assert from "node:assert/strict";
import { makeHome, startGitHub, suggestion } from "../rig/index.mjs";

/** Most of a case is spent waiting for child programs, so many run at once. */
export const TOGETHER = { concurrency: 8 };

export const WRITES = ["push", "Reply", "Resolve", "CreateIssue", "AddComment", "RequestReview"];

export const nameOf = (request) => request.operation ?? request.kind;

/** `prepare(home)` runs before Redress has stored anything. */
export async function decidedRound(t, { prepare, tools } = {}) {
  const github = await startGitHub(t);
  const repository = github.repository("acme/app");
  const pull = repository.pull({ commits: [{ message: "Add a greeting", files: { greeting: "helo\n" } }] });
  const thread = pull.thread({ path: "greeting", line: 1, body: `A typo.\n\n${suggestion("hello")}` });
  const comment = pull.comment({ body: "Please translate the greeting too." });
  const home = makeHome(t, { github, tools });
  await prepare?.(home);
  await home.json(["sync", pull.key]);
  await home.json(["decide", pull.key, thread.itemId, "implement"]);
  await home.json(["decide", pull.key, comment.itemId, "defer", "--reply", "Not here.", "--follow-up"]);
  const run = ["run", pull.key, "--yes", "--request-review"];
  const round = { github, repository, pull, thread, comment, home, run, head: pull.tip, untrue: [] };

  // The branch is read as each reply arrives, because a later push would make an early reply look true.
  const watch = (request) => {
    const hash = /\b[0-9a-f]{7}\b/.exec(request.variables?.body?.split("<!--")[0] ?? "")?.[0];
    if (hash && !pull.log().some(({ oid }) => oid.startsWith(hash))) round.untrue.push(hash);
    return false;
  };
  github.fault({ on: watch });
  return round;
}

/** Signing changes the hashes between the preview and the push. */
export const signing = {
  tools: ["ssh-keygen"],
  async prepare(home) {
    await home.start("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", home.path("key")]).done;
    const settings = `[user]\nsigningKey = ${home.path("key")}\n[gpg]\nformat = ssh\n[commit]\ngpgSign = true\n`;
    home.write(".gitconfig", home.read(".gitconfig") + settings);
  },
};

export function assertDecided({ home, pull, thread, comment }) {
  assert.equal(home.analysis(pull, thread.itemId).keys.decision, "implement");
  assert.equal(home.analysis(pull, comment.itemId).keys.decision, "defer");
}

export async function assertPublishedOnce(round) {
  const { github, repository, pull, thread, comment, home } = round;
  await github.settled();
  const pushes = github.pushes.filter(({ accepted }) => accepted).map((push) => [push.old, push.new]);
  assert.deepEqual(pushes, [[round.head, pull.tip]]);
  assert.equal(pull.text("greeting"), "hello\n");
  assert.equal(pull.log().length, 2);
  assert.equal(thread.replies.length, 1);
  assert.match(thread.replies[0], new RegExp(`\\b${pull.tip.slice(0, 7)}\\b`));
  assert.deepEqual(round.untrue, []);
  assert.equal(thread.isResolved, true);
  assert.equal(repository.issues.length, 1);
  assert.equal(pull.replies.length, 1);
  assert.match(pull.replies[0], /Not here\.\s+Tracked in http\S+\/issues\/\d+/);
  assert.equal(pull.requested.length, 1);
  assertDecided(round);
  for (const { itemId } of [thread, comment]) assert.ok(home.analysis(pull, itemId).keys.executed_at, itemId);
  assert.deepEqual(github.violations, []);
}

/** One more `run` must finish whatever the last one left. */
export async function assertResumes(round) {
  await round.github.settled();
  assertDecided(round);
  await round.home.json(round.run);
  await assertPublishedOnce(round);
}
