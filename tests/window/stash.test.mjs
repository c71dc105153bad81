// Uncommitted work that "Update my checkout" cannot bring back stays in view until it is dealt with.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button, review } from "./scene.mjs";

test("changes that stay in the stash are shown after a restart too, until they are restored", async (t) => {
  const { home, link, implement } = await scene(t);
  await link();
  await implement("cart.txt", 2, "basket 2");
  home.write("app/cart.txt", lines("cart", { 2: "mine" }));
  const window = await openWindow(home);
  await review(window);
  await window.click(button(/^Publish:/));
  await window.click(button("Update my checkout"));
  await window.click(button("Stash, update and restore"));
  await window.shows("your uncommitted changes were not restored");
  await window.find(button("Restore my changes"));
  await window.click(button("Dismiss"));
  await window.gone(button("Restore my changes"));

  await window.restart();
  await window.click(button("Restore my changes"));
  await window.shows("conflict markers to settle in cart.txt");
  await window.gone(button("Restore my changes"));
  assert.match(home.read("app/cart.txt"), /basket 2\n=======\nmine\n/);
});
