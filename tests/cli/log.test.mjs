// The log file: what it names, what it must never hold, and how large it gets.

import assert from "node:assert/strict";
import { mkdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { holds } from "../leaks/scan.mjs";
import { busyScene, TOKEN } from "../leaks/scene.mjs";
import { makeHome, startGitHub } from "../rig/index.mjs";
import { assertFixed } from "./scene.mjs";

const LOG = ".local/share/redress/redress.log";

test("a whole round at the most verbose level logs its work, and no token or comment", async (t) => {
  const { github, pull, thread, home } = await busyScene(t);
  const env = { REDRESS_HOST: github.url, REDRESS_TOKEN: TOKEN, REDRESS_LOG: "trace" };
  const redress = (args, code = 0) => home.json(args, { env, code });

  await redress(["sync"]);
  await redress(["analyze", pull.key]);
  const declined = pull.thread({ path: "till.txt", line: 1, body: "Rename it to marmalade." });
  await redress(["sync"]);
  await redress(["decide", pull.key, thread.itemId, "implement"]);
  await redress(["decide", pull.key, declined.itemId, "decline", "--reply", "Quince is the usual name."]);
  // A refusal is quoted in the error that the person sees, and can hold anything.
  const message = `No marmalade for ${TOKEN} at https://files.example/log?signature=abcdef`;
  github.fault({ on: "addPullRequestReviewThreadReply", kind: "forbidden", message, skip: 1 });
  assert.match(JSON.stringify(await redress(["run", pull.key, "--yes"], 1)), /No marmalade/);
  await redress(["run", pull.key, "--yes"]);
  assertFixed(pull, thread);
  assert.match(declined.replies[0], /Quince/);

  const log = home.read(LOG);
  assert.ok(!holds(log, TOKEN));
  assert.doesNotMatch(log, /marmalade|quince|empty cart|guard|signature|authorization|bearer|https?:/i);
  assert.match(log, /command\{name=sync\}: ended ms=\d+/);
  assert.match(log, /command\{name=run\}:request\{host=\S+ operation=Reply status=200\}: ended ms=\d+/);
  assert.match(log, /WARN .*operation=Reply.* first=Refused from \S+answer\.rs:\d+/);
  assert.match(log, /program\{name=git subcommand=push status=0\}: ended ms=\d+/);
  const own = /^\S+Z \[\d+\] +[A-Z]+ (Redress started|command\{|program\{|ignored a failure|found nothing)/;
  const lines = log.trimEnd().split("\n");
  assert.deepEqual(
    lines.filter((line) => !own.test(line)),
    [],
  );
  assert.equal(statSync(home.path(LOG)).mode & 0o077, 0);
});

test("a failure is logged with its source", async (t) => {
  const github = await startGitHub(t);
  const home = makeHome(t, { github });
  await github.offline();
  await home.json(["sync"], { code: 1 });
  assert.match(home.read(LOG), /command\{name=sync\}: failed .*Unreachable from \S+ \(Connection refused/);
});

test("processes that log at once roll a full log over once, and lose no line", async (t) => {
  const home = makeHome(t);
  const full = "An earlier line.\n".repeat(117_640);
  home.write(`${LOG}.1`, "The oldest line.\n");
  home.write(LOG, full);
  await Promise.all([1, 2, 3, 4].map(() => home.json(["list"])));

  const [older, newer] = [home.read(`${LOG}.1`), home.read(LOG)];
  assert.ok(older.startsWith(full) && older.length <= 2_050_000);
  assert.doesNotMatch(newer, /earlier/);
  assert.equal((older + newer).match(/command\{name=list\}: ended/g).length, 4);
});

test("REDRESS_LOG sets the level, and the doctor names the log or what is wrong with it", async (t) => {
  const home = makeHome(t);
  const check = async (level) => {
    const { checks } = await home.json(["doctor"], { env: { REDRESS_LOG: level }, code: 1 });
    return checks.find(({ name }) => name === "Log");
  };
  assert.equal((await check("off")).status, "unused");
  assert.equal(home.read(LOG), null);
  assert.equal((await check(" WARN ")).detail, `It is kept in ~/${LOG}, at the level warn.`);
  assert.match(home.read(LOG), / WARN /);
  assert.doesNotMatch(home.read(LOG), / INFO /);
  assert.match((await check("loud")).detail, /names no level/);
  assert.match(home.read(LOG), / INFO /);
  assert.doesNotMatch(home.read(LOG), / DEBUG /);
});

test("a log that cannot be written stops no command", async (t) => {
  const home = makeHome(t);
  mkdirSync(home.path(LOG), { recursive: true });
  const { code, stderr } = await home.run(["--sample", "list"]);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  const { checks } = await home.json(["doctor"], { code: 1 });
  assert.match(checks.find(({ name }) => name === "Log").detail, /Could not write ~.*redress\.log/);
});
