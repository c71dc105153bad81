// Insights, in the real window and on the command line, from decisions on open and long-gone pull requests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOT, REASON, scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button } from "./scene.mjs";

const NIT = "Document the exported function";
// With two readings of the clock, 30 minutes could come out as 29.
const NOW = Date.now();
const hoursAgo = (hours) => new Date(NOW - hours * 3_600_000).toISOString();

const table = (window) =>
  window.execute(() =>
    [...document.querySelectorAll(".reviewers tbody tr")].map((row) =>
      [row.querySelector(".medium"), ...row.querySelectorAll("td:not(.reviewers-bar)")]
        .map((it) => it.textContent)
        .join(" "),
    ),
  );

test("decisions are counted for each reviewer, and a repeated decline becomes a rule", async (t) => {
  const { home, pull, decline } = await scene(t);
  /** A published decision on a pull request that only its analysis file tells of. */
  function filed(repo, number, author, decision, title, asked, took) {
    const gone = { repository: { nameWithOwner: repo }, number, head: pull.head };
    const answered = hoursAgo(asked - took);
    const keys = {
      author,
      decision,
      created_at: hoursAgo(asked),
      decided_at: answered,
      executed_at: answered,
    };
    home.writeAnalysis(gone, "comment-1", keys, `# ${title}\n\n## Comment\n\n> ${title}.\n`);
  }
  filed("acme/app", 90, "coderabbitai", "decline", NIT, 1000, 2);
  filed("acme/app", 91, "reviewer-a", "implement", "Round the total", 100, 30);
  filed("acme/api", 92, "reviewer-a", "implement", "Name the timeout", 20, 0.5);
  const declined = pull.thread({ path: "cart.txt", line: 2, author: BOT, body: `${NIT}.` });
  await decline(declined);
  pull.thread({ path: "till.txt", line: 8, author: BOT, body: `${NIT}. It is public.` });
  await home.json(["sync"]);

  const window = await openWindow(home);
  await window.click(button("Insights"));
  await window.shows("50% of 4 decisions");
  assert.deepEqual(await table(window), ["coderabbitai 0 2 0 1 2 h", "reviewer-a 2 0 0 0 15.3 h"]);
  const columns = () => [...document.querySelectorAll(".column")].map((it) => Number(it.textContent));
  assert.deepEqual(await window.execute(columns), [1, 1, 0, 1, 0, 0]);

  await window.shows("coderabbitai · 2 PRs in acme/app");
  await window.click(button("Make a rule"));
  await window.reads({ label: "The comment contains" }, NIT);
  await window.reads({ label: "Reason" }, REASON);
  await window.shows("Matches 2 current items");
  await window.click(button("Add rule"));
  await window.shows("A rule covers it");
  const { rules } = await home.json(["config", "suppressions", "--repo", "acme/app"]);
  assert.deepEqual(
    rules.map(({ pattern }) => pattern),
    [NIT],
  );

  await window.click({ role: "radio", name: "7 days" });
  await window.shows("67% of 3 decisions");
  await window.shows("Decline one point twice");
  await window.click(button("All repositories"));
  await window.click({ role: "menuitemradio", name: "acme/api" });
  await window.shows("100% of 1 decision");
  assert.deepEqual(await table(window), ["reviewer-a 1 0 0 0 30 min"]);

  const counted = await home.json(["insights", "--repo", "ACME/app"]);
  assert.deepEqual(counted.totals, { implemented: 1, declined: 2, deferred: 0, waiting: 1 });
  assert.deepEqual([counted.repeats[0].covered, counted.repeats[0].rule], [2, null]);
  await home.json(["insights", "--days", "0"], { code: 2 });
});
