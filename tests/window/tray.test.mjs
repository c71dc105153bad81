// The tray and notifications, on a desktop with a real tray host and notification server.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { BOT, scene, suggestion } from "../cli/scene.mjs";
import { waitFor } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button, DECIDE, decisionTaken, openItem } from "./scene.mjs";

const HIDDEN = { args: ["--hidden"] };
const titles = (notifications) => notifications.map(({ title }) => title);

test("a batch is one notification, whose click opens the item, and a restart repeats nothing", async (t) => {
  const { pull, home, set } = await scene(t, { title: "Q&A for snake_case" });
  const comment = (line, body, author) => pull.thread({ path: "cart.txt", line, body, author });
  const old = comment(1, "This was here before the first sync.");
  const app = await startResident(home, HIDDEN);
  const { panel } = app;
  await panel.showsEntry("acme/app#1 Q&A for snake_case (1)");
  await panel.showsIcon("waiting");
  await app.tookStock();
  assert.equal(await panel.window(), undefined);

  comment(3, "The total can overflow.", BOT);
  comment(5, "Is `a <b>&</b> c` escaped here?");
  old.reply({ author: "me", body: "Looking into it." });
  pull.comment({
    author: BOT,
    body: "<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\nWalkthrough",
  });
  await panel.choose("Sync now");
  const [{ title, body }] = await panel.notified(1);
  assert.equal(title, "reviewer-a and CodeRabbit: 2 comments on acme/app#1");
  assert.match(body, /a &lt;b&gt;&amp;&lt;\/b&gt; c/);
  await panel.clickNotification();
  await (await app.window()).find({ role: "article", name: /escaped here/ });

  await panel.choose("Pause notifications");
  await panel.showsEntry("Resume notifications");
  assert.equal(await app.quit(), 0);
  await set("notifications", "people");
  comment(7, "The discount is applied twice.", BOT);
  comment(9, "Please add a test for refunds.", "reviewer-b");
  await app.start(HIDDEN);
  await panel.showsEntry("4 items wait on you");
  assert.equal(panel.notifications.length, 1);
  await panel.choose("Resume notifications");
  assert.deepEqual(titles(await panel.notified(2)).slice(1), ["reviewer-b: 1 comment on acme/app#1"]);

  // The menu is replaced after the notification is sent, which would close it under the keys.
  await panel.showsEntry("Pause notifications");

  // Closing the window leaves an unread notification in view.
  await panel.chooseByHand("Open Redress");
  await panel.closeWindow();
  await panel.clickNotification();
  await panel.shownWindow();
});

test("the items of a merged pull request are not counted", async (t) => {
  const { repository, pull, home } = await scene(t);
  const added = repository.pull({
    author: "reviewer-b",
    commits: [{ message: "Add b", files: { b: "b\n" } }],
  });
  pull.thread({ path: "cart.txt", line: 1, body: "Name the cart." });
  pull.thread({ path: "till.txt", line: 1, body: "The total can overflow." });
  added.thread({ path: "b", line: 1, body: "Spell it out." });
  // A pull request that was added by name stays listed after its merge.
  await home.json(["sync", added.key]);
  const { panel } = await startResident(home, HIDDEN);
  await panel.showsEntry("3 items wait on you");
  added.merge();
  await panel.choose("Sync now");
  await panel.showsEntry("2 items wait on you");
});

test("the icon and the menu follow a round and a failing sync", async (t) => {
  const { github, pull, home, set } = await scene(t);
  await set("check", `until test -e ${home.path("go")}; do sleep 0.1; done`);
  const app = await startResident(home, HIDDEN);
  const { panel } = app;
  await panel.showsEntry("No feedback waits");
  await panel.showsIcon("clear");

  await github.offline();
  await panel.choose("Sync now");
  await panel.showsIcon("sync-failing");
  await github.online();
  await set("notifications", "none");
  const threads = [
    pull.thread({ path: "cart.txt", line: 2, body: `Rename this.\n\n${suggestion("basket 2")}` }),
    pull.thread({ path: "till.txt", line: 8, body: `Fix the sum.\n\n${suggestion("sum 8")}` }),
  ];
  await panel.choose("Sync now");
  await app.tookStock(threads);
  await panel.choose(`acme/app#1 ${pull.title} (2)`);
  await set("notifications", "all");
  const window = await app.window();
  home.write("go", "");
  await openItem(window, /Rename this/);
  await window.click(button(/^Implement/, DECIDE));
  await panel.showsEntry("acme/app#1: ready to publish");
  assert.deepEqual(panel.notifications, [], "The person is looking at the window");

  rmSync(home.path("go"));
  await openItem(window, /Fix the sum/);
  await window.click(button(/^Implement/, DECIDE));
  await decisionTaken(window);
  await panel.closeWindow();
  home.write("go", "");
  assert.deepEqual(await panel.notified(1), [
    { title: "acme/app#1: ready to publish", body: "2 fixes wait for your review." },
  ]);
  await panel.showsIcon("needs-me");
  await panel.choose("acme/app#1: ready to publish");
  await panel.shownWindow();
});

test("polling goes on with no window, and start at login follows its setting at once", async (t) => {
  const { pull, home } = await scene(t);
  const app = await startResident(home);
  const window = await app.window();
  await app.panel.showsEntry("No feedback waits");
  await app.tookStock();
  const set = (key, value) =>
    window.execute((request) => window.__TAURI_INTERNALS__.invoke("call", { name: "set_setting", request }), {
      repo: null,
      key,
      value,
    });
  const entry = () => home.read(".config/autostart/redress-desktop.desktop");
  await set("start_at_login", "true");
  assert.ok((await waitFor(entry)).includes(`\nExec="${app.binary}" --hidden\n`));
  await app.desktop.run("desktop-file-validate", home.path(".config/autostart/redress-desktop.desktop"));
  await set("start_at_login", "false");
  await waitFor(() => entry() === null, "the autostart entry to go");

  await set("poll_seconds", "10");
  await app.panel.closeWindow();
  await app.freed();
  await app.panel.showsEntry("No feedback waits");
  pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  assert.deepEqual(titles(await app.panel.notified(1)), ["reviewer-a: 1 comment on acme/app#1"]);
});
