// Faults that similar tools have had in making the fix.

import assert from "node:assert/strict";
import { findProgram } from "../rig/programs.mjs";
import { assertFixed, assertNothingSent, lines, scene, subjects, suggestion, test, topic } from "./scene.mjs";

/** Each is a file's name, its bytes, the commented lines, the comment, and the bytes that must result. */
const BYTES = [
  ["range", "a\nb\nc\nd\n", [2, 3], suggestion("X"), "a\nX\nd\n"],
  ["no-final-newline", "a\nb", [2, 2], suggestion("X", "Y"), "a\nX\nY"],
  ["crlf-comment", "a\nb\nc\n", [2, 2], "```suggestion\r\nP\r\nQ\r\n```\r\n", "a\nP\nQ\nc\n"],
  ["crlf-file", "a\r\nb\r\nc\r\n", [2, 2], suggestion("R", "S"), "a\r\nR\r\nS\r\nc\r\n"],
  ["empty-block", "a\nb\nc\n", [2, 2], suggestion(), "a\nc\n"],
  ["blank-line", "a\nb\nc\n", [2, 2], suggestion(""), "a\n\nc\n"],
  ["long-fence", "a\nb\n", [1, 1], "````suggestion\n```sh\nls\n```\n````", "```sh\nls\n```\nb\n"],
  ["spaces", "a\n\tb\n", [2, 2], suggestion("\t\tT  "), "a\n\t\tT  \n"],
];

topic("known faults in fixes", () => {
  test("a suggestion on the wrong line: it follows lines that moved", async (t) => {
    const { pull, decide, publish } = await scene(t);
    const longer = pull.thread({ path: "cart.txt", line: 2, body: suggestion("two", "and a half") });
    const last = pull.thread({ path: "cart.txt", line: 10, body: suggestion("ten") });
    pull.push({ message: "Add a header", files: { "cart.txt": `x\ny\nz\n${lines("cart")}` } });
    for (const thread of [longer, last]) await decide(thread, "implement");
    await publish();
    assert.equal(pull.text("cart.txt"), `x\ny\nz\n${lines("cart", { 2: "two\nand a half", 10: "ten" })}`);
  });

  test("a suggestion on the wrong line: it is refused where its text is gone", async (t) => {
    const { github, pull, implement, publish } = await scene(t);
    await implement("cart.txt", 2, "basket 2");
    pull.push({ message: "Rewrite", files: { "cart.txt": lines("cart", { 2: "something else" }) } });
    assert.equal((await publish(1)).round.left_out.length, 1);
    assertNothingSent(github);
  });

  test("lines joined by a suggestion: the remote gets exact bytes and keeps modes", async (t) => {
    const files = Object.fromEntries(BYTES.map(([path, content]) => [path, { content, mode: "100755" }]));
    const { pull, set, decide, publish } = await scene(t, { commits: [{ message: "Add files", files }] });
    await set("reply", "false");
    const threads = BYTES.map(([path, , [first, line], body]) =>
      pull.thread({ path, line, startLine: first < line ? first : null, body }),
    );
    for (const thread of threads) await decide(thread, "implement");
    await publish();
    for (const [path, , , , expected] of BYTES) {
      assert.deepEqual([pull.text(path), pull.file(path).mode], [expected, "100755"], path);
    }
  });

  test("unsigned fixups: they are signed and hooked, and a failure of either stops the run", async (t) => {
    const { github, pull, home, implement, link, publish } = await scene(t, {
      home: { tools: ["ssh-keygen"] },
    });
    const git = await link();
    const hook = (line) => home.write("app/.git/hooks/pre-commit", `#!/bin/sh\n${line}\n`, { mode: 0o755 });
    const settings = { "commit.gpgsign": "true", "gpg.format": "ssh", "user.signingkey": home.path("key") };
    for (const setting of Object.entries(settings)) await git("config", ...setting);
    const thread = await implement("cart.txt", 2, "basket 2");

    hook("echo The linter objects. >&2; exit 1");
    const { held } = (await publish(1)).round.left_out[0];
    assert.deepEqual([held.reason, held.output.includes("The linter objects.")], ["hook_failed", true]);
    hook(`touch ${home.path("hooked")}`);
    assert.match((await publish(1)).error, /sign/i);
    assertNothingSent(github);

    await home.start(findProgram("ssh-keygen"), ["-q", "-t", "ed25519", "-N", "", "-f", "key"]).done;
    await publish();
    assert.equal(home.read("hooked"), "");
    const signers = home.write("signers", `me@example.com ${home.read("key.pub")}`);
    await git("fetch", "--quiet");
    await git("-c", `gpg.ssh.allowedSignersFile=${signers}`, "verify-commit", assertFixed(pull, thread).oid);
  });

  test("a fixup squashed into an older commit of the same subject: it joins the right one", async (t) => {
    const commits = ["cart", "till"].map((name) => ({ message: "wip", files: { [name]: lines(name) } }));
    const { repository, pull, home, implement, publish } = await scene(t, { commits });
    await implement("till", 2, "register 2");
    await publish();
    const cwd = await home.clone(repository, { branch: pull.branch });
    const git = (...args) => home.git(args, { cwd, env: { GIT_SEQUENCE_EDITOR: "true" } });
    await git("rebase", "--interactive", "--autosquash", "origin/main");
    assert.equal(await git("log", "--format=%s", "origin/main.."), "wip\nwip");
    assert.match(await git("show", "HEAD"), /^\+register 2$/m);
  });

  test("a guessed remote: a fork under another name gets the push, and nothing else does", async (t) => {
    const { github, repository, pull, home, implement, set, publish } = await scene(t, { fork: "me/app-1" });
    const cwd = await home.clone(repository);
    await home.git(["switch", "--quiet", "--create", "another-name"], { cwd });
    await set("clone", cwd);
    const thread = await implement("cart.txt", 2, "basket 2");
    await publish();
    assertFixed(pull, thread);
    assert.deepEqual(
      github.pushes.map(({ repository, ref }) => [repository, ref]),
      [["me/app-1", `refs/heads/${pull.branch}`]],
    );
    assert.equal(subjects(pull).at(-1), "fixup! Add the cart");
  });

  test("a guessed remote: nothing is pushed once the fork is gone", async (t) => {
    const { github, pull, implement, publish } = await scene(t, { fork: "me/app-1" });
    await implement("cart.txt", 2, "basket 2");
    pull.deleteFork();
    assert.match((await publish(1)).error, /deleted/);
    assertNothingSent(github);
  });
});
