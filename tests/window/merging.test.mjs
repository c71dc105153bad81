// The board, the merge dialog, and a merge that waits in the tray.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene } from "../cli/scene.mjs";
import { openWindow, waitFor } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button } from "./scene.mjs";

const DIALOG = { role: "dialog" };

async function openBoard(home) {
  const window = await openWindow(home);
  await window.click(button("Board"));
  return window;
}

test("a chain is merged from the board, bottom first", async (t) => {
  const { github, repository, pull, home } = await scene(t, { title: "Add the shop" });
  const child = repository.pull({ base: pull.branch, title: "Add coupons", draft: true });
  const window = await openBoard(home);
  await window.find({ role: "img", name: "Stacked on acme/app#1" });
  await window.find({ role: "img", name: "Ready to merge", within: { role: "list", name: "Pull requests" } });

  await window.click(button("Merge…"));
  await window.find({ role: "switch", name: "Change the base of #2", checked: true });
  await window.click({ role: "radio", name: "Squash" });
  await window.type({ label: "Subject" }, "Open the shop", { replace: true });
  pull.push({ message: "Add more", files: { more: "more\n" } });
  await window.click(button("Squash and merge"));
  await window.shows("Somebody has pushed, so nothing was sent.");
  await window.shows(`3 commits up to ${pull.head.slice(0, 7)}`);
  assert.deepEqual(github.mutations, []);
  await window.click(button("Squash and merge"));
  await window.click(button("Done", DIALOG));
  assert.equal(repository.git.log(repository.tip("main")).at(-1).subject, "Open the shop");
  assert.match(repository.git.log(repository.tip("main")).at(-1).message, /Add more/);
  await window.find({ role: "region", name: "Merged in the last day" });

  await window.click(button("Update from the base"));
  await window.click(button(/^Publish: rebase onto main, force-push 1 commit/));
  await window.click(button(/^Back to the inbox/));
  await window.click(button("Board"));
  await window.click(button("Mark ready…"));
  await window.click(button("Mark ready", DIALOG));
  await window.gone(DIALOG);
  await window.click(button("Merge…"));
  await window.click(button("Merge", DIALOG));
  await window.click(button("Done", DIALOG));
  assert.deepEqual([child.state, child.baseBranch, github.violations], ["MERGED", "main", []]);
});

test("a stacked pull request that is unticked keeps its base", async (t) => {
  const { repository, pull, home } = await scene(t);
  const [kept, moved] = ["Add coupons", "Add gifts"].map((title) =>
    repository.pull({ base: pull.branch, title }),
  );
  const window = await openBoard(home);
  await window.click(button("Merge…"));
  await window.click({ role: "switch", name: "Change the base of #2" });
  await window.shows("Keeps its base");
  await window.click(button("Merge", DIALOG));
  await window.click(button("Done", DIALOG));
  assert.deepEqual([pull.state, kept.baseBranch, moved.baseBranch], ["MERGED", pull.branch, "main"]);
});

test("Enter takes the marked row, my method is kept, and a merge that is out shows how it ended", async (t) => {
  const { github, repository, home } = await scene(t, { title: "Alpha" });
  repository.pull({ title: "Beta" });
  const window = await openBoard(home);
  await window.click({ css: ".board-row:nth-child(2) .next-action" });
  await window.click({ role: "radio", name: "Squash" });
  await window.keys("Escape");
  await window.gone(DIALOG);
  await window.keys("k", "Enter");
  const [marked] = (await window.text({ css: ".board-row.is-current" })).match(/Alpha|Beta/);
  await window.shows(marked, { within: { css: ".dialog .pane-header" } });
  await window.keys("Escape");
  await window.gone(DIALOG);

  let answer;
  const before = () => new Promise((resolve) => (answer = resolve));
  github.fault({ on: "mergePullRequest", kind: "forbidden", message: "Not today", before });
  await window.keys("j", "Enter");
  await window.click(button("Squash and merge"));
  await waitFor(() => answer, "the merge to be sent");
  await window.keys("Escape");
  answer();
  await window.find(button("Look at it again", DIALOG));
});

test("a merge that waits can be cancelled, and lapses when new feedback comes", async (t) => {
  const { github, repository, pull, home } = await scene(t);
  repository.protect("main", { approvals: 1 });
  const window = await openBoard(home);
  async function arrange() {
    await window.click(button("Merge when ready…"));
    await window.click(button("Merge when ready", DIALOG));
    await window.shows("Redress merges this commit when it is ready.");
  }
  await arrange();
  await window.click(button("Cancel the merge"));
  await arrange();
  pull.comment({ body: "Please add a test for refunds." });
  pull.review({ state: "APPROVED" });
  await window.keys("Shift+R");
  await window.shows("Merge when ready was called off. New feedback came.");
  await window.click(button("Dismiss"));
  await window.gone(button("Dismiss"));
  assert.deepEqual(github.mutations, []);
});

test("the board and the dialog say when there is nothing, and when GitHub cannot be reached", async (t) => {
  const { github, pull, home } = await scene(t);
  const window = await openBoard(home);
  await window.find(button("Merge…"));
  await github.offline();
  await window.click(button("Merge…"));
  await window.find(button("Try again", DIALOG));
  await github.online();
  await window.click(button("Try again", DIALOG));
  await window.find({ label: "Subject" });
  await window.keys("Escape");
  await window.gone(DIALOG);
  pull.close();
  await window.keys("Shift+R");
  await window.shows("No open pull requests");
});

test("the tray merges the confirmed head when it is ready, and no other", async (t) => {
  const { github, repository, pull, home } = await scene(t);
  repository.protect("main", { approvals: 1, checks: ["build"] });
  const arrange = () => home.json(["merge", pull.key, "--when-ready", "--yes"]);
  await arrange();
  const app = await startResident(home, { args: ["--hidden"] });
  const { panel } = app;
  async function told(count) {
    await panel.choose("Sync now");
    return (await panel.notified(count)).at(-1);
  }
  await panel.showsEntry("acme/app#1: merges when ready");
  await app.tookStock();
  pull.review({ state: "APPROVED" });
  assert.equal((await told(1)).title, "acme/app#1: approved");

  pull.push({ files: { more: "more\n" } });
  const check = pull.check({ name: "build", state: "PENDING" });
  assert.match((await told(2)).body, /called off. The head moved/);
  await panel.showsEntry("acme/app#1: not merged");

  await arrange();
  assert.deepEqual(github.mutations, []);
  check.finish("SUCCESS");
  assert.equal((await told(3)).title, "acme/app#1: merged");
  await waitFor(() => pull.state === "MERGED", "the merge");
  assert.deepEqual(
    github.mutations.map(({ variables }) => variables.head),
    [pull.head],
  );
});

test("a branch that must be up to date goes from the board through its update to the merge", async (t) => {
  const { repository, pull, home } = await scene(t);
  repository.protect("main", { upToDate: true });
  repository.commit("main", { files: { news: "news\n" } });
  const window = await openBoard(home);
  await window.shows("Must be brought up to date with main");
  await window.click(button("Update from the base"));
  await window.click(button(/^Publish:/));
  await window.find(button(/^Back to the inbox/));
  await window.keys("0", "Shift+R");
  await window.click(button("Merge…"));
  await window.click(button("Merge", DIALOG));
  await window.click(button("Done", DIALOG));
  assert.deepEqual([pull.state, pull.text("news")], ["MERGED", "news\n"]);
});
