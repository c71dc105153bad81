// `redress status`: whose turn it is and what blocks, as a poll finds it.

import assert from "node:assert/strict";
import { seedPulls } from "../stand-in/index.mjs";
import { scene, test, topic } from "./scene.mjs";

async function board(t, options) {
  const it = await scene(t, options);
  const rows = async (code = 0) => (await it.home.json(["status"], { code })).pulls;
  const standing = async () => {
    const [{ turn, blockers, next }] = await rows();
    return [turn, blockers.map(({ kind }) => kind), next];
  };
  return { ...it, rows, standing };
}

topic("the board", () => {
  for (const isRuleset of [false, true]) {
    test(`it follows a pull request to ready, under ${isRuleset ? "a ruleset" : "classic rules"}`, async (t) => {
      const { repository, pull, home, standing } = await board(t, { server: { isOld: !isRuleset } });
      repository.protect("main", { checks: ["build"], approvals: 1, isRuleset });
      assert.deepEqual(await standing(), [
        "reviewers",
        ["approval_missing", "check_missing"],
        "merge_when_ready",
      ]);
      const { updatedAt } = pull;
      pull.review({ state: "APPROVED" });
      pull.updatedAt = updatedAt;
      const check = pull.check({ name: "build", state: "PENDING" });
      assert.deepEqual(await standing(), ["checks", ["check_running"], "merge_when_ready"]);
      check.finish("FAILURE", { log: "error: it broke" });
      assert.deepEqual(await standing(), ["me", ["check_failed"], "answer"]);
      assert.match(
        (await home.run(["status", pull.key])).stdout,
        /Your turn.*blocked: The check build failed/s,
      );
      pull.check({ name: "build" });
      assert.deepEqual(await standing(), ["me", [], "merge"]);
    });
  }

  test("a base that moves is noticed, and a quiet poll is one request", async (t) => {
    const { github, repository, rows } = await board(t);
    const seen = async () => (await rows()).map((row) => [row.behind, row.mergeable, row.is_ready]);
    assert.deepEqual(await seen(), [[0, "clean", true]]);
    repository.commit("main", { files: { news: "news\n" } });
    assert.deepEqual(await seen(), [[1, "clean", true]]);
    repository.commit("main", { files: { "cart.txt": "another cart\n" } });
    assert.deepEqual(await seen(), [[2, "conflicting", false]]);
    const before = github.requests.length;
    await rows();
    assert.equal(github.requests.length - before, 1);
  });

  test("what is not known is not ready, and hides no pull request", async (t) => {
    const { github, repository, pull, rows, standing } = await board(t);
    pull.mergeable = "UNKNOWN";
    assert.deepEqual((await standing())[1], ["unknown"]);
    pull.mergeable = null;
    assert.deepEqual((await standing())[1], []);

    repository.commit("main", { files: { news: "news\n" } });
    const fault = github.fault({ on: "MergeStates", kind: "html-5xx", times: 9 });
    assert.equal((await rows(1))[0].is_ready, false);
    fault.clear();
    assert.equal((await rows())[0].is_ready, true);

    pull.mergeStateStatus = "FORBIDDEN";
    assert.deepEqual((await standing())[1], ["unknown"]);
  });

  test("a merge state that cannot be read leaves no old one standing, and fails no sync", async (t) => {
    const { github, home, rows } = await board(t);
    seedPulls(github, { pulls: 55, threads: 0 });
    assert.ok((await rows()).every((row) => row.is_ready));
    for (const repository of github.repositories) repository.commit("main", { files: { news: "news\n" } });
    github.fault({ on: "MergeStates", kind: "html-5xx", times: 99 });
    assert.equal((await home.json(["sync", "--quick"], { code: 1 })).status, "partial");
    await github.offline();
    assert.ok((await rows(1)).every((row) => row.blockers[0].kind === "unknown"));
  });

  test("stacked pull requests follow their parent, whoever's it is", async (t) => {
    const { repository, pull, rows } = await board(t);
    const child = repository.pull({ base: pull.branch });
    const theirs = repository.pull({ author: "colleague" });
    repository.pull({ base: child.branch });
    repository.pull({ base: theirs.branch });
    const chain = async () => (await rows()).map((row) => [row.number, row.depth, row.parent, row.turn]);
    assert.deepEqual(await chain(), [
      [5, 0, "acme/app#3", "parent"],
      [1, 0, null, "me"],
      [2, 1, "acme/app#1", "parent"],
      [4, 2, "acme/app#2", "parent"],
    ]);
    theirs.merge();
    const [orphan] = await rows();
    assert.deepEqual([orphan.parent, orphan.blockers[0].kind], [null, "merged_parent"]);
  });

  test("with no network it shows what it last knew, and says so", async (t) => {
    const { github, home, rows } = await board(t);
    await rows();
    await github.offline();
    const { status, code, pulls } = await home.json(["status"], { code: 1 });
    assert.deepEqual([status, code, pulls.length], ["partial", "unreachable", 1]);
  });
});
