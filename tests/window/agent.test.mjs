// From a prose comment to a published fix, with the agent, in the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyCartVerdict } from "../agent/verdicts.mjs";
import { assertFixed, assertNothingSent, lines, scene, suggestion } from "../cli/scene.mjs";
import { openWindow, scriptAgent, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, QUEUE } from "./scene.mjs";

const FIX = { role: "region", name: "Fix" };
const GUIDANCE = { role: "textbox", name: "Guidance" };
const PLAN = { role: "textbox", name: "Plan" };
const SCENARIO = "Pay for an empty cart, and see it refused.";
const reply = {
  match: "# Write the reply",
  steps: [{ json: { reply: "Fixed in {commit}: cart.txt now refuses an empty cart." } }],
};
const cart = (text) => ({ "cart.txt": lines("cart", { 2: text }) });

async function judged(t) {
  const all = await scene(t);
  const thread = all.pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through." });
  const verdict = emptyCartVerdict(thread);
  const agent = scriptAgent(all.home, [{ steps: [{ json: { verdicts: [verdict] } }] }]);
  await agent.switchOn("acme/app");
  await all.set("background_analysis", "true");
  return { ...all, thread, agent };
}

test("a prose comment goes to verdict, Implement, live log, preview and publish", async (t) => {
  const { home, pull, thread, agent, set, github } = await judged(t);
  await set("check", "grep guarded cart.txt");
  const window = await openWindow(home);
  await openItem(window, /An empty cart/);
  await window.shows("Nothing checks the cart before it is paid for.");

  const files = { ...cart("guarded"), Makefile: "test:\n" };
  const steps = [{ say: "Reading the cart.\n" }, { waitFor: home.path("go") }, { write: files }];
  agent.script([reply, { steps: [...steps, { json: { summary: "Refuses an empty cart." } }] }]);
  await window.click(button(/^Implement/, DECIDE));
  await window.click(button(/^Review and publish/));
  await window.shows(/Reading the cart/, { within: { label: "Log" } });
  home.write("go", "");

  await window.shows(/Look closely.*"Makefile" is part of the build/);
  await window.click(button("I have read this fix"));
  await window.shows(SCENARIO, { within: { role: "region", name: "Logic changes" } });
  await window.shows("now refuses an empty cart");
  assertNothingSent(github);
  await window.click(button(/^Publish:/));
  await window.find(button(/^Back to the inbox/));
  assert.equal(pull.text("cart.txt"), files["cart.txt"]);
  assert.equal(assertFixed(pull, thread).subject, "fixup! Add the cart");
  assert.ok(thread.isResolved);
});

test("guidance survives a restart, and a run can be stopped, retried, revised and undone", async (t) => {
  const { home, pull, agent, set } = await judged(t);
  await set("check", "true");
  const window = await openWindow(home);
  await openItem(window, /An empty cart/);
  await window.shows("Add a guard against an empty cart to cart.txt.");
  await window.keys("Shift+i");
  await window.type(PLAN, "Guard line two.", { replace: true });
  await window.type(GUIDANCE, "Use few words.");
  const kept = async () => (await home.json(["show", pull.key, pull.threads[0].itemId])).detail.agent;
  await waitFor(async () => (await kept()).guidance === "Use few words.", "the saved guidance");
  pull.thread({ path: "till.txt", line: 1, body: `Name the till.\n\n${suggestion("one")}` });
  await set("background_analysis", "false");
  await window.restart({ crash: true });
  await openItem(window, /An empty cart/);
  assert.deepEqual(
    [await window.text(PLAN), await window.text(GUIDANCE)],
    ["Guard line two.", "Use few words."],
  );

  const hang = { steps: [{ say: "Thinking it over.\n" }, { hang: true }] };
  agent.script([hang]);
  await window.click(button(/^Have the agent write it/));
  await window.find(button(/An empty cart.*Writing fix/, QUEUE));
  await openItem(window, /Name the till/);
  await window.keys("i");
  await window.find(button(/Name the till.*Fix ready/, QUEUE));

  await openItem(window, /An empty cart/);
  await window.shows("Thinking it over.");
  assert.match(agent.prompts.at(-1), /Guard line two\.[\s\S]*Use few words\./);
  await window.click(button("Stop", FIX));
  await window.shows("You stopped the agent.");
  await agent.ended();

  agent.script([reply, { steps: [{ write: cart("guarded") }, { json: { summary: "Adds the guard." } }] }]);
  await window.click(button("Retry", FIX));
  await window.find(button(/An empty cart.*Read the fix/, QUEUE));
  await window.click(button("I have read this fix", FIX));
  await window.find(button(/An empty cart.*Fix ready/, QUEUE));

  agent.script([hang]);
  await window.click(button("Revise…", FIX));
  await window.find({ role: "textbox", name: "Remark" });
  await window.typeHere("Say why, too.");
  await window.keys("Control+Enter");
  await waitFor(() => agent.prompts.at(-1).includes("Say why, too."), "the remark");
  await window.click(button(/^Undo/, DECIDE));
  await agent.ended();
  await window.shows(/Written by the agent[\s\S]*guarded/, { within: FIX });
});
