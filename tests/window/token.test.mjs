// A whole run in the window, scanned for the token. It may be in two places only: the sign-in request that
// carries what the person typed, and the header that git is given for the one repository.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed } from "../cli/scene.mjs";
import { filesHolding, holds, readFiles, traced } from "../leaks/scan.mjs";
import { assertChildrenAreClean, busyScene, TOKEN, traceFile } from "../leaks/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { builtProgram } from "../rig/programs.mjs";
import { button, DECIDE, openItem, review, signIn } from "./scene.mjs";

/** Runs in the page. Tauri sends through `fetch`, and delivers every answer and event to a callback. */
function recordMessages() {
  const messages = { sent: [], received: [] };
  const { fetch } = window;
  window.fetch = (url, options) => {
    messages.sent.push(JSON.stringify([url, [...new Headers(options?.headers)], options?.body]));
    return fetch(url, options);
  };
  const { callbacks } = window.__TAURI_INTERNALS__;
  callbacks.get = (id) => (data) => {
    messages.received.push(JSON.stringify(data ?? null));
    Map.prototype.get.call(callbacks, id)?.(data);
  };
  window.messages = messages;
}

test("the token is in no file, log, child or message, and a planted one is found", async (t) => {
  const { github, repository, pull, thread, home, set, keys } = await busyScene(t);
  await set("background_analysis", "true");
  const trace = traceFile(t);
  const binary = traced(home, builtProgram("REDRESS_DESKTOP", "redress-desktop"), trace);
  const window = await openWindow(home, { binary });
  const call = (...args) =>
    window.execute((name, request) => window.__TAURI_INTERNALS__.invoke("call", { name, request }), ...args);
  const messages = () => window.execute(() => window.messages);
  const holding = (texts) => texts.filter((text) => holds(text, TOKEN));

  await window.find({ label: "Token" });
  await window.execute(recordMessages);
  await signIn(window, github.url, TOKEN);
  await openItem(window, /An empty cart/);
  await waitFor(() => keys(thread)?.recommendation === "implement", "the agent's verdict");
  const { key } = (await call("inbox_changes", { versions: [], most_rows: 100 })).changed[0].pull;
  await window.click(button(/^Implement/, DECIDE));
  await review(window);
  await window.shows("now refuses an empty cart");
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed");
  assertFixed(pull, thread);

  const later = pull.thread({ path: "till.txt", line: 1, body: "Spell it out." });
  await call("sync_now", null);
  await call("open_work_tree", { pull: key, id: later.itemId });
  await waitFor(() => home.read("editor-ran") !== null, "the editor");
  for (const name of ["state", "agents", "diagnose"]) await call(name, null);
  await call("settings", { repo: "acme/app" });

  const { sent, received } = await messages();
  assert.deepEqual(
    holding(sent).map((message) => JSON.parse(JSON.parse(message)[2]).name),
    ["sign_in"],
  );
  assert.deepEqual(holding(received), []);
  assert.ok(
    received.some((message) => message.includes('"event":"redress"') && message.includes("TMPDIR=")),
    "The events with the children's output were not recorded",
  );
  assertChildrenAreClean([trace], repository);
  assert.equal(await window.desktop.secretCount(), 1);

  // While it runs, SQLite's log and the temporary files are still there.
  // One of them can go between being listed and being read, and then all are read again.
  const readLiveFiles = () => waitFor(() => readFiles(home.root), "the files");
  const files = await readLiveFiles();
  for (const kind of [/\.keyring$/, /\.(db|sqlite3?)$/, /\.sdlc\/.*\.md$/, /\/objects$/, /config\.toml$/]) {
    assert.ok(
      [...files.keys()].some((name) => kind.test(name)),
      `No file matches ${kind}`,
    );
  }
  assert.deepEqual(filesHolding(files, TOKEN), []);
  await window.close();
  const { stdout, stderr } = window.driver.child;
  assert.deepEqual(holding([stdout, stderr]), []);
  assert.deepEqual(filesHolding(readFiles(home.root), TOKEN), []);

  // A reviewer who quotes the token puts it in the cache and in the window.
  await set("background_analysis", "false");
  await window.open();
  await window.shows("Synced");
  await window.execute(recordMessages);
  pull.thread({ path: "till.txt", line: 3, body: `Planted ${TOKEN}` });
  await call("sync_now", null);
  await waitFor(async () => holding((await messages()).received).length > 0, "the planted token's message");
  assert.match(filesHolding(await readLiveFiles(), TOKEN).join("\n"), /\.(db|sqlite3?)(-wal)?$/m);
});
