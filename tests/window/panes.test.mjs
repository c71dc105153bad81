// The window's frame: its dividers, and a list that is longer than the screen.

import { test } from "node:test";
import { openWindow } from "../rig/index.mjs";
import { advised, becomes, item } from "./queue.mjs";
import { button, QUEUE, syncEnded } from "./scene.mjs";

/** Moves the mouse to `from`, and there does the `steps`. */
function useMouse(window, from, steps) {
  const actions = [{ type: "pointerMove", x: from, y: 400 }, ...steps];
  const mouse = { type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions };
  return window.driver.send("POST", "/actions", { actions: [mouse] });
}

const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

test("a divider follows the mouse within its limits, and a long queue draws what is scrolled to", async (t) => {
  const { pull, home } = await advised(t, Array(40).fill({}));
  const window = await openWindow(home);
  await window.find(item("Point 1"));
  await syncEnded(window);

  const edge = () => window.execute(() => document.querySelector(".sidebar").getBoundingClientRect().right);
  const drag = (from, to) => useMouse(window, from, [DOWN, { type: "pointerMove", x: to, y: 400 }, UP]);
  await becomes(window, edge, 240);
  await drag(240, 300);
  await becomes(window, edge, 300);
  await drag(300, 700);
  await becomes(window, edge, 380);
  await drag(781, 1400);
  await becomes(window, () => window.execute(() => document.querySelector("main").offsetWidth), 519);
  await window.execute(
    (divider) => divider.dispatchEvent(new MouseEvent("dblclick", { bubbles: true })),
    await window.find({ role: "separator", name: "Width of the sidebar" }),
  );
  await becomes(window, edge, 240);

  await window.gone(button(/Point 40/, QUEUE));
  await window.execute(() => document.querySelector(".queue-list").scrollTo(0, 10_000));
  await window.find(button(/Point 40/, QUEUE));
  await window.gone(button(/Point 2 /, QUEUE));
  // A sync adds rows between the cursor and what is in view, which holds still.
  const lastRow = await window.find(button(/Point 40/, QUEUE));
  const place = () => window.execute((row) => row.getBoundingClientRect().top, lastRow);
  const before = await place();
  for (const body of ["Sort these.", "Name it."]) pull.thread({ path: "part-03.txt", line: 1, body });
  await window.click(button("Sync now"));
  await window.shows("1 of 42");
  await becomes(window, place, before);
  // The search leaves less than was scrolled past.
  await window.type({ label: "Search feedback" }, "part-02");
  await window.find(button(/Point 2 /, QUEUE));
});
