// Closing, reopening and quitting lose nothing, and never leave the app running out of sight.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { REASON, scene } from "../cli/scene.mjs";
import { scriptAgent, waitFor } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button, DECIDE, openItem, REPLY, review } from "./scene.mjs";

test("closing frees the web view, and a second launch brings back the draft, the size and the zoom", async (t) => {
  const { pull, home } = await scene(t);
  pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  const app = await startResident(home);
  const { panel, desktop } = app;
  let window = await app.window();
  const { id } = await panel.window();
  await desktop.run("wmctrl", "-ir", id, "-b", "remove,maximized_vert,maximized_horz");
  await desktop.run("wmctrl", "-ir", id, "-e", "0,60,70,1210,700");
  const width = () => window.execute(() => window.innerWidth);
  await waitFor(async () => (await width()) === 1210, "the new size");
  await openItem(window, /Name this better/);
  await window.click(REPLY);
  // The driver cannot aim its pointer at a zoomed page, so only keys follow.
  await window.keys("Control+=");
  await waitFor(async () => (await width()) < 1210, "the zoom");
  const [place, zoomed] = [await panel.window(), await width()];
  await window.typeHere("Half a tho");
  await panel.closeWindow();
  await app.freed();

  assert.equal((await app.launchAgain().done).code, 0);
  window = await app.window();
  await window.reads(REPLY, "Half a tho");
  assert.deepEqual({ ...(await panel.window()), id }, place);
  assert.equal(await width(), zoomed);

  await desktop.run("xdotool", "windowminimize", "--sync", (await panel.window()).id);
  await app.launchAgain().done;
  const active = () => desktop.run("xdotool", "getactivewindow", "getwindowname");
  await waitFor(async () => (await active()) === "Redress\n", "the window to be raised");
});

test("with no tray host, a hidden start shows the window, and closing it quits once all is published", async (t) => {
  const { github, pull, home, sync, decline } = await scene(t);
  const threads = [2, 5, 8].map((line) => pull.thread({ path: "cart.txt", line, body: `Point ${line}` }));
  await sync();
  for (const thread of threads) await decline(thread);
  const app = await startResident(home, { tray: false, args: ["--hidden"], env: { REDRESS_NO_GRACE: "1" } });
  const window = await app.window();
  let cameBack;
  const comeBack = async () => {
    await app.panel.closeWindow();
    assert.equal((await app.launchAgain().done).code, 0);
    await app.panel.shownWindow();
    await app.panel.closeWindow();
  };
  // With no grace, ending as a signal does would cut off the replies that are held after the window has gone.
  let held = 0;
  const before = async () => {
    if (held++ === 0) cameBack = comeBack();
    await cameBack.catch(() => {});
    await waitFor(async () => !(await app.panel.window()), "the window to close");
    await setTimeout(300);
  };
  github.fault({ on: "addPullRequestReviewThreadReply", times: 3, before });
  await review(window);
  await window.click(button(/^Publish:/));
  await waitFor(() => held > 0, "the first reply");
  await cameBack;
  await waitFor(() => !app.child.isRunning, "the app to end");
  assert.equal(await app.ended(), 0);
  assert.deepEqual(
    threads.map(({ replies }) => replies.length),
    [1, 1, 1],
  );
  assert.ok(threads.every(({ itemId }) => home.analysis(pull, itemId).keys.executed_at));
});

test("with no appindicator library, the window works and closing it quits", async (t) => {
  const { home } = await scene(t);
  // The loader stops at the first file of that name, and cannot load an empty one.
  for (const name of ["libayatana-appindicator3.so", "libappindicator3.so"])
    for (const version of ["", ".1"]) home.write(`lib/${name}${version}`, "");
  const app = await startResident(home, { args: ["--hidden"], env: { LD_LIBRARY_PATH: home.path("lib") } });
  await (await app.window()).shows(/Nothing waits/i);
  await app.panel.closeWindow();
  assert.equal(await app.ended(), 0);
});

test("Quit lets publishing finish, and ends an agent whose fix goes on at the next start", async (t) => {
  const { github, pull, home, sync, decline, repository } = await scene(t);
  const declined = pull.thread({ path: "cart.txt", line: 2, body: "Check this again." });
  repository
    .pull({ commits: [{ message: "Add a", files: { a: "a\n" } }] })
    .thread({ path: "a", line: 1, body: "Make this safer." });
  const agent = scriptAgent(home, [{ steps: [{ hang: "deaf" }] }]);
  await agent.switchOn("acme/app");
  await sync();
  await decline(declined);
  const app = await startResident(home);
  const window = await app.window();
  await openItem(window, /Make this safer/);
  await window.click(button(/^Implement/, DECIDE));
  await waitFor(() => agent.prompts.length === 1, "the agent to start");

  await app.panel.showsEntry("No feedback waits");
  await app.panel.choose("acme/app#1: ready to publish");
  const quitting = async () => {
    const isPublishing = async () => !(await app.panel.menu()).includes("acme/app#1: ready to publish");
    await waitFor(isPublishing, "the menu to settle");
    await app.panel.choose("Quit");
    await waitFor(async () => !(await app.panel.window()), "the window to close");
    await waitFor(() => app.panel.notifications.some(({ title }) => title === "Redress is still publishing"));
  };
  const fault = github.fault({ on: "addPullRequestReviewThreadReply", before: quitting });
  await window.click(button(/^Publish:/));
  assert.equal(await app.ended(), 0);
  assert.equal(fault.hits, 1);
  assert.equal(declined.replies.length, 1);
  assert.ok(declined.replies[0].includes(REASON));
  assert.ok(home.analysis(pull, declined.itemId).keys.executed_at);
  await agent.ended();

  await app.start({ args: ["--hidden"] });
  await waitFor(() => agent.prompts.length === 2, "the fix to go on");
});
