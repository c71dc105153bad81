// Menus and segmented choices, by the keyboard.

import { test } from "node:test";
import { makeHome } from "../rig/index.mjs";
import { button, openSample } from "./scene.mjs";

test("a menu opens alike the first time and later, and arrow keys go round a choice", async (t) => {
  const window = await openSample(makeHome(t));
  const focus = async (target) => window.execute((it) => it.focus(), await window.find(target));
  const focused = () =>
    window.execute(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const reaches = (name) => window.waitFor(async () => (await focused()) === name, `the focus on ${name}`);

  await window.find({ css: "article.item" });
  await focus(button("More ways to defer"));
  for (const key of ["ArrowDown", "Enter"]) {
    await window.keys(key);
    await reaches("With a reply…");
    await window.keys("Escape");
    await reaches("More ways to defer");
  }

  await focus({ role: "radio", name: "If implemented" });
  for (const [key, name] of [
    ["ArrowLeft", "Answer or ask"],
    ["ArrowRight", "If implemented"],
    ["ArrowRight", "If declined"],
  ]) {
    await window.keys(key);
    await reaches(name);
    await window.find({ role: "radio", name, checked: true });
  }
});
