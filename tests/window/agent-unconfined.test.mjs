// Where an agent cannot be confined, it starts by itself on other people's text only once I have agreed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { forbidConfinement } from "../agent/index.mjs";
import { emptyCartVerdict } from "../agent/verdicts.mjs";
import { lines, scene } from "../cli/scene.mjs";
import { openWindow, scriptAgent, waitFor } from "../rig/index.mjs";
import { button, DECIDE, openItem, QUEUE } from "./scene.mjs";

test("an unconfined agent waits for my request, or for my agreement", async (t) => {
  const { home, pull, set, sync, keys } = await scene(t);
  const [theirs, chosen, decided] = [
    "An empty cart slips through.",
    "Sort the till.",
    "Rename the goods.",
  ].map((body, at) => pull.thread({ path: at === 1 ? "till.txt" : "cart.txt", line: 2 + 3 * at, body }));
  const agent = scriptAgent(home, [
    { match: "# Write the reply", steps: [{ json: { reply: "Fixed in {commit}: the file says so now." } }] },
    { match: '"verdicts"', steps: [{ json: { verdicts: [emptyCartVerdict(theirs)] } }] },
    { match: "Sort the till", steps: [{ write: { "till.txt": lines("till", { 5: "sorted" }) } }] },
    { steps: [{ write: { "cart.txt": lines("cart", { 8: "goods" }) } }] },
  ]);
  forbidConfinement(home);
  await agent.switchOn("acme/app");
  await set("background_analysis", "true");
  await sync();
  home.writeAnalysis(pull, decided.itemId, { decision: "implement" });

  const window = await openWindow(home);
  await openItem(window, /Rename the goods/);
  await window.shows("does not start by itself on other people's text");
  assert.deepEqual(agent.prompts, []);
  await window.click(button("Retry", { role: "region", name: "Fix" }));
  await window.find(button(/Rename the goods.*(Fix ready|Read the fix)/, QUEUE));
  await openItem(window, /Sort the till/);
  await window.click(button(/^Implement/, DECIDE));
  await window.find(button(/Sort the till.*(Fix ready|Read the fix)/, QUEUE));
  assert.equal(keys(chosen).decision, "implement");
  assert.doesNotMatch(agent.prompts.join(), /An empty cart/);

  await window.keys("Control+,");
  await window.click(button(/^acme\/app/));
  await window.shows("reads other people's text only when you ask");
  await window.click({ role: "switch", name: "Start by itself unconfined" });
  await waitFor(() => keys(theirs)?.recommendation === "implement", "the verdict");
});
