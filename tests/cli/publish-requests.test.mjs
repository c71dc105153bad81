// What publishing asks of GitHub for each item, and that the few requests still catch what changes on the way.

import assert from "node:assert/strict";
import { nameOf } from "./faults-round.mjs";
import { assertFixed, BOT, lines, scene, suggestion, test, topic } from "./scene.mjs";

async function threeFixes(t) {
  const all = await scene(t);
  const threads = [2, 5, 8].map((line) =>
    all.pull.thread({ path: "cart.txt", line, body: suggestion(`fixed ${line}`) }),
  );
  await all.home.json(["decide", all.pull.key, ...threads.map(({ itemId }) => itemId), "implement"]);
  return { ...all, threads };
}

topic("the requests of publishing", () => {
  test("each further fix takes four, even while the pull request lags behind the push", async (t) => {
    const { github, pull, threads, publish } = await threeFixes(t);
    pull.lag();
    await publish();
    const names = github.requests.map(nameOf);
    const each = ["OneThread", "Reply", "OneThread", "Resolve"];
    const further = names.slice(names.indexOf("Resolve") + 1, names.lastIndexOf("Resolve") + 1);
    assert.deepEqual(further, [...each, ...each]);
    assert.ok(!names.slice(names.indexOf("push")).includes("fetch"), "the clone holds what it has pushed");
    for (const thread of threads) assertFixed(pull, thread);
  });

  test("a colleague's commit between two items stops no reply, and a force push stops the next", async (t) => {
    const { github, pull, threads, publish } = await threeFixes(t);
    const commits = [{ message: "Add a note", files: { "note.txt": "A note.\n" } }];
    const add = () => {
      pull.lag();
      pull.push(commits);
    };
    const moves = [add, () => pull.forcePush(commits, { drop: 4 })];
    github.fault({ on: "Resolve", times: 2, after: () => moves.shift()() });
    const { run } = await publish(1);
    assert.deepEqual(
      threads.map((thread) => [thread.replies.length, thread.isResolved]),
      [
        [1, true],
        [1, true],
        [0, false],
      ],
    );
    assert.match(run.outcomes.find(({ problem }) => problem).problem.cause, /is not on .* any more/);
  });

  test("the new head's checks are known when it ends, and an earlier fix is not reported as declined", async (t) => {
    const { github, pull, home, implement, decide, publish, list } = await scene(t);
    const fixed = pull.thread({ path: "till.txt", line: 2, author: BOT, body: suggestion("two") });
    pull.push([{ message: "Change the till", files: { "till.txt": lines("till", { 2: "two" }) } }]);
    await home.json(["analyze", pull.key]);
    await decide(fixed, "decline");
    await implement("cart.txt", 2, "two");
    github.fault({ on: "Reply", after: () => pull.check({ name: "test", state: "FAILURE" }) });
    const { run } = await publish();
    assert.equal(run.summary, "1 fixed, 1 already fixed");
    const names = github.requests.map(nameOf);
    assert.ok(names.slice(names.lastIndexOf("Resolve")).includes("MergeStates"));
    assert.deepEqual(
      (await list()).feedback.map(({ kind }) => kind),
      ["check"],
    );
  });
});
