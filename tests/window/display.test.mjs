// The smallest window, at its normal size and at 200%, on a desktop that has animations turned off.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome } from "../rig/index.mjs";
import { becomes } from "./queue.mjs";
import { button, openItem, openSample, QUEUE } from "./scene.mjs";

/** Runs in the page: the controls that stick out of the window's side, where no scrolling reaches them. */
function cutOff() {
  const scrolls = (element) =>
    element !== null && (getComputedStyle(element).overflowX === "auto" || scrolls(element.parentElement));
  return [...document.querySelectorAll("button, a, input, textarea")]
    .filter((control) => control.getBoundingClientRect().right > innerWidth + 1 && !scrolls(control))
    .map((control) => control.ariaLabel ?? control.textContent);
}

/** Runs in the page: how a new spinner and a button would move. */
function motion() {
  const spinner = document.body.appendChild(
    Object.assign(document.createElement("i"), { className: "spinner" }),
  );
  const spin = getComputedStyle(spinner).animationName;
  spinner.remove();
  const fades = getComputedStyle(document.querySelector(".button")).transitionDuration.split(", ");
  return { spins: spin !== "none", fades: fades.some((time) => time !== "0s") };
}

test("900x600 holds every view at 100% and at 200%, and motion follows the desktop", async (t) => {
  const home = makeHome(t);
  const window = await openSample(home);
  const fits = async (sign) => {
    await window.find(sign);
    await becomes(window, () => window.execute(cutOff), []);
  };
  await openItem(window, /Cap the backoff delay/);
  await window.keys("i");
  await window.shows("1 fix ready");
  await window.resize({ width: 900, height: 600 });
  await fits({ role: "toolbar", name: "Decide" });
  await window.click(button(/^Review/, { label: "Queue" }));
  await fits(button(/^Publish:/));
  await window.keys("8");
  await fits({ css: ".review-bar" });

  await window.keys(...Array(5).fill("Control+="));
  await becomes(window, () => window.execute(() => innerWidth), 450);
  await fits({ role: "region", name: "Branch" });
  await window.gone({ css: ".review-bar" });
  await window.keys("Enter");
  await fits({ css: ".review-bar" });
  await window.gone({ role: "region", name: "Branch" });
  await window.keys("1");
  await fits(QUEUE);
  await window.keys("Enter");
  await fits({ role: "toolbar", name: "Decide" });
  await window.keys("Shift+E");
  await fits({ css: ".cm-content" });
  await window.keys("Escape");
  await window.gone({ role: "dialog" });
  await window.keys("2", "Enter");
  await fits(button(/^Publish:/));
  await window.keys("Control+Enter");
  await fits(button(/^Back to the inbox/));
  await window.keys("7");
  await fits({ css: ".runs li" });
  await window.keys("Enter");
  await fits(button("Back to the list"));
  await window.keys("Escape");
  await fits({ css: ".runs li" });
  await window.keys("9");
  await fits({ css: ".tiles" });
  const columns = () => getComputedStyle(document.querySelector(".tiles")).gridTemplateColumns.split(" ");
  assert.equal((await window.execute(columns)).length, 2);
  await window.keys("Control+,");
  await fits({ label: "Time limit" });

  assert.deepEqual(await window.execute(motion), { spins: true, fades: true });
  home.write(".config/gtk-3.0/settings.ini", "[Settings]\ngtk-enable-animations=0\n");
  await window.restart();
  await window.find({ role: "navigation" });
  assert.deepEqual(await window.execute(motion), { spins: false, fades: false });
});
