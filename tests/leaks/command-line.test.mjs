// A token that the command line is given in its variables goes no further than git's header.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed } from "../cli/scene.mjs";
import { waitFor } from "../rig/index.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { filesHolding, holds, readFiles, traced } from "./scan.mjs";
import { assertChildrenAreClean, busyScene, TOKEN, traceFile } from "./scene.mjs";

test("a whole run leaves the token in no file, output or child", async (t) => {
  const { github, repository, pull, thread, home } = await busyScene(t);
  const env = { REDRESS_HOST: github.url, REDRESS_TOKEN: TOKEN, GITHUB_TOKEN: TOKEN };
  const traces = [];
  const redress = async (...args) => {
    traces.push(traceFile(t));
    const program = traced(home, builtProgram("REDRESS_CLI", "redress"), traces.at(-1));
    const { code, stdout, stderr } = await home.start(program, args, { env }).done;
    // The doctor may find fault with this home, and must still report.
    if (args[0] === "doctor") assert.match(stdout, /git/i, stderr);
    else assert.equal(code, 0, stdout + stderr);
    assert.ok(!holds(stdout + stderr, TOKEN), `redress ${args[0]} printed the token`);
  };

  await redress("auth", "status");
  await redress("doctor");
  await redress("sync");
  await redress("analyze", pull.key);
  await redress("decide", pull.key, thread.itemId, "implement");
  await redress("run", pull.key, "--yes");
  assertFixed(pull, thread);
  await redress("history", "--json");
  const later = pull.thread({ path: "till.txt", line: 1, body: "Spell it out." });
  await redress("sync");
  await redress("fix", pull.key, later.itemId, "--open");
  await waitFor(() => home.read("editor-ran") !== null, "the editor");

  assertChildrenAreClean(traces, repository);
  assert.deepEqual(filesHolding(readFiles(home.root), TOKEN), []);
});
