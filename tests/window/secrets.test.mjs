// The window keeps a token from its own children, follows the command line's sign-ins, and offers to move decisions.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button, openSettings, QUEUE, signIn } from "./scene.mjs";

const call = (window, name, request = null) =>
  window.execute(
    (name, request) =>
      window.__TAURI_INTERNALS__.invoke("call", { name, request }).catch((problem) => problem),
    name,
    request,
  );

test("a token in the environment reaches neither the web view nor a browser, and outlives a fresh start", async (t) => {
  const { github, pull, home } = await scene(t);
  pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  home.program("xdg-open", 'env > "$HOME/seen"; touch "$HOME/opened"');
  const app = await startResident(home, {
    env: { GH_TOKEN: "another-dummy-token", COPY: `x ${github.token}` },
  });
  const assertClean = (variables) => {
    assert.match(variables, /HOME=/);
    assert.ok(!variables.includes(github.token) && !variables.includes("another-dummy-token"));
  };
  const assertWebViewIsClean = () => {
    const processes = app.children().filter(({ name }) => name.startsWith("WebKit"));
    assert.ok(processes.length >= 2);
    for (const { pid } of processes) assertClean(readFileSync(`/proc/${pid}/environ`, "utf8"));
  };

  let window = await app.window();
  await window.find(button(/Name this better/, QUEUE));
  assertWebViewIsClean();
  await window.execute(
    (url) => window.__TAURI_INTERNALS__.invoke("plugin:opener|open_url", { url }),
    pull.url,
  );
  await waitFor(() => home.read("opened") !== null, "the browser");
  assertClean(home.read("seen"));
  assert.equal(statSync(home.path(".local/share/app.redress.desktop")).mode & 0o777, 0o700);

  await window.closeToTray();
  await app.freed();
  pull.thread({ path: "till.txt", line: 5, body: "This can overflow." });
  app.launchAgain();
  window = await app.window();
  await call(window, "sync_now");
  await window.find(button(/This can overflow/, QUEUE));
  assertWebViewIsClean();
});

test("signing in and out at the command line reaches a running window", async (t) => {
  const { github, pull, home, decline } = await scene(t, { home: { github: undefined } });
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  const window = await openWindow(home);
  const logIn = () =>
    home.json(["auth", "login", "--host", github.url, "--with-token"], { input: github.token });
  await window.shows("Welcome to Redress");
  await logIn();
  await window.find(button(/Name this better/, QUEUE));

  github.token = "renewed-token-1234";
  pull.thread({ path: "till.txt", line: 5, body: "This can overflow." });
  await logIn();
  await window.find(button(/This can overflow/, QUEUE));

  await decline(thread);
  const { key } = (await call(window, "inbox_changes", { versions: [], most_rows: 100 })).changed[0].pull;
  const { fingerprint } = await call(window, "preview", { pull: key, refresh: "remote" });
  await home.json(["auth", "logout"]);
  assert.equal((await call(window, "publish", { pull: key, fingerprint })).code, "signed_out");
  await window.shows("Welcome to Redress");
  assert.deepEqual(github.mutations, []);
});

test("signing out at the command line also ends a token that the window keeps in memory", async (t) => {
  const { github, pull, home } = await scene(t, { home: { github: undefined } });
  pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  const window = await openWindow(home, { keyring: "absent" });
  await signIn(window, github.url, github.token);
  await window.click(button("Keep the token until I quit"));
  await window.find(button(/Name this better/, QUEUE));
  await home.run(["auth", "logout", "--host", github.url]);
  await window.shows("Welcome to Redress");
});

test("a change of the analysis folder offers to move the decisions until that is answered", async (t) => {
  const { pull, home, decline, item } = await scene(t);
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  await decline(thread);
  const window = await openWindow(home);
  await window.shows("Synced");
  await openSettings(window, "Defaults");
  await window.type({ role: "textbox", name: "Analysis files" }, "~/new\n");
  await window.shows("still holds 1 decision");
  await window.restart();
  await window.click(button("Move 1 file"));
  await window.gone(button("Leave them"));
  assert.equal((await item(thread)).decision, "decline");
});

test("a reply that looks like a credential waits in the preview until it is released", async (t) => {
  const { github, pull, home, decide, implement } = await scene(t);
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  await decide(thread, "decline", "--reply", `The fixture uses ${["AKIA", "Q7LM2XV9RT4BZ8KC"].join("")}.`);
  await implement("till.txt", 2, `key ${github.token}`);
  const window = await openWindow(home);
  await window.click(button(/^Review and publish/));
  await window.shows("The reply holds what looks like an AWS access key.");
  await window.shows("The change to till.txt holds one of your GitHub tokens");
  await window.click(button("It is no secret, release it"));
  await window.click(button(/^Publish:.*1 reply/));
  await window.shows("1 declined");
  assert.deepEqual([thread.replies.length, github.pushes], [1, []]);
});
