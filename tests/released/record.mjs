// Records what a released program stores: REDRESS_CLI=PROGRAM node tests/released/record.mjs version-1

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { driver, lines } from "../cli/scene.mjs";
import { DATABASE, releasedScene } from "./scene.mjs";

test("recording", async (t) => {
  const { github, begun, waiting, threads, home } = await releasedScene(t);
  const [first, second] = [begun, waiting].map((pull) => driver(home, pull));
  const { path } = await home.json(["fix", waiting.key, threads.edited.itemId, "--open"]);
  writeFileSync(join(path, "till.txt"), lines("till", { 4: "lock" }));
  await home.json(["fix", waiting.key, threads.edited.itemId, "--take"]);
  await second.decide(threads.edited, "implement", "--reply", "The till is locked now.");
  await second.decline(threads.drafted);
  await second.decide(threads.drafted, "reset");

  await first.decide(threads.pushed, "implement");
  await first.decline(threads.declined);
  const run = home.spawn(["run", begun.key, "--yes"]);
  github.fault({ on: "Reply", after: () => run.signal("SIGKILL") });
  await run.done;
  await github.settled();

  const dump = await home.start("sqlite3", [home.path(DATABASE), ".dump", "PRAGMA user_version"]).done;
  const files = readdirSync(home.path(".sdlc"), { recursive: true }).filter((name) => name.endsWith(".md"));
  const cwd = await home.clone(begun.repository, { branch: begun.branch });
  const stored = {
    database: dump.stdout.replace(/(\d+)\n$/, "PRAGMA user_version = $1;").split("\n"),
    files: Object.fromEntries(files.map((name) => [name, home.read(join(".sdlc", name))])),
    commit: `${await home.git(["cat-file", "commit", "HEAD"], { cwd })}\n`,
    replies: begun.threads.map((thread) => thread.comments.slice(1).map(({ body }) => body)),
  };
  const text = JSON.stringify(stored, null, 2)
    .replace(RegExp(`(?<=127.0.0.1[:_])${github.port}`, "g"), "<port>")
    .replaceAll(home.root, "<root>");
  writeFileSync(new URL(`${process.argv[2]}.json`, import.meta.url), `${text}\n`);
});
