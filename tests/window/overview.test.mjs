// A pull request's overview, in the real window and on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { branchScene } from "../cli/branch-scene.mjs";
import { COMMITS, lines, scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { button } from "./scene.mjs";

const texts = (window, css) =>
  window.execute(
    // biome-ignore lint/performance/useDomNodeTextContent: the breaks between blocks are wanted
    (css) => [...document.querySelectorAll(css)].map((it) => it.innerText.replace(/\s+/g, " ").trim()),
    css,
  );

test("the overview shows checks, reviews, progress and stacks, and keeps them offline", async (t) => {
  const fixup = { message: "fixup! Add the cart", files: { "cart.txt": lines("cart", { 9: "cart nine" }) } };
  const { github, pull, home, implement, preview, sync } = await scene(t, { commits: COMMITS });
  pull.review({ state: "CHANGES_REQUESTED", body: "" });
  pull.thread({ path: "cart.txt", line: 5, body: "Why is the total rounded here?" });
  pull.push(fixup);
  pull.review({ author: "reviewer-b", state: "APPROVED", body: "" });
  pull.check({ name: "build", state: "FAILURE" });
  pull.check({ name: "build" });
  pull.check({
    name: "unit tests",
    state: "FAILURE",
    app: "Example CI",
    required: true,
    url: "https://ci.example/7",
  });
  pull.requested.push(github.actor("reviewer-c"));
  pull.mergeable = "CONFLICTING";
  await implement("till.txt", 2, "till two");
  await preview();
  await sync();
  const reads = () => github.requests.filter(({ operation }) => operation === "Status").length;

  const window = await openWindow(home);
  await window.click(button(/^#1/));
  await window.click(button("Pull request actions"));
  await window.click({ role: "menuitem", name: "Overview" });
  await window.find({ role: "link", name: "unit tests" });
  await window.shows("1 awaited");
  assert.deepEqual(await texts(window, ".tile"), [
    "Checks Failed 1 failed, 1 passed",
    "Reviews Changes requested 1 approval, 1 awaited",
    "Merging Conflicts With main",
    "Reviewed 2 versions Reviewed up to the head",
  ]);
  assert.deepEqual(await texts(window, "[aria-label=Checks] li"), [
    "unit tests Example CI Required Failed Show why",
    "build CI Passed",
  ]);
  assert.deepEqual(await texts(window, "[aria-label=Checks] a[href='https://ci.example/7']"), ["unit tests"]);
  assert.deepEqual(await texts(window, "[aria-label=Reviewers] li"), [
    "RA reviewer-a Changes requested",
    "RB reviewer-b Approved",
    "RC reviewer-c Review requested",
  ]);
  await window.find({ role: "img", name: "1 decided, not published, 2 waiting on me" });
  await window.shows("Not published");
  assert.deepEqual(
    (await texts(window, ".overview-commit")).map((text) => text.slice(8)),
    ["Add the cart", "fixup! Add the cart", "Add the till", "fixup! Add the till +1 −1 Not published"],
  );
  await window.click(button(/fixup! Add the cart/));
  await window.shows("cart nine");

  const [{ itemId }] = pull.threads;
  await home.json(["decide", pull.key, itemId, "defer"]);
  await window.shows("2 of 3 items dealt with");
  assert.equal(reads(), 1, "a change must not cost a request");

  await github.offline();
  await window.click(button("Read again"));
  await window.shows("This shows what Redress last knew.");
  await window.find({ role: "link", name: "unit tests" });
  const { status, overview } = await home.json(["overview", pull.key], { code: 1 });
  assert.deepEqual([status, overview.status.ci, overview.round.number], ["partial", "failed", 2]);
  assert.deepEqual(
    overview.stacks.map(({ fixups }) => fixups.length),
    [1, 0],
  );
});

test("a local branch has its stacks, and no checks", async (t) => {
  const { home, cwd } = await branchScene(t);
  const { overview } = await home.json(["overview", "@"], { cwd });
  assert.equal(overview.status, null);
  assert.deepEqual(
    overview.stacks.map(({ commit, fixups }) => [commit.subject, fixups.length]),
    [
      ["Add the cart", 0],
      ["Add the till", 1],
      ["Add the receipt", 0],
    ],
  );
});
