// Retakes the pictures in the docs, from the sample project in the real window.

import { makeHome } from "../tests/rig/index.mjs";
import { button, openItem, openSample, review } from "../tests/window/scene.mjs";

/** @type {(name: string) => string} */
const picture = (name) => new URL(`../docs/images/${name}.png`, import.meta.url).pathname;

const home = makeHome(null, {});
const window = await openSample(home);
try {
  for (const title of [/Log the attempt number/, /Shorten the timeout/]) {
    await openItem(window, title);
    await window.keys("i");
  }
  await openItem(window, /Webhook signature/);
  await window.click(button(/This is intentional/));
  await openItem(window, /Cap the backoff delay/);
  await window.shows("2 fixes ready");
  await window.shows("Recommends");
  await window.screenshot(picture("inbox"));

  await window.keys("i");
  await window.shows("3 fixes ready");
  await review(window);
  await window.screenshot(picture("publish"));
} finally {
  await window.close();
  home.remove();
}
