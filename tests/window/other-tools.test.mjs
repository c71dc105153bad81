// Analysis files that another tool writes show in the open window, and their decisions are carried out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed, scene, suggestion } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { button, openItem, QUEUE, review } from "./scene.mjs";

test("advice, a broken file, an unsynced pull request and a decision arrive by themselves", async (t) => {
  const { pull, repository, home, keys, sync } = await scene(t);
  const judged = pull.thread({ path: "till.txt", line: 2, body: "Cache the rate." });
  const decided = pull.thread({
    path: "cart.txt",
    line: 2,
    body: `Spell it out.\n\n${suggestion("cart two")}`,
  });
  const window = await openWindow(home);
  await openItem(window, /Cache the rate/);

  home.writeAnalysis(
    pull,
    judged.itemId,
    { recommendation: "reject" },
    "# Cache\n\n## Analysis\n\nIt is read once.\n",
  );
  await window.shows("It is read once.");
  await window.click(button(/\.md$/));
  await window.click(button("Re-analyse"));
  await window.shows("This advice was written or edited outside Redress.");
  assert.equal(keys(judged).recommendation, "reject");
  pull.push({ message: "Drop the till", files: { "till.txt": null } });
  await sync();
  await window.click(button("Replace it"));
  await waitFor(() => keys(judged).redress_rule === "code-gone", "the rules' verdict");
  const { path } = home.analysis(pull, judged.itemId);
  const broken = "---\ndecision: perhaps\n---\n";
  home.write(path.slice(home.path().length + 1), broken);
  await window.find(button(/Broken file/, QUEUE));

  const elsewhere = repository.pull({
    author: "reviewer-b",
    commits: [{ message: "Add a", files: { a: "a\n" } }],
  });
  home.writeAnalysis(elsewhere, "comment-9", { recommendation: "implement" }, "# Guard the empty cart\n");
  await window.find(button(/Guard the empty cart/, QUEUE));

  home.writeAnalysis(
    pull,
    decided.itemId,
    { decision: "implement", session_link: "kept" },
    "# Spell it out\n",
  );
  await window.find(button(/Spell it out.*Fix/s, QUEUE));
  await openItem(window, /Spell it out/);
  await review(window);
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed");
  assertFixed(pull, decided);
  assert.equal(keys(decided).session_link, "kept");
  assert.equal(home.read(path.slice(home.path().length + 1)), broken);
});
