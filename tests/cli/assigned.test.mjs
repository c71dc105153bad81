// Pull requests that somebody else opened and that are mine to finish.

import assert from "node:assert/strict";
import { scene, test, topic } from "./scene.mjs";

const AGENT = "copilot-swe-agent[bot]";
const names = ({ pulls }) => pulls.map(({ name }) => name).sort();
const ask = (pull, line, author) =>
  pull.thread({ path: "cart.txt", line, author, body: `Line ${line} can overflow.` });

topic("a pull request that is assigned to me", () => {
  test("is listed while it is, and adds no request or point to a poll", async (t) => {
    const { github, repository, home } = await scene(t);
    const [agents, colleagues] = [AGENT, "colleague"].map((author) =>
      repository.pull({ author, assignees: ["me"] }),
    );
    repository.pull({ author: AGENT, assignees: ["colleague"] });
    const poll = async () => names(await home.json(["sync", "--quick"]));
    assert.deepEqual(await poll(), ["acme/app#1", agents.key, colleagues.key]);
    const [requests, points] = [github.requests.length, github.budget.used];
    await poll();
    assert.deepEqual([github.requests.length - requests, github.budget.used - points], [1, 3]);

    await home.json(["sync", colleagues.key]);
    colleagues.assignees = [];
    agents.close();
    assert.deepEqual(await poll(), ["acme/app#1"]);
    colleagues.assignees = ["me"];
    assert.deepEqual(await poll(), ["acme/app#1", colleagues.key]);
  });

  test("is found on a later page of the search", async (t) => {
    const { repository, home } = await scene(t, { server: { pageSize: 2 } });
    for (let nth = 0; nth < 3; nth += 1) repository.pull({ author: AGENT, assignees: ["me"] });
    assert.equal((await home.json(["sync"])).pulls.length, 4);
  });

  test("is missed aloud while search is down, and my own still sync", async (t) => {
    const { github, home } = await scene(t);
    github.isSearchDown = true;
    const answer = await home.json(["sync"], { code: 1 });
    assert.deepEqual(names(answer), ["acme/app#1"]);
    assert.match(answer.problems[0].cause, /assigned to you were not looked for/);
  });

  test("holds code that I have not seen, so no check runs on it", async (t) => {
    const { pull, home, implement, set, publish } = await scene(t, { author: AGENT, assignees: ["me"] });
    assert.deepEqual(names(await home.json(["sync"])), [pull.key]);
    await set("check", `touch ${home.path("ran")}`);
    await implement("cart.txt", 2, "basket 2");
    assert.equal((await publish(1)).round.left_out[0].held.reason, "unseen");
    assert.equal(home.read("ran"), null);
  });

  for (const [author, assignees] of [
    ["claude[bot]", []],
    ["colleague", ["me"]],
  ])
    test(`has feedback from ${author}, who opened it, and answers from them too`, async (t) => {
      const { pull, sync } = await scene(t, { author, assignees });
      const raised = ask(pull, 2, author);
      const review = pull.review({ author, body: "Please add a test for the empty cart." });
      const question = pull.comment({ body: "Please update the manual as well." });
      const remark = pull.comment({ author, body: "Please rename the till before merging." });
      ask(pull, 6, "reviewer-a").reply({ author, body: "The caller checks the range." });
      const [listed] = (await sync()).pulls;
      assert.deepEqual(
        [...listed.new_feedback, ...listed.pending_decision].sort(),
        [raised, review, question, remark].map(({ itemId }) => itemId).sort(),
      );
    });
});
