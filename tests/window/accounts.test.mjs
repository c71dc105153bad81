// Each account shows its own state and remedy, and no keyring is needed to go on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { COMMITS, scene, strictGitHub } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button, openSettings, QUEUE, signIn } from "./scene.mjs";

const DIALOG = { role: "dialog" };
const SLOW = { timeout: 60_000 };
const card = (github) => ({ role: "region", name: new URL(github.url).host });

async function signedOut(t) {
  const all = await scene(t, { home: { github: undefined } });
  all.pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  return all;
}

async function signInAgain(window, token) {
  await window.type({ label: "Token", within: DIALOG }, `${token}\n`);
  await window.gone(DIALOG);
}

const hasState = (window, github, pattern) =>
  window.waitFor(async () => pattern.test(await window.text(card(github))), `the state ${pattern}`, SLOW);

test("two accounts keep their own states, each with its remedy", async (t) => {
  const { github, repository, home } = await signedOut(t);
  const other = await strictGitHub(t, { login: "me-at-work" });
  other.repository("work/app").pull({ commits: COMMITS });
  home.program("xdg-open", 'echo "$1" > "$HOME/opened"');
  const window = await openWindow(home);
  await signIn(window, github.url, github.token);
  await window.find(QUEUE);
  await openSettings(window, "Accounts");
  await signIn(window, other.url, other.token);
  await hasState(window, other, /me-at-work.*Connected/s);
  const becomes = async (pattern) => {
    await window.click(button("Check again", card(github)));
    await hasState(window, github, pattern);
    await hasState(window, other, /Connected/);
  };

  github.token = "renewed-token-1234";
  await becomes(/Token expired/);

  // The window's own polls go on for the other account, and with nothing new they only read headers.
  const pollEvery = (value) =>
    window.execute((request) => window.__TAURI_INTERNALS__.invoke("call", { name: "set_setting", request }), {
      repo: null,
      key: "poll_seconds",
      value,
    });
  const isSyncing = () =>
    window.execute(
      async () =>
        (await window.__TAURI_INTERNALS__.invoke("call", { name: "state", request: null })).sync.is_running,
    );
  await window.waitFor(async () => !(await isSyncing()), "the sync to end");
  const [rejected, healthy] = [github.requests.length, other.requests.length];
  await pollEvery("10");
  await window.waitFor(() => other.requests.length >= healthy + 2, "two polls", SLOW);
  await pollEvery("3600");
  assert.deepEqual(
    other.requests.slice(healthy).map(({ operation }) => operation),
    ["Headers", "Headers"],
  );
  assert.equal(github.requests.length, rejected, "No poll tries the rejected token");

  github.options.scopes = "public_repo";
  await window.click(button("Sign in again", card(github)));
  await signInAgain(window, github.token);
  await hasState(window, github, /Missing scope/);

  github.options.scopes = "repo, workflow";
  repository.saml = true;
  await becomes(/SSO to authorise/);
  await window.click(button("Authorise", card(github)));
  await window.waitFor(() => home.read("opened")?.startsWith(`${github.url}/orgs/sso`), "the browser");
  repository.saml = false;
  await github.offline();
  await becomes(/Host unreachable/);
  await github.online();
  await becomes(/Connected/);
  github.fault({ on: "graphql", kind: "primary-limit", resetIn: 600 });
  await becomes(/Rate-limited until \d\d:\d\d/);
});

test("with no keyring, a token is kept in memory and nowhere else", async (t) => {
  const { github, home } = await signedOut(t);
  const window = await openWindow(home, { keyring: "absent" });
  await signIn(window, github.url, github.token);
  await window.click(button("Keep the token until I quit"));
  await window.find(button(/Name this better/, QUEUE));
  await window.restart();
  await window.shows("Welcome to Redress");
  assert.equal((await home.start("grep", ["-r", github.token, "."]).done).code, 1);
});

test("with a locked keyring the inbox opens, and a token in memory lets it sync", async (t) => {
  const { github, pull, home } = await signedOut(t);
  const window = await openWindow(home);
  await signIn(window, github.url, github.token);
  await window.find(button(/Name this better/, QUEUE));
  await window.desktop.lockKeyring();
  await window.restart();
  await window.find(button(/Name this better/, QUEUE));
  await openSettings(window, "Accounts");
  await hasState(window, github, /Keyring unavailable.*locked/s);

  pull.thread({ path: "till.txt", line: 5, body: "This can overflow." });
  await window.click(button("Use a token until I quit"));
  await signInAgain(window, github.token);
  await hasState(window, github, /Connected/);
  await window.shows("kept until Redress quits");
  await window.click(button("Back"));
  await window.find(button(/This can overflow/, QUEUE));
  assert.equal(await window.desktop.keyringState(), "locked");
});
