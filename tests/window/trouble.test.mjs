// When something is wrong, the window names it and the next step, and never shows an empty inbox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, openItem, REPLY, signIn } from "./scene.mjs";

const ALERT = { role: "alert" };

test("a wrong token and an unreachable host are explained, and nothing is kept", async (t) => {
  const { github, home } = await scene(t, { home: { github: undefined } });
  const window = await openWindow(home);
  await signIn(window, github.url, "wrong");
  await window.shows(/token/i, { within: ALERT });
  await github.offline();
  await signIn(window, github.url, github.token);
  await window.shows(/refused the connection|could not (be )?reach/i);
  await window.click(button("Use my gh login"));
  await window.shows(/gh.*not installed/is);
  assert.equal(await window.desktop.secretCount(), 0);
});

test("a first sync that fails is not an empty inbox", async (t) => {
  const { home } = await scene(t, { home: { env: { REDRESS_TOKEN: "wrong" } } });
  const window = await openWindow(home);
  await window.shows(/rejected/i);
  assert.doesNotMatch(await window.text(), /Nothing waits/i);
  await window.find(button("Sign in", { role: "navigation" }));
  await window.click(button("Sign in", { role: "main" }));
  await window.find(button("Sign in again"));
});

test("a token that was kept only until quitting leaves a way to sign in", async (t) => {
  const { github, home } = await scene(t, { home: { github: undefined } });
  const window = await openWindow(home);
  await window.click({ role: "switch", name: "Keep it in memory only" });
  await signIn(window, github.url, github.token);
  await window.shows("Nothing waits on you");
  await window.restart();
  await window.shows(/Welcome to Redress|You are signed out/);
  await window.find(button("Sign in", { role: "main" }));
});

test("offline and without git, the inbox opens from the cache and a draft survives a crash", async (t) => {
  const { github, pull, home, sync } = await scene(t, { home: { without: ["git"] } });
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  await sync();
  await github.offline();
  const window = await openWindow(home);
  await openItem(window, /Name this better/);
  await window.shows("Git is not installed");
  for (const css of [".notices", ".queue-notes"]) await window.click(button("Dismiss", { css }));
  await window.keys("3", "1");
  await window.find({ role: "article", name: /Name this better/ });
  await window.gone(button("Dismiss"));
  await window.keys("Shift+R");
  await window.find(button("Try again", { css: ".queue-notes" }));
  await window.shows("cart 2");
  await window.type(REPLY, "Half a tho");
  const saved = async () => JSON.stringify(await home.json(["show", pull.key, thread.itemId]));
  await waitFor(async () => (await saved()).includes("Half a tho"), "the draft to be saved");
  await window.restart({ crash: true });
  await openItem(window, /Name this better/);
  await window.reads(REPLY, "Half a tho");
});
