// What the window's tests share: short ways to open it, reach an item, and publish.

import { readdirSync, readFileSync } from "node:fs";
import { openWindow } from "../rig/index.mjs";

export const button = (name, within) => ({ role: "button", name, within });
export const QUEUE = { role: "list", name: "Feedback" };
export const DECIDE = { role: "toolbar", name: "Decide" };
export const REPLY = { role: "textbox", name: "Reply" };

/** The web view writes its storage a moment late, and a restart here ends it without warning. */
export const isStored = (home, text) =>
  readdirSync(home.path(), { recursive: true })
    .filter((name) => /\.localstorage(-wal)?$/.test(name))
    .some((name) => readFileSync(home.path(name)).includes(Buffer.from(text, "utf16le")));

export async function signIn(window, host, token) {
  await window.type({ label: "Host" }, host, { replace: true });
  await window.type({ label: "Token" }, token, { replace: true });
  await window.click(button("Sign in"));
}

export async function openSample(home) {
  const window = await openWindow(home);
  await window.click(button("Try it with a sample project"));
  await window.find(QUEUE);
  return window;
}

/** A decision waits until its item and code have loaded, and then moves the cursor. */
export const decisionTaken = (window) => window.gone({ css: "[aria-label=Decide] .spinner" });

/** The window shows what it has cached while its first sync still runs. */
export const syncEnded = (window) => window.find({ css: '[aria-label="Sync now"]:enabled' });

/** `title` is a pattern for the item's title. */
export async function openItem(window, title) {
  await decisionTaken(window);
  const [row, article] = [button(title, QUEUE), { role: "article", name: title }];
  await window.click(row);
  // A sync can move the row between the press and the release, which makes no click. A second one does no harm.
  await window.find(article, { timeout: 5000 }).catch(async () => {
    if ((await window.findAll(row)).length > 0) await window.click(row);
    await window.find(article);
  });
}

/** Opens the preview, and returns the sentence on its Publish button. */
export async function review(window) {
  await decisionTaken(window);
  await window.click(button(/^Review and publish/));
  return window.text(button(/^Publish:/));
}

/** `page` is the name of an entry in the settings' sidebar. */
export async function openSettings(window, page) {
  await window.keys("Control+,");
  await window.click(button(page, { role: "navigation", name: "Settings" }));
}

/** Runs an action that has no key, by the start of its name in the palette. */
export async function command(window, name) {
  await window.keys("Control+k");
  await window.typeHere(name);
  await window.find({ role: "option", name: new RegExp(`^${name}`), selected: true });
  await window.keys("Enter");
  await window.gone({ role: "dialog", name: "Commands" });
}
