// A failing check in the real window: from the push that broke it to the fix that turns it green.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cart, fails, NETWORK_LOG, PROJECT, SECRET } from "../cli/check-scene.mjs";
import { scene, suggestion } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { jobLog } from "../stand-in/index.mjs";
import { button, DECIDE, openItem, QUEUE, review } from "./scene.mjs";

async function publish(window) {
  const sentence = await review(window);
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
  await window.click(button(/^Back to the inbox/));
  return sentence;
}

test("a published suggestion breaks a test, its item shows the line, and a fix turns it green", async (t) => {
  const { github, pull, home } = await scene(t, { commits: PROJECT });
  // The job passes only where the branch holds code that works.
  const runCi = () =>
    pull.text("src/cart.js").includes("Math.rund(") ? fails(pull) : pull.check({ name: "test" });
  runCi();
  pull.thread({
    path: "src/cart.js",
    line: 3,
    body: `Shorten it.\n\n${suggestion("  return Math.rund(sum);")}`,
  });
  const window = await openWindow(home);
  await openItem(window, /Shorten it/);
  await window.click(button(/^Implement/, DECIDE));
  await window.shows("1 fix ready");
  await publish(window);

  runCi();
  await window.keys("Shift+R");
  await openItem(window, /rounds the total/);
  await window.shows(/Math\.rund is not a function/, { within: { label: "Failures" } });
  await window.shows(/^3\s+return Math\.rund\(sum\);\s*$/, { within: { css: ".code-line.is-marked" } });
  await window.shows("Last changed in");
  await window.find(button("Shorten it.", { role: "region", name: "Advice" }));

  await window.click(button("Whole log"));
  await window.shows(/rounds the total/, { within: { css: ".check-log .is-marked" } });
  assert.ok((await window.findAll({ css: ".check-log-row" })).length < 100);
  await window.typeHere("CONNECTING");
  await window.shows("1 of 1 line");
  const found = await window.text({ css: ".check-log .is-marked" });
  assert.ok(found.includes("connecting to postgres") && !found.includes(SECRET), found);
  await window.keys("Escape");
  await window.gone({ role: "dialog" });

  await window.click(button(/^Implement/, DECIDE));
  await window.find({ css: ".cm-content" });
  await window.shows(/Math\.rund is not a function/, { within: { css: ".fix-thread" } });
  await window.keys("End", ...Array(9).fill("ArrowLeft"));
  await window.typeHere("o");
  await window.keys("Control+Enter");
  await window.shows("1 fix ready");
  const mutations = github.mutations.length;
  assert.match(await publish(window), /^Publish: push 1 commit/);
  assert.equal(pull.text("src/cart.js"), cart());
  assert.equal(github.mutations.length, mutations);

  await window.keys("4");
  await window.find(button(/rounds the total.*Waiting for CI/s, QUEUE));
  runCi();
  await window.keys("Shift+R");
  await window.keys("6");
  await openItem(window, /rounds the total/);
  await window.shows("The check passed with your fix in");
  await window.find(button(/rounds the total.*Fixed/s, QUEUE));
});

test("a failure of the network is re-run as advised, and shows in Insights once it has passed", async (t) => {
  const { github, pull, home } = await scene(t, { commits: PROJECT });
  const { run } = fails(pull, { log: NETWORK_LOG });
  const window = await openWindow(home);
  await openItem(window, /ECONNRESET/);
  await window.shows("Recommends Re-run");
  await window.click(button(/^Re-run/, DECIDE));
  assert.match(await publish(window), /^Publish: re-run 1 check/);
  await waitFor(() => github.reruns.length === 1, "the re-run");

  run.job("test").finish("SUCCESS");
  await window.keys("Shift+R");
  await window.keys("6");
  await window.find(button(/ECONNRESET.*Passed/s, QUEUE));
  await window.keys("9");
  await window.shows(/1×\s*CI \/ test/, { within: { role: "region", name: "Passed only on a re-run" } });
});

test("a new result neither closes the log nor lets a fix answer a cause that I never saw", async (t) => {
  const { pull, home, sync, list } = await scene(t, { commits: PROJECT });
  const failsWith = (name) => {
    const output = `${"-".repeat(1500)} far\n● ${name}\n  TypeError: no ${name}\n    at x (src/cart.js:3:5)`;
    fails(pull, {
      log: jobLog({ run: "npm test", output: `${output}\n##[error]Process completed with exit code 1.` }),
    });
  };
  failsWith("tango");
  const window = await openWindow(home);
  await openItem(window, /tango/);
  await window.click(button("Whole log"));
  await window.find({ css: ".check-log .is-marked" });
  await window.typeHere("- fa");
  const isMatchInView = () =>
    document.querySelector(".is-marked mark")?.getBoundingClientRect().right < innerWidth;
  await waitFor(() => window.execute(isMatchInView), "the match to be scrolled to");

  failsWith("uniform");
  await window.execute(() => window.__TAURI_INTERNALS__.invoke("call", { name: "sync_now", request: null }));
  await window.shows("The check has run again since this log");
  await window.typeHere("ee");
  await window.reads({ label: "Search the log" }, "- faee");
  await window.keys("Escape");
  await window.click(button("I have read it"));

  await window.click(button(/^Implement/, DECIDE));
  await window.find({ css: ".cm-content" });
  await window.typeHere("x");
  failsWith("victor");
  await sync();
  await window.keys("Control+Enter");
  await window.shows(/failed in another way (since you read it|while you had)/);
  assert.deepEqual(
    (await list()).feedback.map(({ decision }) => decision),
    [null],
  );
});
