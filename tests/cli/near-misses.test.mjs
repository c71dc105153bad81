// A restriction that is nearly right still keeps replies from being posted, and its line is named.

import assert from "node:assert/strict";
import { scene, test, topic } from "./scene.mjs";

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
    [GATE, "post_comments: false\n", true],
    [SETTINGS, "replies = false\n", true],
    [SETTINGS, "reslove = false\n", true],
    [SETTINGS, 'repo."acme/app".reply = false\n', true],
  ]) {
    test(`${JSON.stringify(text)} in ${path} posts nothing`, async (t) => {
      const { github, home, publish } = await declinedUnder(t, { [path]: `# Mine\n${text}` });
      const { round } = await publish();
      assert.deepEqual(github.mutations, []);
      assert.ok(round.gate.includes(`${path}, line 2 `), round.gate);
      const { code, stdout } = await home.run(["doctor"]);
      assert.equal(code, isInDoubt ? 1 : 0, stdout);
      assert.match(
        stdout,
        isInDoubt ? /^FAILED .*line 2 .*replies are held/m : /^ok +Posting gate.*line 2 /m,
      );
    });
  }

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
