// Importing findings in the window: by the file picker, a drop and pasted text.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FINDINGS, MARKDOWN } from "../cli/findings.mjs";
import { scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button, openItem } from "./scene.mjs";

const DIALOG = { role: "dialog", name: "Import findings" };

/** WebDriver cannot work the system's dialog, so it names the file to the input behind it. */
async function choose(window, path) {
  await window.find(button("Choose files…"));
  const input = await window.execute(() => document.querySelector("input[type=file]"));
  await window.driver.send("POST", `/element/${Object.values(input)[0]}/value`, { text: path });
}

/** Nor can it drag from another program, so the page's listeners get the event that the shell sends for a drop. */
function drop(window, path) {
  const send = (path) => {
    const event = "tauri://drag-drop";
    const ids = Object.getOwnPropertyNames(globalThis.__internal_unstable_listeners_object_id__[event]);
    globalThis.__internal_unstable_listeners_function_id__(
      { event, payload: { paths: [path] } },
      ids.map(Number),
    );
  };
  return window.execute(send, path);
}

test("findings are chosen, dropped and pasted, and reach the queue once", async (t) => {
  const { pull, home, list } = await scene(t, { title: "Totals" });
  pull.thread({ path: "cart.txt", line: 2, body: "Name it well." });
  const window = await openWindow(home);
  await window.click(button(/Totals/, { role: "navigation" }));
  await window.click(button("Pull request actions"));
  await window.click({ role: "menuitem", name: "Import findings…" });

  await choose(window, home.write("findings.md", MARKDOWN));
  await window.shows(/2 findings, 2 new.*The discount is never taken off.*Filtered out/s);
  await window.click(button("Import more"));
  await drop(window, home.write("copy.md", MARKDOWN));
  await window.shows(/copy\.md.*2 findings, none new.*Imported before/s);
  await window.click(button("Import more"));
  await drop(window, home.write("cut.json", JSON.stringify(FINDINGS).slice(0, 30)));
  await window.shows(/cut\.json cannot be read.*JSON/, { within: { role: "alert", within: DIALOG } });

  await window.type({ label: "Review text" }, "till.txt:4: Count the change");
  await window.keys("Control+Enter");
  await window.shows("1 finding, 1 new");
  await window.click(button("Show in the inbox"));
  await window.gone(DIALOG);
  await window.find({ role: "article", name: /Count the change/ });
  await window.shows("till 4");
  await openItem(window, /The till closes at once/);
  assert.equal((await list()).feedback.length, 4);
});
