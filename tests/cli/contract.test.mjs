// What programs rely on: the JSON, the exit codes, the settings and clean output.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { BOT, scene, suggestion, test, topic } from "./scene.mjs";

const UNSAFE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u;

topic("the contract", () => {
  test("list gives every field, with null where one is absent", async (t) => {
    const { pull, home } = await scene(t);
    const body = `_⚠️ Potential issue_ | _🟠 Major_\n\n**Name it basket.**\n\n${suggestion("basket 2")}`;
    const thread = pull.thread({ path: "cart.txt", line: 2, author: BOT, body });
    const comment = pull.comment({ body: "Please add a changelog entry." });
    await home.json(["sync"]);
    const { pulls, ...envelope } = await home.json(["list"]);
    assert.deepEqual(envelope, { version: 1, command: "list", status: "ok" });
    const assertHolds = (actual, expected) => assert.deepEqual(actual, { ...actual, ...expected });
    assertHolds(pulls[0], {
      repo: "acme/app",
      number: pull.number,
      url: pull.url,
      head_commit: pull.head,
      new_feedback: [comment.itemId, thread.itemId],
      pending_decision: [],
      pending_execution: [],
    });
    assertHolds(pulls[0].feedback[0], {
      kind: "issue-comment",
      path: null,
      line: null,
      severity: null,
      thread_id: null,
    });
    assertHolds(pulls[0].feedback[1], {
      id: thread.itemId,
      kind: "review-comment",
      author: "coderabbitai",
      is_bot: true,
      body,
      url: thread.comments[0].url,
      path: "cart.txt",
      line: 2,
      severity: "major",
      thread_id: thread.id,
      has_suggestion: true,
      set_aside: null,
      analysis_path: home.path(`.sdlc/acme/app/pull-requests/${pull.number}/feedback/${thread.itemId}.md`),
      recommendation: null,
      decision: null,
      executed_at: null,
    });
    assert.match(pulls[0].feedback[1].title, /^Name it basket/);
  });

  test("wrong usage exits 2 with one value, wherever --json stands", async (t) => {
    const home = makeHome(t);
    for (const [command, line] of [
      [null, "--json"],
      [null, "--json frobnicate"],
      ["list", "--json list --nope"],
      ["list", "list not-a-pull --json"],
      ["run", "run --json"],
      ["decide", "decide acme/app#1 --json comment-1 maybe"],
      ["decide", "decide acme/app#1 implement --json"],
      ["decide", "decide acme/app#1 comment-1 decline --follow-up --json"],
      ["decide", "decide acme/app#1 comment-1 defer --until soon --json"],
      ["fix", "fix acme/app#1 comment-1 --json"],
      ["config", "config --json set poll_seconds 9"],
      ["config", "config get --json no_such_key"],
      ["auth", "auth login --json"],
    ]) {
      const { code, stdout } = await home.run(line.split(" "));
      const value = JSON.parse(stdout);
      assert.deepEqual([code, value.command, value.status, value.code], [2, command, "error", "usage"], line);
      assert.equal(typeof value.error, "string");
    }
    const plain = await home.run(["list", "--nope"]);
    assert.deepEqual([plain.code, plain.stdout], [2, ""]);
    assert.match(plain.stderr, /--nope/);
  });

  test("an unknown item or pull request exits 1, and a sync of part is partial", async (t) => {
    const { pull, home } = await scene(t);
    const failure = (...args) => home.json(args, { code: 1 });
    assert.equal((await failure("decide", pull.key, "comment-1", "defer")).code, "not_found");
    assert.match((await failure("list", "acme/app#99")).error, /redress sync/);
    assert.equal((await failure("sync", "acme/app#99")).status, "error");
    const answer = await failure("sync", "acme/app#99", pull.url);
    assert.deepEqual([answer.status, answer.pulls.length], ["partial", 1]);
  });

  test("a repository's setting overrides the global one until it is unset", async (t) => {
    const home = makeHome(t);
    const get = async (...args) => (await home.run(["config", "get", ...args])).stdout;
    await home.json(["config", "set", "commit_style", "squash"]);
    await home.json(["config", "set", "--repo", "acme/app", "commit_style", "commit"]);
    assert.deepEqual(
      [await get("commit_style"), await get("--repo", "acme/app", "commit_style")],
      ["squash\n", "commit\n"],
    );
    await home.json(["config", "unset", "commit_style", "--repo", "acme/app"]);
    assert.equal(await get("--repo", "acme/app", "commit_style"), "squash\n");
    await home.json(["config", "set", "poll_seconds", "10"]);
    const { key, value } = await home.json(["config", "get", "poll_seconds"]);
    assert.deepEqual([key, value], ["poll_seconds", 10]);
    assert.match(await get(), /^poll_seconds = 10$/m);
  });

  test("no control character from outside reaches the terminal, and JSON loses none", async (t) => {
    const noise = "\x1b[2J\x1b]0;title\x07\x9b31m\x7f\u202e\r";
    const { pull, home, decide, set, item } = await scene(t, { title: `Title${noise}x` });
    const body = `Mind${noise} this.\n\n${suggestion("basket\x1b[31m 2")}`;
    const thread = pull.thread({ path: "cart.txt", line: 2, body });
    await decide(thread, "implement");
    await set("check", "cat cart.txt");
    const { key } = pull;
    for (const args of [
      ["sync"],
      ["list"],
      ["show", key, thread.itemId],
      ["run", key, "--dry-run"],
      ["list", noise],
    ]) {
      for (const flags of [[], ["--json"]]) {
        const { stdout, stderr } = await home.run([...args, ...flags]);
        assert.ok(stdout + stderr);
        assert.doesNotMatch(stdout + stderr, UNSAFE, args[0]);
      }
    }
    assert.ok((await item(thread)).body.includes("\x1b[2J\x1b]0;title\x07\x9b31m\x7f\u202e"));
  });

  test("completions are printed, and a closed pipe is no failure", async (t) => {
    const home = makeHome(t);
    assert.match((await home.run(["completions", "bash"])).stdout, /update-checkout/);
    const child = home.spawn(["completions", "zsh"]);
    child.process.stdout.destroy();
    const { code, stderr } = await child.done;
    assert.deepEqual([code, stderr], [0, ""]);
  });
});
