// What GitHub will refuse shows in the preview, and is never sent.

import assert from "node:assert/strict";
import { assertFixed, assertNothingSent, BOT, REASON, scene, test, topic } from "./scene.mjs";

const COPILOT = "copilot-pull-request-reviewer[bot]";
const FINE_GRAINED = { token: "github_pat_standin", scopes: null };
const OUTSIDER = { fork: "me/app", repository: { permission: "READ" } };

const ask = (pull, options) =>
  pull.thread({ path: "cart.txt", line: 5, body: "Why is this needed?", ...options });
const requested = (pull) => pull.requested.map(({ login }) => login);
const operations = (github) => github.mutations.map(({ operation }) => operation);

topic("the preview knows of", () => {
  for (const fork of [undefined, "me/app"])
    test(`an archived repository${fork ? ", though the fork is not" : ""}`, async (t) => {
      const { github, repository, pull, implement, decline, preview, publish } = await scene(t, { fork });
      await implement("cart.txt", 2, "basket 2");
      await decline(ask(pull));
      repository.archived = true;
      const { gate, left_out, counts } = await preview(1);
      assert.match(gate, /acme\/app is archived/);
      assert.match(left_out[0].held.problem.cause, /acme\/app is archived/);
      assert.deepEqual([counts.commits, counts.replies, counts.resolves], [0, 0, 0]);
      await publish(1);
      assertNothingSent(github);
    });

  test("an archived fork, whose pull request still takes replies", async (t) => {
    const { pull, implement, decline, preview } = await scene(t, { fork: "me/app" });
    await implement("cart.txt", 2, "basket 2");
    await decline(ask(pull));
    pull.headRepository.archived = true;
    const { left_out, counts } = await preview(1);
    assert.match(left_out[0].held.problem.cause, /me\/app is archived/);
    assert.deepEqual([counts.commits, counts.replies], [0, 1]);
  });

  test("a locked conversation, in which only those with write access reply", async (t) => {
    const { github, repository, pull, implement, decline, preview } = await scene(t, {
      ...OUTSIDER,
      locked: true,
    });
    await implement("cart.txt", 2, "basket 2");
    await decline(pull.comment({ body: "Please add a test for the empty cart." }));
    const { entries, counts } = await preview();
    assert.deepEqual([counts.commits, counts.replies, counts.resolves], [1, 0, 0]);
    assert.deepEqual(
      entries.map(({ route }) => route),
      ["draft", "draft"],
    );
    for (const { route_note } of entries) assert.match(route_note, /locked/);
    repository.permission = "WRITE";
    assert.equal((await preview()).counts.replies, 2);
    assertNothingSent(github);
  });

  test("a thread that takes no reply from me", async (t) => {
    const { github, pull, decline, publish } = await scene(t);
    await decline(ask(pull, { canReply: false, author: BOT }));
    const { round, run } = await publish();
    assert.match(round.entries[0].route_note, /does not let your account or token reply/);
    assert.equal(run.outcomes[0].draft, REASON);
    assertNothingSent(github);
  });

  test("a thread that I may not resolve", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    const thread = await implement("cart.txt", 2, "basket 2", { canResolve: false });
    const { round } = await publish();
    assert.deepEqual([round.counts.resolves, round.entries[0].resolve], [0, null]);
    assert.match(round.warnings.join(), /does not let your account or token resolve/);
    assertFixed(pull, thread);
    assert.deepEqual(operations(github), ["Reply"]);
  });

  test("a repository with no issues", async (t) => {
    const { pull, decide, preview } = await scene(t, { repository: { hasIssues: false } });
    await decide(ask(pull), "defer", "--follow-up");
    const { left_out, counts } = await preview(1);
    assert.match(left_out[0].held.problem.cause, /issues turned off/);
    assert.equal(counts.issues, 0);
  });

  for (const permission of ["MODERATE", "TRIAGE_PLUS"])
    test(`the role ${permission}, which may not push`, async (t) => {
      const { implement, preview } = await scene(t, { repository: { permission } });
      await implement("cart.txt", 2, "basket 2");
      assert.match((await preview(1)).left_out[0].held.problem.cause, /may not push to acme\/app/);
    });

  test("a fork's author, who may not request a review", async (t) => {
    const { github, pull, implement, publish } = await scene(t, OUTSIDER);
    const thread = await implement("cart.txt", 2, "basket 2");
    const { round } = await publish(0, "--request-review");
    assert.deepEqual([round.reviewers, round.counts.review_requests], [[], 0]);
    assert.match(round.warnings.join(), /triage or write access to acme\/app/);
    assert.doesNotMatch(round.warnings.join(), /token/);
    assertFixed(pull, thread);
    assert.deepEqual(operations(github), ["Reply", "Resolve"]);
  });

  test("a token that lacks the scope for a workflow file", async (t) => {
    const path = ".github/workflows/ci.yml";
    const commits = [{ message: "Add CI", files: { [path]: "on: push\n" } }];
    const { github, implement, preview } = await scene(t, { commits, server: { scopes: "repo" } });
    await implement(path, 1, "on: pull_request");
    assert.match((await preview()).warnings.join(), /`workflow` scope/);
    github.options.scopes = "repo, workflow";
    assert.deepEqual((await preview()).warnings, []);
  });
});

topic("Copilot", () => {
  async function reviewed(t, options) {
    const made = await scene(t, options);
    for (const author of [COPILOT, BOT]) made.pull.review({ author });
    await made.implement("cart.txt", 2, "basket 2");
    return made;
  }

  test("is asked to review again, and other bots are not", async (t) => {
    const { github, pull, publish } = await reviewed(t);
    assert.equal((await publish(0, "--request-review")).round.counts.review_requests, 2);
    assert.deepEqual(requested(pull), ["reviewer-a", "copilot-pull-request-reviewer"]);
    assert.deepEqual(operations(github).slice(-2), ["RequestReview", "RequestCopilot"]);
    await publish(0, "--request-review");
  });

  test("is not asked twice when its review arrives before an interrupted run is resumed", async (t) => {
    const { github, pull, home, publish } = await reviewed(t);
    const child = home.spawn(["run", pull.key, "--yes", "--request-review"]);
    const fault = github.fault({ on: "RequestCopilot", after: () => child.kill() });
    await child.done;
    assert.equal(fault.hits, 1);
    pull.requested = [];
    pull.review({ author: COPILOT });
    await publish();
    assert.deepEqual(requested(pull), ["reviewer-a"]);
  });

  test("is not offered by a server that cannot ask it", async (t) => {
    const { pull, publish } = await reviewed(t, { server: { isOld: true } });
    assert.equal((await publish(0, "--request-review")).round.counts.review_requests, 1);
    assert.deepEqual(requested(pull), ["reviewer-a"]);
  });

  test("says why it will not review", async (t) => {
    const { pull, publish } = await reviewed(t);
    pull.copilotRefusal = "NO_QUOTA_REMAINING";
    const { problems } = await publish(1, "--request-review");
    assert.match(problems[0].cause, /The others were asked\. Copilot was not asked.*quota/);
  });
});

topic("a fine-grained token's limits are named", () => {
  test("in the preview of a pull request to another owner's repository", async (t) => {
    const { pull, decline, preview } = await scene(t, { ...OUTSIDER, server: FINE_GRAINED });
    await decline(ask(pull));
    assert.match((await preview()).warnings.join(), /one owner.*other people's public repositories/);
  });

  for (const on of ["Reply", "push-start"])
    test(`when ${on} is refused`, async (t) => {
      const { github, implement, publish } = await scene(t, { server: FINE_GRAINED });
      await implement("cart.txt", 2, "basket 2");
      github.fault({ on, kind: "forbidden", times: Infinity });
      const { round, problems } = await publish(1);
      assert.deepEqual(round.warnings, []);
      assert.match(problems[0].next_step, /one owner.*public repositories.*Issues.*Workflows/);
    });
});
