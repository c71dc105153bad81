// A restriction that is nearly right still keeps replies from being posted, and its line is named.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { assertFixed, assertNothingSent, scene, test, topic } from "./scene.mjs";

const GATE = ".sdlc/config.yaml";
const SETTINGS = ".config/redress/config.toml";

async function declinedUnder(t, files) {
  const all = await scene(t);
  for (const [path, text] of Object.entries(files)) all.home.write(path, text);
  const thread = all.pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  await all.decline(thread);
  return { ...all, thread };
}

topic("a near miss", () => {
  // The last column says whether the line is in doubt, as against clear.
  for (const [path, text, isInDoubt] of [
    [GATE, "excluded_repos: |\n  other/one\n  acme/app\n", false],
    [GATE, "excluded_repos: [“acme/app”]\n", false],
    [GATE, "excluded_repos: [https://git.example/acme/app/pulls]\n", false],
    [GATE, "excluded_repos: [acme/*]\n", false],
    [GATE, "exclude_repos: [acme/app]\n", false],
    [".sdlc/config.yml", "post_github_comments: false\n", false],
    [GATE, "excluded_repos: [https://api.github.com/repos/acme/app]\n", false],
    [GATE, "post_comments: false\n", true],
    [GATE, "exclude: {repos: [acme/app]}\n", true],
    [GATE, "excluded: {owners: [acme]}\n", true],
    [GATE, "ignore: {repos: [acme/app]}\n", true],
    [GATE, "skip_repos: [{repo: acme/app}]\n", true],
    [GATE, "repos: {acme/app: off}\n", true],
    [GATE, "excluded_repos: [amce/app]\n", true],
    [GATE, "excluded_repos: [acme/ap?]\n", true],
    [SETTINGS, 'ignored_repos = ["acme/app"]\n', true],
    [SETTINGS, 'no_reply = ["acme/app"]\n', true],
    [SETTINGS, 'exclude.repos = ["acme/app"]\n', true],
    [SETTINGS, "replies = false\n", true],
    [SETTINGS, "reslove = false\n", true],
    [SETTINGS, 'repo."acme/app".reply = false\n', true],
  ]) {
    test(`${JSON.stringify(text)} in ${path} posts nothing`, async (t) => {
      const { github, home, thread, keys, publish } = await declinedUnder(t, { [path]: `# Mine\n${text}` });
      const { round } = await publish(isInDoubt ? 1 : 0);
      assert.deepEqual(github.mutations, []);
      const reason = isInDoubt ? round.left_out[0].held.problem.cause : round.gate;
      assert.ok(reason.includes(`${path}, line 2 `), reason);
      assert.equal(Boolean(keys(thread).executed_at), !isInDoubt);
      const { code, stdout } = await home.run(["doctor"]);
      assert.equal(code, isInDoubt ? 1 : 0, stdout);
      assert.match(
        stdout,
        isInDoubt ? /^FAILED .*line 2 .*replies are held/m : /^ok +Posting gate.*line 2 /m,
      );
    });
  }

  for (const [path, text] of [
    [GATE, "excluded_repos: [unclosed\n"],
    [SETTINGS, "replies = false\n"],
  ]) {
    test(`${JSON.stringify(text)} keeps a fix and a decline waiting until it is gone`, async (t) => {
      const { github, home, pull, thread, implement, publish } = await declinedUnder(t, { [path]: text });
      const fixed = await implement("till.txt", 2, "register 2");
      const { round } = await publish(1);
      assert.deepEqual([round.left_out.length, round.commits, round.gate], [2, [], null]);
      assertNothingSent(github);
      rmSync(home.path(path));
      await publish();
      assertFixed(pull, fixed);
      assert.equal(thread.replies.length, 1);
    });
  }

  test("that appears while a run is cut off keeps its reply waiting", async (t) => {
    const { github, home, pull, thread, keys, publish } = await declinedUnder(t, {});
    const child = home.spawn(["run", pull.key, "--yes"]);
    github.fault({ on: "addPullRequestReviewThreadReply", kind: "refused", before: () => child.kill() });
    await child.done;
    home.write(SETTINGS, "replies = false\n");
    assert.equal((await home.run(["run", pull.key, "--yes"])).code, 1);
    assert.deepEqual([thread.replies, keys(thread).executed_at ?? null], [[], null]);
    rmSync(home.path(SETTINGS));
    await publish();
    assert.equal(thread.replies.length, 1);
  });

  test("gives way to a clear exclusion, whose replies are drafts", async (t) => {
    const { thread, keys, publish } = await declinedUnder(t, {
      [GATE]: "dry_run: true\nexcluded_owners: [acme]\n",
      [SETTINGS]: "replies = false\n",
    });
    assert.match((await publish()).round.gate, /lists acme/);
    assert.ok(keys(thread).executed_at);
  });

  test("about another repository or another setting holds nothing, and the doctor names it", async (t) => {
    const { home, thread, publish } = await declinedUnder(t, {
      [GATE]: "exclude_repos: [other/*]\nmodel: large\n",
      [SETTINGS]: 'chek = "make"\n[repos."other/app"]\nreplies = false\n',
    });
    await publish();
    assert.equal(thread.replies.length, 1);
    const { stdout } = await home.run(["doctor"]);
    assert.match(stdout, /^warning +Settings.*line 1 sets `chek`.*\n.*Write `check`/m);
    assert.doesNotMatch(stdout, /is valid/);
  });
});
