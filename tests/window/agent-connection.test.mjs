// Switching an agent on in the window, and answering its requests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, scriptAgent, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, QUEUE } from "./scene.mjs";

const REQUEST = { role: "region", name: "Permission request" };

test("an agent is found, tested and switched on, and its requests follow me around", async (t) => {
  const { pull, home } = await scene(t);
  pull.thread({ path: "cart.txt", line: 5, body: "This should be a basket." });
  const commands = ["echo '<b>one</b>' > ../one", "make two"];
  const agent = scriptAgent(home, [
    { match: "test of the connection", times: 1, steps: [{ authError: true }] },
    { match: "test of the connection", steps: [{ say: "ready" }] },
    { steps: commands.map((command) => ({ ask: { command } })) },
  ]);
  home.program("codex", "exit 1");
  const setting = async () => (await home.json(["config", "get", "--repo", "acme/app", "agent"])).value;

  const window = await openWindow(home);
  await window.find(QUEUE);
  await window.keys("Control+,");
  await window.click(button(/^acme\/app/));
  await window.click(button("Agent: None"));
  await window.click({ role: "menuitemradio", name: /Codex.*Needs its adapter/ });
  await window.shows("npm install --global @agentclientprotocol/codex-acp");
  agent.installAs("codex-acp");
  await window.click(button("Look again"));
  await window.gone(button("Look again"));
  await window.click(button("Test"));
  await window.shows("codex login");
  await window.click(button("Test"));
  await window.shows("Scripted agent 1.0.0 answered “ready”");
  assert.equal(await setting(), null);
  await window.click({ role: "switch", name: "Use the agent here" });
  await window.shows("On for acme/app");
  assert.equal(await setting(), "codex");

  await window.keys("Escape");
  await openItem(window, /This should be a basket/);
  await window.click(button(/^Implement/, DECIDE));
  await window.shows(/Codex wants to run a command.*This should be a basket/s, { within: REQUEST });
  await window.keys("Control+,");
  await window.find({ text: commands[0], within: REQUEST });
  await window.click(button("Refuse"));
  await window.find({ text: commands[1], within: REQUEST });
  await window.find({ css: ".permission button:last-child:enabled" });
  await window.click(button("Allow once"));
  await waitFor(() => agent.entries("permission").length >= 2, "both answers");
  const [first, second] = agent.entries("permission");
  assert.deepEqual([first.answer, second.answer], ["reject_once", "allow_once"]);
});
