// `redress stacks`, and a local branch in the other commands, with no account and no network.

import assert from "node:assert/strict";
import { builtProgram, findProgram } from "../rig/programs.mjs";
import { branchScene } from "./branch-scene.mjs";
import { lines, test, topic } from "./scene.mjs";

const counts = ({ summary }) => summary.map(({ state, count }) => `${state} ${count}`).join(", ");

topic("stacks", () => {
  test("status counts commits in all five states, and stores nothing", async (t) => {
    const { home, stacks, git } = await branchScene(t);
    const status = await stacks(["status"]);
    assert.deepEqual([status.version, status.command, status.status], [1, "stacks", "ok"]);
    assert.equal(counts(status), "needs_review 4, reviewing 0, feedback 0, incomplete 0, approved 0");
    assert.deepEqual(
      status.entries.map(({ stack }) => stack.commits.length),
      [1, 2, 1],
    );
    assert.equal(status.view.base, await git("rev-parse", "main"));
    assert.equal((await stacks(["status", "--is-reviewing"])).is_reviewing, false);
    const feedback = await stacks(["feedback"]);
    assert.deepEqual([feedback.outcome, feedback.feedback], ["idle", undefined]);
    assert.deepEqual((await home.json(["list"])).pulls, []);
    await stacks(["status", "--is-reviewing", "--needs-review"], 2);
  });

  test("approval takes whole stacks, and follows them through a rebase", async (t) => {
    const { stacks, states, git, commit } = await branchScene(t);
    assert.match((await stacks(["approve", "HEAD~3", "HEAD~2", "--yes"], 1)).error, /only a part/);
    assert.match((await stacks(["approve", "HEAD", "HEAD~3", "--yes"], 1)).error, /ends before/);
    assert.match((await stacks(["approve", "main..HEAD", "--yes"], 1)).error, /not a commit/);
    assert.match((await stacks(["approve", "main", "--yes"], 1)).error, /not one of the branch's/);
    await stacks(["approve", "HEAD~3", "HEAD~1", "--yes"]);
    const open = await stacks(["status", "--needs-review"]);
    assert.equal(counts(open), "needs_review 1, reviewing 0, feedback 0, incomplete 0, approved 3");
    assert.deepEqual([open.outcome, open.entries.length], ["pending", 1]);

    await stacks(["approve", "HEAD", "--yes"]);
    await git("switch", "--quiet", "main");
    await commit("Move on", { "other.txt": "other\n" });
    await git("rebase", "--quiet", "--autosquash", "main", "totals");
    assert.equal((await stacks(["status"])).outcome, "idle");
    await commit("fixup! Add the receipt", { "receipt.txt": lines("receipt", { 1: "receipt  1" }) });
    assert.deepEqual(await states(), ["approved", "approved", "needs_review"]);
  });

  test("approving asks a person at a terminal, and refuses without one", async (t) => {
    const { home, cwd, stacks, states } = await branchScene(t);
    const answer = (input) => {
      const line = `'${builtProgram("REDRESS_CLI", "redress")}' stacks approve HEAD`;
      const env = { TERM: "xterm", SHELL: findProgram("sh") };
      return home.start(findProgram("script"), ["-qec", line, "/dev/null"], { env, input, cwd }).done;
    };
    assert.match((await stacks(["approve", "HEAD"], 2)).error, /for a person/);
    assert.equal((await answer("n\n")).code, 1);
    assert.equal((await states())[2], "needs_review");
    assert.match((await answer("y\n")).stdout, /Add the receipt.*Approve 1 stack\?/s);
    assert.equal((await states())[2], "approved");
  });

  test("a branch that has no stacks says why", async (t) => {
    const { home, stacks, git, commit } = await branchScene(t);
    const refusal = async (...flags) => (await stacks(["status", ...flags], 1)).error;
    assert.match((await home.json(["stacks", "status"], { code: 1 })).error, /cannot be opened as a git/);
    await commit("fixup! Add the cart");
    assert.match(await refusal(), /does not directly follow its stack/);
    await git("reset", "--quiet", "--hard", "HEAD~");
    await git("branch", "--unset-upstream");
    assert.match(await refusal(), /no upstream.*--base/);
    assert.equal((await stacks(["status", "--base", "main"])).entries.length, 3);
    assert.match((await stacks(["status", "--base", "nowhere"], 2)).error, /names no branch/);
    await git("switch", "--quiet", "--detach", "main");
    assert.match(await refusal(), /detached/);
    await commit("Aside");
    await git("switch", "--quiet", "totals");
    await git("merge", "--quiet", "--no-edit", "HEAD@{1}");
    assert.match(await refusal("--base", "main"), /is a merge commit/);
  });

  test("other commands name the branch, and never its number", async (t) => {
    const { home, cwd, git } = await branchScene(t);
    await git("remote", "add", "origin", "https://git.invalid/acme/shop.git");
    const [pull] = (await home.json(["list", "@"], { cwd })).pulls;
    assert.deepEqual([pull.repo, pull.number, pull.name], ["acme/shop", null, "acme/shop@totals"]);
    assert.deepEqual((await home.json(["list"], { cwd })).pulls, [pull]);
    assert.deepEqual((await home.json(["list", pull.name])).pulls, [pull]);
    for (const args of [["list"], ["run", "--dry-run"], ["analyze", "@"], ["sync", "@"]]) {
      const { code, stdout, stderr } = await home.run(args, { cwd });
      assert.equal(code, 0, stderr);
      assert.doesNotMatch(stdout + stderr, /\d{13}/);
    }
  });

  test("approval does not survive a change after a NUL in a file that git diffs as text", async (t) => {
    const { stacks, states, git, commit } = await branchScene(t);
    const addBig = (end) => commit("Add a big file", { big: `${"x\n".repeat(6000)}a\0b\0${end}\nlast\n` });
    await addBig("one");
    await stacks(["approve", "HEAD", "--yes"]);
    await git("commit", "--amend", "--message", "Reword it");
    assert.equal((await states()).at(-1), "approved");
    await git("reset", "--hard", "HEAD~");
    await addBig("two");
    assert.equal((await states()).at(-1), "needs_review");
  });

  test("JSON names the subcommand, and idle feedback imports as nothing", async (t) => {
    const { home, cwd, stacks } = await branchScene(t);
    assert.equal((await stacks(["status"])).subcommand, "status");
    const input = JSON.stringify(await stacks(["feedback"]));
    const { format, findings } = await home.json(["import", "-"], { cwd, input });
    assert.deepEqual([format, findings], ["git_review", []]);
  });
});
