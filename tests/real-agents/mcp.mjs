// The real OpenCode, with a scripted model, works through five items over `redress mcp`: `make test-agents`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fiveItems } from "../cli/mcp-client.mjs";
import { assertNothingSent, scene } from "../cli/scene.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { AGENTS, modules } from "./agents.mjs";
import { startModel } from "./model.mjs";

const PROMPT = "Work through my feedback";

test("opencode: it is added with the line from the settings, and its five proposals are published", async (t) => {
  const model = await startModel(t);
  const s = await scene(t, { home: { tools: ["node", "bash", "ls", "uname", "dirname", "head"] } });
  const { github, pull, home } = s;
  AGENTS.find(({ name }) => name === "opencode").setUp(home, model, modules);
  const { calls, assertPublished } = fiveItems(pull);
  await s.sync();
  const check = (await s.list()).feedback.find(({ kind }) => kind === "check").id;
  const steps = [["list_feedback", {}], ["show_item", { id: check }], ...calls(check), ["pull_status", {}]];
  model.scripts[PROMPT] = [
    ...steps.map(([tool, input]) => ({ tool: `redress_${tool}`, input })),
    { text: "Done." },
  ];

  const cwd = await home.clone(pull.repository, { branch: pull.branch });
  for (const args of [
    ["mcp", "add", "redress", "--", builtProgram("REDRESS_CLI", "redress"), "mcp"],
    ["run", PROMPT],
  ]) {
    const { code, stderr } = await home.start("opencode", args, { cwd, input: "" }).done;
    assert.equal(code, 0, stderr);
  }
  const { results, whole } = model.requests.at(-1);
  assert.match(results[0], /5 items to answer.*````data item\n.*Who reads this value/s);
  assert.equal(results.at(-1).match(/OpenCode proposes/g).length, 5);
  assert.ok(!whole.includes(github.token));
  assertNothingSent(github);

  for (const { id } of (await s.list()).feedback) {
    const { proposal } = await home.json(["show", pull.key, id]);
    // The item that shares a fix is decided with the other.
    if (proposal) await home.json(["proposal", pull.key, id, "--accept", proposal.digest]);
  }
  await s.publish();
  assertPublished();
});
