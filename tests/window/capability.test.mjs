// The page may use the commands that its capability names, and no other of Tauri's or of a plugin's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome, openWindow } from "../rig/index.mjs";

test("commands outside the capability are refused", async (t) => {
  const home = makeHome(t);
  const window = await openWindow(home);
  await window.shows("Welcome to Redress");
  const outcome = (...args) =>
    window.execute(
      (command, request) =>
        window.__TAURI_INTERNALS__.invoke(command, request).then(
          () => "answered",
          (error) => String(error),
        ),
      ...args,
    );

  assert.equal(await outcome("call", { name: "state", request: null }), "answered");
  for (const [command, request] of [
    ["plugin:app|version", {}],
    ["plugin:autostart|enable", {}],
    ["plugin:dialog|save", { options: {} }],
    ["plugin:event|emit", { event: "redress", payload: null }],
    ["plugin:image|from_path", { path: home.path(".gitconfig") }],
    ["plugin:notification|notify", { options: { title: "From the page" } }],
    ["plugin:opener|open_path", { path: home.path() }],
    ["plugin:opener|open_url", { url: `file://${home.path(".gitconfig")}` }],
    ["plugin:opener|open_url", { url: "https://example.invalid", with: "touch" }],
    ["plugin:path|resolve_directory", { directory: 21 }],
    ["plugin:tray|new", { options: {} }],
    ["plugin:webview|create_webview_window", { options: { label: "other" } }],
    ["plugin:window|set_title", { label: "main", value: "From the page" }],
  ]) {
    assert.match(await outcome(command, request), /not allowed/i, command);
  }
});
