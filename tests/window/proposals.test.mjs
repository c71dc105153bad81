// An agent in a terminal works through five items, and the person reviews and publishes them in the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, DECLINE, fiveItems, idsIn } from "../cli/mcp-client.mjs";
import { assertNothingSent, scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { button, openItem, openSettings, QUEUE, REPLY, review, syncEnded } from "./scene.mjs";

const PROPOSAL = { role: "region", name: "Proposal" };
const ACCEPT = button("Accept", PROPOSAL);
const DRAFT = "Half a thought";

test("an agent's proposals appear in the open window, and go out once I have accepted them", async (t) => {
  const { github, pull, home, keys } = await scene(t);
  const { threads, calls, assertPublished } = fiveItems(pull);
  const { first, second, declined, asked } = threads;
  const window = await openWindow(home);
  const decided = (thread, decision) =>
    waitFor(() => keys(thread)?.decision === decision, `the decision to be ${decision}`);
  const ready = () => window.find({ css: ".proposal .card-action:enabled" });
  async function open(title) {
    await openItem(window, title);
    await ready();
    await window.execute(() => document.querySelector(".proposal").scrollIntoView({ block: "center" }));
  }

  await window.find(button(/trailing number/, QUEUE));
  await syncEnded(window);
  await openItem(window, /Round every amount/);
  await window.type(REPLY, DRAFT);
  await window.keys("Escape");
  const { call } = await connect(t, home);
  const check = idsIn(await call("list_feedback", { pr: pull.key })).find((id) => id.startsWith("check-"));
  await call("propose_reply", { pr: pull.key, id: declined.itemId, outcome: "decline", reply: "No need." });
  await window.shows("test-agent proposes to decline");
  await window.reads(REPLY, DRAFT);

  // A proposal that is replaced under my eyes takes a second key press.
  for (const [tool, input] of calls(check)) await call(tool, input);
  await window.shows(DECLINE);
  await ready();
  await window.keys("y");
  await window.shows("Nothing was decided");
  await ready();
  await window.keys("y");
  await decided(declined, "decline");
  await window.find({ css: ".last-decision" });
  await window.keys("u");
  await decided(declined, undefined);
  await window.find({ role: "article", name: /Round every amount/ });
  await window.find(ACCEPT);
  await window.reads(REPLY, DRAFT);

  await window.keys("Shift+Y");
  await window.shows("Read the proposal on the item");
  await window.shows("None of these can be accepted together.");
  await window.keys("Escape");
  await window.gone({ role: "dialog" });

  await open(/Who reads this value/);
  await window.click(button("Dismiss", PROPOSAL));
  await window.shows("You dismissed what test-agent proposed.");
  await window.keys("u");
  await ready();
  await window.click(ACCEPT);
  await decided(asked, "decline");

  await open(/Spell out the second/);
  await window.find({ role: "figure", name: "Proposed changes to cart.txt" });
  await window.keys("y");
  await decided(second, "implement");
  await window.click(button(/^Undo all/));
  for (const thread of [first, second]) await decided(thread, undefined);
  await window.find(button(/This one should be a basket.*Proposes a fix/s, QUEUE));

  for (const title of [/Spell out the second/, /Round every amount/, /trailing number/]) {
    await open(title);
    await window.keys("y");
    await window.gone({ role: "article", name: title });
  }
  assert.match(await review(window), /push 2 commits, post 4 replies/);
  assertNothingSent(github);
  await window.click(button(/^Publish:/));
  await window.find(button(/^Back to the inbox/));
  assertPublished();

  await openSettings(window, "Your own agent");
  await window.shows(`claude mcp add --scope user redress -- ${builtProgram("REDRESS_CLI", "redress")} mcp`);
});
