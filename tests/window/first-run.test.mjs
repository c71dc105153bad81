// A newcomer's first minutes: an inbox that says why it is empty, and one place to set up the first repository.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scene, strictGitHub } from "../cli/scene.mjs";
import { makeHome, openWindow } from "../rig/index.mjs";
import { violations } from "./axe.mjs";
import { button, openSettings, QUEUE, syncEnded } from "./scene.mjs";

const OFFER = { role: "region", name: "First steps" };
const DIALOG = { role: "dialog", name: "Set up" };

test("the empty inbox says what was looked for, and a first pull request offers its setup", async (t) => {
  const github = await strictGitHub(t);
  const repository = github.repository("acme/app", { files: { "go.mod": "module app\n" } });
  const commits = [{ message: "Add a", files: { a: "a\n" } }];
  const pull = repository.pull({ commits, draft: true });
  pull.thread({ path: "a", line: 1, body: "Name this better." });
  const home = makeHome(t, { github });
  await home.json(["config", "set", "drafts", "false"]);
  const clone = await home.clone(repository);

  const window = await openWindow(home);
  await window.shows(/looked on 127.* that me opened or is assigned to, and found 1\. .* leave out 1 draft/);
  assert.deepEqual(await window.findAll(OFFER), []);
  await window.click(button("Run the diagnostics"));
  await window.shows(/Not tried, because no run of Actions/);
  await window.click(button("Back"));

  await syncEnded(window);
  pull.draft = false;
  await window.click(button("Sync now"));
  await window.find(button(/Name this better/, QUEUE));
  await window.click(button("Set up…", OFFER));
  await window.type({ role: "textbox", name: "Linked clone", within: DIALOG }, `${clone}\n`);
  await window.find(button("Reset Linked clone", DIALOG));
  await window.find(button("Agent: None", DIALOG));
  await window.click(button("Use this check", DIALOG));
  await window.find(button("Reset Check command", DIALOG));
  assert.match(home.read(".config/redress/config.toml"), /clone = .*check = "go vet/s);
  assert.doesNotMatch(await window.text(DIALOG), /Inherited|Overridden|Used today/);
  assert.deepEqual(await violations(window), []);
  await window.click(button("Done", DIALOG));
  await window.gone(DIALOG);
  await window.gone(OFFER);
});

test("after the diagnostics, a sync asks again for a field that the server lacked", async (t) => {
  const { github, home, pull } = await scene(t, { server: { lacks: ["isMinimized"] } });
  const [comment] = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." }).comments;
  comment.minimize();
  const window = await openWindow(home);
  await window.find(button(/Name this better/, QUEUE));
  async function syncWith(title) {
    await syncEnded(window);
    pull.edit({ title });
    await window.click(button("Sync now"));
    await window.find(button(new RegExp(`^#1 ${title}`)));
  }

  github.options.lacks = [];
  await syncWith("Before");
  assert.doesNotMatch(await window.text(QUEUE), /Minimised/);
  await openSettings(window, "Diagnostics");
  await window.shows(/No check failed|All is in order/);
  await window.click(button("Back"));
  await syncWith("After");
  await window.click(button(/^Set aside/));
  await window.find(button(/Minimised as outdated/, QUEUE));
});
