// The window and its notifications while a repository changes its name, and what it says of a fine-grained token.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFixed, scene } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { startResident } from "../rig/resident.mjs";
import { button, review, syncEnded } from "./scene.mjs";

test("a preview that is open during a rename stays on its pull request, and publishes", async (t) => {
  const { repository, pull, home, implement } = await scene(t);
  const thread = await implement("cart.txt", 2, "basket 2");
  pull.thread({ path: "till.txt", line: 1, body: "Spell it out." });
  const window = await openWindow(home);
  await syncEnded(window);
  await review(window);
  repository.rename("acme/shop");
  await window.click(button(/^Sync/));
  await window.shows(/acme\/shop#1/);
  await window.click(button(/^Publish:/));
  await window.shows("1 fixed");
  assertFixed(pull, thread);
});

test("a rename announces only what is new", async (t) => {
  const { repository, pull, home } = await scene(t);
  pull.thread({ path: "cart.txt", line: 1, body: "This was here before." });
  const app = await startResident(home, { args: ["--hidden"] });
  const { panel } = app;
  await panel.showsEntry("acme/app#1 Change 1 (1)");
  await app.tookStock();
  repository.rename("acme/shop");
  pull.thread({ path: "cart.txt", line: 5, body: "The total can overflow." });
  await panel.choose("Sync now");
  assert.equal((await panel.notified(1))[0].title, "reviewer-a: 1 comment on acme/shop#1");
});

test("signing in with a fine-grained token names its limits, here and at the command line", async (t) => {
  const server = { token: "github_pat_standin", scopes: null };
  const { github, home } = await scene(t, { server, home: { github: undefined } });
  const limits = /one owner.*public repositories.*Issues.*Workflows/;
  const window = await openWindow(home);
  await window.type({ label: "Token" }, github.token);
  await window.shows(limits);
  const { stdout } = await home.run(["auth", "login", "--host", github.url, "--with-token"], {
    input: github.token,
  });
  assert.match(stdout, limits);
});
