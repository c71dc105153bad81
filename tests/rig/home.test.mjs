// The sealed home, tried with a shell script in the place of `redress`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { makeHome, startGitHub, waitFor } from "./index.mjs";

function withScript(t, script, options) {
  const home = makeHome(t, options);
  process.env.REDRESS_CLI = home.program("redress", script);
  return home;
}

test("a program sees only the home's variables and tools", async (t) => {
  process.env.OUTSIDE = "leaked";
  const script = 'echo "[$OUTSIDE] $HOME $REDRESS_TOKEN $(gh) [$(command -v git)]"';
  const home = withScript(t, script, { github: { token: "secret" }, without: ["git"] });
  home.program("gh", "echo scripted");
  assert.equal((await home.run([])).stdout, `[] ${home.directory} secret scripted []\n`);
  await home.remove();
  assert.equal(existsSync(home.root), false);
});

test("json requires the exit code and exactly one value", async (t) => {
  const home = withScript(t, 'echo "[\\"$2\\"]"; [ "$1" = twice ] && echo 2; [ "$1" != fail ]');
  assert.deepEqual(await home.json(["list"]), ["--json"]);
  assert.deepEqual(await home.json(["fail"], { code: 1 }), ["--json"]);
  await assert.rejects(home.json(["fail"]), /Expected exit code 0/);
  await assert.rejects(home.json(["twice"]), /Expected one JSON value/);
});

test("a program can be killed, and one that hangs fails the test", async (t) => {
  const home = withScript(t, "echo ready; sleep 600");
  const child = home.spawn([]);
  await waitFor(() => child.stdout);
  assert.equal((await child.kill()).signal, "SIGKILL");
  await assert.rejects(home.run(["sync"], { timeout: 50 }), /redress sync hung/);
});

test("a missing program is named with the way to get it", (t) => {
  assert.throws(() => makeHome(t, { tools: ["no-such-tool"] }), /apt-get install no-such-tool/);
  process.env.REDRESS_CLI = "/nowhere/redress";
  assert.throws(() => makeHome(t).spawn([]), /Build redress with cargo, or set REDRESS_CLI/);
});

test("analysis files are at the contract's path and keep their other keys", async (t) => {
  const pull = (await startGitHub(t)).repository("acme/app").pull({ number: 7 });
  const home = makeHome(t);
  assert.equal(home.analysis(pull, "comment-1"), null);
  home.writeAnalysis(pull, "comment-1", { recommendation: "reject" }, "Why\n---\nnot\n");
  home.writeAnalysis(pull, "comment-1", { decision: "decline" });
  const { keys, body, path } = home.analysis(pull, "comment-1");
  assert.equal(path, home.path(".sdlc/acme/app/pull-requests/7/feedback/comment-1.md"));
  assert.deepEqual(
    [keys.recommendation, keys.decision, keys.pr, body],
    ["reject", "decline", 7, "Why\n---\nnot\n"],
  );
});
