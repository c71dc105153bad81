// Saving the diagnostics together with the log, through the system's own folder picker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, openSettings, QUEUE } from "./scene.mjs";

test("Diagnostics saves a report with what the window and the command line logged", async (t) => {
  const { github, pull, home } = await scene(t);
  pull.thread({ path: "cart.txt", line: 2, body: "Rename it to marmalade." });
  await home.json(["sync"]);
  const window = await openWindow(home, { windowManager: true });
  await window.find(button(/marmalade/, QUEUE));
  await openSettings(window, "Diagnostics");
  await window.shows(/It is kept in ~.*redress\.log/);

  await window.click(button("Save with log…"));
  const xdotool = (...args) => window.desktop.run("xdotool", ...args);
  const isPicking = async () => /Save the report in/.test(await xdotool("getactivewindow", "getwindowname"));
  await waitFor(() => isPicking().catch(() => false), "the folder picker");
  await xdotool("key", "alt+Home");
  const saved = /The report and the log are in (.*\.txt)/;
  // The picker's Open button works only once it has listed the folder.
  const [, path] = await waitFor(async () => {
    await xdotool("key", "alt+o");
    return saved.exec(await window.text());
  }, "the saved report");

  assert.ok(path.startsWith(home.path()));
  const report = readFileSync(path, "utf8");
  assert.match(report, /^Redress \d.*\nok +Database: .*\nLog\n/s);
  assert.match(report, /command\{name=sync\}: ended/);
  assert.match(report, /command\{name=diagnose\}: ended/);
  assert.match(report, /job\{name="poll"\}:request\{/);
  assert.ok(!report.includes(github.token) && !report.includes("marmalade"));
});
