// A command that has to wait for other work says so, and Ctrl-C ends the wait.

import assert from "node:assert/strict";
import { scriptAgent, waitFor } from "../rig/index.mjs";
import { assertFixed, assertNothingSent, scene, test, topic } from "./scene.mjs";
import { behindCheck } from "./waiting.mjs";

const says = (child, text) => waitFor(() => child.stderr.includes(text), `"${text}"`);

async function assertCancelled(child) {
  child.signal("SIGINT");
  const { code, stdout } = await child.done;
  // A command that ignores Ctrl-C is dropped later, and then says that it was interrupted.
  assert.deepEqual([code, JSON.parse(stdout).problems[0].cause], [1, "This step was cancelled."]);
}

topic("waiting", () => {
  test("publishing behind another pull request's check names it, and leaves nothing to resume", async (t) => {
    const { github, pull, other, home, thread, preview, startCheck, endCheck } = await behindCheck(t);
    await preview();
    await startCheck();
    const title = `Wait for the checks and hooks of ${other.key}`;
    const first = home.spawn(["run", pull.key, "--yes", "--json"]);
    await says(first, title);
    await assertCancelled(first);
    assertNothingSent(github);

    const second = home.spawn(["run", pull.key, "--yes", "--json"]);
    await says(second, title);
    await endCheck();
    const { code, stdout } = await second.done;
    assert.deepEqual([code, JSON.parse(stdout).resumed], [0, null]);
    assertFixed(pull, thread);
  });

  test("a second command on one pull request waits aloud", async (t) => {
    const { other, home, startCheck } = await behindCheck(t);
    await startCheck();
    const child = home.spawn(["run", other.key, "--dry-run", "--json"]);
    await says(child, "Wait for another Redress that is working on this pull request");
    await assertCancelled(child);
  });

  test("a run waits aloud for the agent that another command started", async (t) => {
    const { pull, home, decide } = await scene(t);
    const agent = scriptAgent(home, [{ steps: [{ hang: true }] }]);
    await agent.switchOn("acme/app");
    const thread = pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through here." });
    await decide(thread, "implement");
    home.spawn(["fix", pull.key, thread.itemId, "--agent"]);
    await waitFor(() => agent.prompts.length === 1, "the agent to begin");
    const child = home.spawn(["run", pull.key, "--dry-run", "--json"]);
    await says(child, "Wait for the agent that another Redress started");
    await assertCancelled(child);
    assert.equal(agent.prompts.length, 1);
  });

  test("opening a work tree behind another pull request's fetch names it", async (t) => {
    const { github, pull, other, home, thread, preview } = await behindCheck(t);
    await preview();
    const fault = github.fault({ on: "fetch-start", kind: "hang" });
    home.spawn(["run", other.key, "--dry-run"]);
    await waitFor(() => fault.hits === 1, "the fetch to begin");
    const child = home.spawn(["fix", pull.key, thread.itemId, "--open", "--json"]);
    await says(child, `Wait for a fetch or push of ${other.key}`);
    await assertCancelled(child);
  });
});
