// A field that the server lacks, or that the token may not read, costs its feature and nothing else.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ask } from "../stand-in/client.mjs";
import { startGitHub } from "../stand-in/index.mjs";
import { fullScene } from "./lacking-scene.mjs";
import { scene, test, topic } from "./scene.mjs";

const FEATURES = new URL("../../src-tauri/core/src/forge/github/features.rs", import.meta.url);
const OPTIONAL = [...readFileSync(FEATURES, "utf8").matchAll(/\("(\w+)", Feature::/g)].map(
  ([, name]) => name,
);
const QUEUE = ["isInMergeQueue", "isMergeQueueEnabled", "mergeQueue", "mergeQueueEntry"];

/** Syncs, which must succeed, and gives how the pull request then stands. */
async function standing({ home, pull }) {
  await home.json(["sync", pull.key]);
  return (await home.json(["status", pull.key])).pulls[0];
}

/** The same for a sync of the whole account, which gives the pull request as it is listed. */
async function synced({ home, list }) {
  await home.json(["sync"]);
  return list();
}

topic("optional fields", () => {
  for (const how of ["lacks", "refuses"]) {
    test(`a server that ${how} any one of them still syncs, and no item vanishes`, async (t) => {
      const all = await fullScene(t);
      const { github, repository, pull, thread } = all;
      const before = (await synced(all)).new_feedback;
      assert.equal(before.length, 2);
      assert.ok(OPTIONAL.length > 20);
      // A comment's number names its item, so only a server that never had the field is spared it.
      for (const field of OPTIONAL.filter((name) => how === "lacks" || name !== "fullDatabaseId")) {
        github.options[how] = [field];
        thread.comments[0].edit(`Name this after ${field}.`);
        pull.edit({ title: field });
        repository.commit("main", { files: { news: field } });
        const { new_feedback, title } = await synced(all);
        assert.deepEqual([title, new_feedback], [field, before]);
      }
    });
  }

  test("with none of them, a first sync finds the feedback and the failed job, and a reply goes out", async (t) => {
    const all = await fullScene(t, { lacks: OPTIONAL });
    const { thread, decline, publish } = all;
    assert.equal((await synced(all)).new_feedback.length, 2);
    await decline(thread);
    await publish();
    assert.equal(thread.replies.length, 1);
  });

  test("what is not known is never ready, and what does not matter holds nothing up", async (t) => {
    const all = await scene(t);
    all.pull.check({ name: "build" });
    for (const [options, isReady] of [
      [{ lacks: [...QUEUE, "rules", "compare", "event"] }, true],
      [{ refuses: ["rules", "refUpdateRule"], outOfScope: ["compare"] }, true],
      [{ lacks: ["PullRequest.statusCheckRollup"] }, false],
      [{ lacks: ["mergeStateStatus"] }, false],
      [{ lacks: ["reviewDecision"] }, false],
      [{ refuses: ["isMergeQueueEnabled"] }, false],
      [{ outOfScope: QUEUE }, false],
    ]) {
      Object.assign(all.github.options, { lacks: [], refuses: [], outOfScope: [] }, options);
      assert.equal((await standing(all)).is_ready, isReady, JSON.stringify(options));
    }
  });

  test("a conflict is found without the merge queue, and stays once conflicts cannot be read", async (t) => {
    const all = await scene(t, { server: { refuses: QUEUE } });
    const { github, repository } = all;
    repository.commit("main", { files: { "cart.txt": "another cart\n" } });
    const found = (await synced(all)).new_feedback;
    assert.match(found.join(), /^conflict-/);
    github.options.refuses = ["mergeable"];
    assert.deepEqual((await synced(all)).new_feedback, found);
  });

  test("without a run's event, a pass does not stand for the failure of a job of the same name", async (t) => {
    const all = await scene(t, { server: { lacks: ["WorkflowRun.event"] } });
    const { pull } = all;
    pull.check({ name: "build", event: "push", state: "FAILURE" });
    pull.check({ name: "build" });
    assert.match((await synced(all)).new_feedback.join(), /^check-/);
  });

  test("the stand-in fails a test that asks for nodes with no ids", async () => {
    const github = await startGitHub(null);
    await ask(github, "{ nodes(ids: []) { id } }");
    await assert.rejects(github.stop(), /with no ids/);
  });
});
