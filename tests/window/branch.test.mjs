// Reviewing a local branch in the real window, from the first screen to the updated branch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { branchScene, SUBJECTS } from "../cli/branch-scene.mjs";
import { lines, suggestion } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { openSettings } from "./scene.mjs";

const button = (name, within) => ({ role: "button", name, within });
const NOTE = { role: "textbox", name: "Note" };

async function openBranch(home) {
  const window = await openWindow(home);
  await window.click(button("Open a local repository"));
  await window.type({ label: "Folder" }, "~/shop");
  await window.click(button("Open"));
  await window.find({ role: "article", name: SUBJECTS[0] });
  return window;
}

async function approve(window, subject) {
  await window.find({ role: "article", name: subject });
  // The next stack shows before the window has learnt that the last review is over.
  await window.find({ css: ".review-bar > button:first-child:enabled" });
  await window.keys("v");
  await window.shows("1 of 2 reviewed");
  await window.keys("v");
  await window.shows("All reviewed, so this ends as Approved");
  await window.keys("Control+Enter");
  await window.shows(`“${subject}” ended as Approved.`);
}

test("a note on one of three stacks becomes a fixup directly after it", async (t) => {
  const { home, git, stacks, states, subjects } = await branchScene(t);
  const before = await git("rev-parse", "HEAD");
  const edited = lines("cart", { 10: "not committed" });
  home.write("shop/cart.txt", edited);
  const window = await openBranch(home);

  await window.click(button("Note on line 2"));
  await window.type(NOTE, `Spell the number out.\n${suggestion("cart two")}`);
  await window.click(button("Save note"));
  await window.find(button("Edit"));
  await window.shows("1 note, so this ends as Feedback");
  assert.equal((await stacks(["status", "--is-reviewing"])).is_reviewing, true);
  await window.click(button("Finish review"));
  await approve(window, SUBJECTS[1]);
  await approve(window, SUBJECTS[3]);
  await window.shows("Only stacks with feedback are left.");

  const [{ attempt, historical }] = (await stacks(["feedback"])).feedback;
  const [{ path, stored_line, content }] = attempt.review.comments;
  assert.deepEqual([historical, path, stored_line], [false, "cart.txt", "2"]);
  assert.match(content, /^Spell the number out/);
  assert.match((await stacks(["approve", "HEAD~3", "--yes"], 1)).error, /Feedback is pending/);

  await window.click(button("Open as feedback"));
  await window.click(button("Implement", { role: "toolbar", name: "Decide" }));
  await window.click(button("Review and publish"));
  await window.shows("fixup! Add the cart");
  assert.doesNotMatch(await window.text(), /push|\d{13}/i);
  await window.click(button("Publish: update the branch"));
  await window.find(button("Undo the update"));

  assert.deepEqual(await subjects(), SUBJECTS.toSpliced(1, 0, "fixup! Add the cart"));
  assert.deepEqual(await states(), ["needs_review", "approved", "approved"]);
  assert.equal(home.read("shop/cart.txt"), lines("cart", { 2: "cart two", 10: "not committed" }));
  assert.equal(await git("status", "--porcelain"), " M cart.txt");
  assert.equal((await stacks(["feedback"])).feedback[0].historical, true);

  await window.click(button(/^Branches/));
  await window.click({ role: "switch", name: "Since my last review" });
  await window.find(button("Note on deleted line 2"));
  await window.click(button("Undo the update"));
  await window.shows("The branch is back where it was");
  assert.equal(await git("rev-parse", "HEAD"), before);
  assert.equal(home.read("shop/cart.txt"), edited);
  assert.deepEqual(await states(), ["feedback", "approved", "approved"]);
});

test("an interrupted review is recovered, and an untracked file is reviewed", async (t) => {
  const { home, stacks, states } = await branchScene(t);
  home.write("shop/drafts/plan.txt", "first\nsecond\n");
  const window = await openBranch(home);
  await window.keys("n");
  await window.type(NOTE, "Say why");
  const saved = async () => (await stacks(["status"])).active[0]?.review.comments[0]?.content === "Say why";
  await window.waitFor(saved, "the half-typed note to be saved");

  await window.restart({ crash: true });
  await window.shows("The review of “Add the cart” was interrupted.");
  assert.equal((await stacks(["status", "--is-reviewing"])).is_reviewing, false);
  await window.click(button("Recover"));
  await window.click(button("Delete"));
  await window.shows("Nothing is marked");
  await window.click(button("Finish review"));
  await window.shows("The review was cancelled.");

  await window.click(button("Branch actions"));
  await window.click({ role: "menuitem", name: "Review files…" });
  await window.type({ label: "File or folder" }, "drafts");
  await window.click(button("Start the review"));
  await window.find({ role: "article", name: "drafts" });
  await window.click(button("Note on line 2"));
  await window.type(NOTE, "Drop this");
  await window.click(button("Finish review"));
  await window.shows("1 note to decide");
  const [{ review }] = (await stacks(["feedback"])).fileFeedback;
  assert.deepEqual([review.comments[0].path, review.comments[0].content], ["drafts/plan.txt", "Drop this"]);
  assert.deepEqual(await states(), ["needs_review", "needs_review", "needs_review"]);
});

test("a folder is picked, an approval is taken back, Recover stays on its stack, and idle settings are hidden", async (t) => {
  const { home, stacks, states } = await branchScene(t);
  const window = await openWindow(home, { windowManager: true });
  await window.click(button("Open a local repository"));
  await window.click(button("Choose a folder…"));
  const xdotool = (...args) => window.desktop.run("xdotool", ...args);
  const isPicking = async () => /Open a local/.test(await xdotool("getactivewindow", "getwindowname"));
  await window.waitFor(isPicking, "the folder picker");
  await xdotool("key", "alt+Home");
  // The picker's Open button works only once it has listed the folder.
  await window.waitFor(async () => {
    await xdotool("key", "alt+o");
    return (await window.text({ label: "Folder" })) === home.directory;
  }, "the picked folder");
  await window.type({ label: "Folder" }, "/shop\n");

  await window.find({ role: "article", name: SUBJECTS[0] });
  await window.keys("Shift+A");
  await window.shows("1 of 3 approved");
  await window.click(button("Branch actions"));
  await window.click({ role: "menuitem", name: "Take the approval back" });
  await window.shows("0 of 3 approved");
  await stacks(["approve", "HEAD~3", "HEAD~1", "--yes"]);
  await stacks(["unapprove", "HEAD~3"]);
  assert.deepEqual(await states(), ["needs_review", "approved", "needs_review"]);

  await window.click(button(/^Add the receipt/, { role: "list", name: "Stacks" }));
  await window.find({ role: "article", name: SUBJECTS[3] });
  await window.keys("v");
  await window.shows("1 left, so this ends as Incomplete");
  await window.keys("Control+Enter");
  await window.click(button("Recover"));
  await window.shows("1 left, so this ends as Incomplete");
  await window.find({ role: "article", name: SUBJECTS[3] });

  await openSettings(window, /^local\/shop/);
  await window.shows("Check command");
  assert.doesNotMatch(await window.text(), /Commit style|Linked clone/);
});
