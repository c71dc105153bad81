// The settings panels: what is typed is checked at once, and what is saved counts at once.

import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { test } from "node:test";
import { BOT, scene, subjects, suggestion } from "../cli/scene.mjs";
import { openWindow } from "../rig/index.mjs";
import { findProgram } from "../rig/programs.mjs";
import { button, DECIDE, openItem, openSettings, QUEUE, review } from "./scene.mjs";

const field = (name) => ({ role: "textbox", name });

test("a repository's settings are checked as they are typed, and change its next run", async (t) => {
  const { github, repository, pull, home } = await scene(t);
  const thread = pull.thread({
    path: "cart.txt",
    line: 2,
    body: `Name it well.\n\n${suggestion("basket 2")}`,
  });
  pull.thread({ path: "till.txt", line: 5, body: "This can overflow.", author: BOT });
  const [own, other] = [await home.clone(repository), await home.clone(github.repository("acme/other"))];
  const window = await openWindow(home);
  await window.find(button(/This can overflow/, QUEUE));
  await openSettings(window, /^acme\/app/);

  await window.type(field("Time limit"), " or so");
  await window.shows("a whole number of seconds");
  assert.equal(home.read(".config/redress/config.toml"), null);
  await window.type(field("Time limit"), "600", { replace: true });
  await window.type(field("Linked clone"), other.replace(home.directory, "~"));
  await window.shows("has no remote for acme/app; it has acme/other");
  await window.type(field("Linked clone"), `${own.replace(home.directory, "~")}\n`, { replace: true });
  await window.shows("A clone of acme/app");
  await window.click({ role: "radio", name: /^Commit An ordinary/ });
  await window.shows("Default: fixup");
  await window.type(field("Footer"), "Sent with care\n");
  await window.type(field("Ignored reviewers"), "@CodeRabbit\n");
  await window.find(button("Reset 4 overrides"));

  await window.click(button("Back"));
  await openItem(window, /Name it well/);
  await window.gone(button(/This can overflow/, QUEUE));
  await window.click(button(/^Implement/, DECIDE));
  await review(window);
  await window.click(button(/^Publish:/));
  await window.shows("This report is kept in History.");
  assert.ok(thread.isResolved);
  assert.equal(subjects(pull).length, 3);
  assert.ok(subjects(pull).every((subject) => !subject.startsWith("fixup!")));
  assert.match(thread.replies[0], /Sent with care/);

  await openSettings(window, "Storage");
  await window.waitFor(async () => {
    await window.click(button("Remove the clone of acme/app"));
    await window.shows(/Freed \d+ kB|Nothing was removed/);
    return /Freed \d+ kB/.test(await window.text());
  }, "the work in the clone to end, and the clone to go");
  await window.shows("No clones.");
});

test("started from an icon, it finds git and its files as the login shell does", async (t) => {
  const { github, pull, home, sync } = await scene(t, { home: { without: ["git"] } });
  pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  // Only the shell names the data folder, and only the command line has used it so far.
  const desktop = { SHELL: findProgram("bash"), XDG_DATA_HOME: home.path("desktop-data") };
  await sync();
  home.write("tools/git", `#!/bin/sh\nexec ${findProgram("git")} "$@"\n`, { mode: 0o755 });
  // The interactive shell hangs, so Redress has to give up on it.
  const profile = "XDG_DATA_HOME=~/.local/share; echo Hello; case $- in *i*) sleep 600;; esac";
  home.write(".bash_profile", `PATH="$HOME/tools:${home.env.PATH}"; ${profile}\n`);
  const window = await openWindow(home, { env: desktop });
  await window.find(button(/Name this better/, QUEUE));
  assert.doesNotMatch(await window.text(), /Git is not installed/);
  assert.equal(
    realpathSync(home.path("desktop-data/redress")),
    realpathSync(home.path(".local/share/redress")),
  );

  await openSettings(window, "Diagnostics");
  await window.shows(/Version 2.*, at ~\/tools\/git/);
  await window.shows("No check failed. Some could not be tried.");
  await window.execute(() => {
    const write = navigator.clipboard.writeText.bind(navigator.clipboard);
    navigator.clipboard.writeText = (text) => {
      window.copied = text;
      return write(text);
    };
  });
  await window.click(button("Copy report"));
  await window.find(button("Copied"));
  const report = await window.execute(() => window.copied);
  assert.match(report, /^Redress .*Signed in as me.*are those of \S*bash/s);
  assert.ok(!report.includes(github.token));
});

test("a repository clears a default, and resetting its overrides can be undone", async (t) => {
  const { home, set, sync } = await scene(t);
  await sync();
  await home.json(["config", "set", "check", "make lint"]);
  await home.json(["config", "set", "footer", "Sent with care"]);
  await set("saved_replies", "Not here.\nNot now.");
  const window = await openWindow(home);
  await window.shows("Nothing waits on you");
  await openSettings(window, /^acme\/app/);
  const values = () =>
    Promise.all(["Check command", "Footer", "Saved replies"].map((name) => window.text(field(name))));
  const cleared = ["", "", "Not here.\nNot now."];

  for (const name of ["Check command", "Footer"]) await window.type(field(name), "\n", { replace: true });
  await window.find(button("Reset 3 overrides"));
  assert.deepEqual(await values(), cleared);
  await window.click(button("Reset 3 overrides"));
  await window.shows("3 overrides were reset.");
  assert.deepEqual((await values()).slice(0, 2), ["make lint", "Sent with care"]);
  await window.click(button("Undo"));
  await window.find(button("Reset 3 overrides"));
  assert.deepEqual(await values(), cleared);
});
