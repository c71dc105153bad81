// Every operation that Redress sends is valid in both schemas and gets a whole answer from the stand-in.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { getOperationAST, parse, print, separateOperations, validate } from "graphql";
import { ask, tenLines } from "./client.mjs";
import { startGitHub } from "./index.mjs";
import { currentSchema, olderSchema } from "./schemas.mjs";

const FORGE = new URL("../../src-tauri/core/src/forge/", import.meta.url);
const files = readdirSync(FORGE, { recursive: true }).filter((name) => name.endsWith(".graphql"));
const whole = parse(files.map((name) => readFileSync(new URL(name, FORGE), "utf8")).join("\n"));

/** A value for each variable's name. An operation with a new variable needs one here. */
function variablesFor(github, document) {
  const { pull, thread } = tenLines(github);
  const { repository } = pull;
  pull.autoMerge = true;
  pull.review({ author: "helper[bot]", body: "A review" });
  pull.review({ state: "APPROVED" });
  pull.requested.push(github.actor("reviewer-b"));
  const check = pull.check({ name: "build", annotations: [{ path: "a", message: "Wrong." }] });
  repository.check("main", { name: "build" });
  repository.check("main", { name: "coverage", isStatus: true });
  pull.check({ name: "coverage", isStatus: true });
  pull.comment({ author: null, body: "A comment" });
  repository.pull({ base: pull.branch, author: "colleague", assignees: ["me"] });
  pull.assignees.push("me");
  pull.closes.push(repository.issue({ title: "An issue" }));
  repository.protect("main", { checks: ["build"], queue: /Enqueue/.test(print(document)) && "SQUASH" });
  const isMergeState = /query MergeStates/.test(print(document));
  if (isMergeState) {
    repository.protect("main", { checks: ["build"], isRuleset: true });
    repository.protect(pull.branch, { checks: ["build"], isRuleset: true });
    repository.commit("release", []);
    repository.commit("main", { files: { news: "news\n" } });
    repository.pull({ branch: "main", base: "release" });
  }
  if (/query BaseForcePushes/.test(print(document))) {
    const onto = repository.tip("main");
    for (const news of ["first\n", "second\n"]) repository.commit("main", { files: { news } }, { onto });
  }
  const values = {
    ...{ head: pull.head, idHead: pull.head, method: "SQUASH", base: "main" },
    ...{ owner: "acme", name: "app", number: 1, login: "me", title: "A title", body: "A body" },
    ...{
      pulls: 10,
      threads: 20,
      size: 50,
      wide: 100,
      mine: true,
      assigned: true,
      afterAssigned: null,
      after: null,
      branch: pull.branch,
      ref: `refs/heads/${pull.branch}`,
    },
    ...{ pull: pull.id, thread: thread.id, comment: thread.comments[0].id, repository: repository.id },
    id: /on PullRequest\b/.test(print(document)) ? pull.id : thread.id,
    ids: [
      /on Minimizable/.test(print(document))
        ? thread.comments[0].id
        : /annotations/.test(print(document))
          ? check.id
          : pull.id,
    ],
    input: { pullRequestId: pull.id, userIds: [github.actor("reviewer-a").id], union: true },
  };
  const names = getOperationAST(document).variableDefinitions.map(({ variable }) => variable.name.value);
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}

test("the operations are valid in today's schema and in that of 2024", () => {
  assert.deepEqual(validate(currentSchema(), whole).map(String), []);
  // Redress asks whether the server has each of these before it uses it.
  assert.deepEqual(
    validate(olderSchema(), whole).map(({ message }) => /field "(\w+)"/.exec(message)?.[1]),
    ["stack", "requestCopilotCodeReview"],
  );
});

for (const [name, document] of Object.entries(separateOperations(whole))) {
  test(`${name} is answered`, async (t) => {
    const github = await startGitHub(t);
    const { status, data, errors } = await ask(github, print(document), variablesFor(github, document));
    assert.deepEqual([status, errors], [200, undefined]);
    // An empty object or list would mean that part of the operation never ran.
    assert.doesNotMatch(JSON.stringify(data), /:\{\}|:\[\]/);
  });
}
