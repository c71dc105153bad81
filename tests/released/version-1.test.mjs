// What commit f139cb0 stored, with unpublished work and a run that was killed after its first reply.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertFixed, driver, lines, REASON } from "../cli/scene.mjs";
import { DATABASE, releasedScene } from "./scene.mjs";

test("the first release's work opens and publishes", async (t) => {
  const { github, begun, waiting, threads, home } = await releasedScene(t);
  const text = readFileSync(new URL("version-1.json", import.meta.url), "utf8");
  const stored = JSON.parse(text.replaceAll("<port>", github.port).replaceAll("<root>", home.root));
  for (const [name, content] of Object.entries(stored.files)) home.write(join(".sdlc", name), content);
  const input = stored.database.join("\n");
  assert.equal((await home.start("sqlite3", [home.write(DATABASE, "")], { input }).done).code, 0);

  // The remote gets what the killed run had sent.
  const cwd = await home.clone(begun.repository, { branch: begun.branch });
  home.write("app/cart.txt", lines("cart", { 2: "two" }));
  await home.git(["commit", "--all", "--message", "Its tree"], { cwd });
  const pushed = await home.git(["hash-object", "-w", "-t", "commit", "--stdin"], {
    cwd,
    input: stored.commit,
  });
  await home.git(["push", "origin", `${pushed}:${begun.branch}`], { cwd });
  for (const [index, bodies] of stored.replies.entries())
    for (const body of bodies) begun.threads[index].reply({ author: "me", body });
  assert.equal(stored.replies.flat().length, 1);

  await driver(home, begun).publish();
  assert.deepEqual([begun.tip, assertFixed(begun, threads.pushed).oid], [pushed, pushed]);
  assert.deepEqual([threads.pushed.isResolved, threads.declined.replies.length], [true, 1]);

  const { decide, publish } = driver(home, waiting);
  await decide(threads.drafted, "decline");
  await publish();
  assert.equal(waiting.text("till.txt"), lines("till", { 4: "lock" }));
  assertFixed(waiting, threads.edited);
  assert.match(threads.edited.replies[0], /^The till is locked now/);
  assert.ok(threads.drafted.replies[0].startsWith(REASON));
});
