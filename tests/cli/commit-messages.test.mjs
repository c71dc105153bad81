// Hooks judge the messages that will be pushed, and those carry a sign-off where one is expected.

import assert from "node:assert/strict";
import { withHooks } from "./hook-scene.mjs";
import { assertFixed, COMMITS, lines, scene, subjects, test, topic } from "./scene.mjs";

const NO_FIXUPS = 'sed -n 1p "$1" >> ~/judged; ! grep -E "^(fixup|amend)!" "$1"';
const MINE = "Signed-off-by: me <me@example.com>";
const signOffs = ({ message }) => message.match(/^Signed-off-by:.*/gm) ?? [];
const signedBy = (line) => COMMITS.map((commit) => ({ ...commit, message: `${commit.message}\n\n${line}` }));

topic("a commit-msg hook", () => {
  test("one that refuses fixups lets the squash style through, and judges what that pushes", async (t) => {
    const { pull, home, hook, set, implement, publish } = await withHooks(t);
    hook("commit-msg", NO_FIXUPS);
    hook("pre-commit", "sed -i s/untidy/tidy/ cart.txt; git add cart.txt");
    await set("commit_style", "squash");
    const thread = await implement("cart.txt", 2, "untidy");
    await implement("till.txt", 2, "register 2");
    await publish();
    assertFixed(pull, thread);
    assert.deepEqual(subjects(pull), ["Add the cart", "Add the till"]);
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "tidy" }));
    assert.equal(home.read("judged"), "Add the cart\nAdd the till\n");
  });

  test("a refused fixup names the ways out, and a subject is one", async (t) => {
    const { pull, home, hook, implement, publish } = await withHooks(t);
    hook("commit-msg", NO_FIXUPS);
    const thread = await implement("cart.txt", 2, "two");
    const { stdout } = await home.run(["run", pull.key, "--dry-run"]);
    assert.match(stdout, /refused the commit message “fixup! Add the cart”/);
    assert.match(stdout, /squash commit style/);
    assert.match(stdout, /redress adjust \S+ --subject/);
    await home.json(["adjust", pull.key, thread.itemId, "--subject", "Spell out two"]);
    await publish();
    assert.equal(assertFixed(pull, thread).subject, "Spell out two");
  });

  test("it can refuse the message of the commit that a fix is folded into", async (t) => {
    const { hook, set, implement, publish } = await withHooks(t);
    hook("commit-msg", 'grep -qE "^(fix:|fixup!)" "$1"');
    await set("commit_style", "squash");
    await implement("cart.txt", 2, "two");
    const [{ held }] = (await publish(1)).round.left_out;
    assert.match(held.problem.cause, /refused the commit message “Add the cart”/);
  });
});

topic("signing off", () => {
  for (const [reason, options, required] of [
    ["my commits are signed off", { commits: signedBy(MINE) }],
    [
      "the DCO app is set up",
      { repository: { files: { ".github/dco.yml": "require:\n  members: true\n" } } },
    ],
    ["the repository requires it", {}, true],
  ]) {
    for (const style of ["fixup", "squash", "commit"]) {
      test(`where ${reason}, a fix is signed off once in the ${style} style`, async (t) => {
        const { repository, pull, set, implement, publish } = await scene(t, options);
        repository.requiresSignOff = Boolean(required);
        await set("commit_style", style);
        const thread = await implement("cart.txt", 2, "two");
        await publish();
        assert.deepEqual(signOffs(assertFixed(pull, thread)), [MINE]);
      });
    }
  }

  test("somebody else's sign-off does not make me give mine", async (t) => {
    const commits = signedBy("Signed-off-by: reviewer-a <a@example.com>");
    const { pull, implement, publish } = await scene(t, { commits });
    const thread = await implement("cart.txt", 2, "two");
    await publish();
    assert.deepEqual(signOffs(assertFixed(pull, thread)), []);
  });
});
