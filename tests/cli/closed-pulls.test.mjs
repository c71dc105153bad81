// Lists pass over closed pull requests, but never over one that has something to show.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { driver, strictGitHub, test } from "./scene.mjs";

test("a closed pull request comes back with a decision, and with its work when it is reopened", async (t) => {
  const github = await strictGitHub(t);
  const [repository, home] = [github.repository("acme/app"), makeHome(t, { github })];
  const [decided, foreign, reopened] = ["decided", "foreign", "reopened"].map((name) => {
    const pull = repository.pull({
      title: name,
      commits: [{ message: "Add it", files: { [name]: "text\n" } }],
    });
    const thread = pull.thread({ path: name, line: 1, body: `Why is ${name} needed?` });
    home.writeAnalysis(pull, thread.itemId, { recommendation: "reject" });
    return { pull, thread, ...driver(home, pull) };
  });
  const listed = async (command) => (await home.json(command)).pulls.map(({ title }) => title);
  await home.json(["sync"]);
  await decided.decline(decided.thread);
  await reopened.decide(reopened.thread, "defer");
  await reopened.publish();
  for (const { pull } of [decided, foreign, reopened]) pull.close();
  assert.deepEqual(await listed(["sync"]), ["decided"]);

  home.writeAnalysis(foreign.pull, foreign.thread.itemId, { decision: "decline" });
  assert.deepEqual(await listed(["list"]), ["foreign", "decided"]);

  reopened.pull.reopen();
  assert.deepEqual(await listed(["sync", "--quick"]), ["reopened", "foreign", "decided"]);
  assert.equal((await reopened.item(reopened.thread)).outcome, "defer");
});
