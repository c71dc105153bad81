// Findings from files, on a local branch and on a pull request.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { CART, FINDINGS, gitReviewFeedback, localBranch, MARKDOWN, tuicrSession } from "./findings.mjs";
import { lines, scene, test, topic } from "./scene.mjs";

const brief = (items) => items.map(({ title, path, line, severity }) => [title, path, line, severity]);

topic("import", () => {
  test("findings attach to the current branch, once", async (t) => {
    const { home, json, commit } = await localBranch(t);
    const file = home.write("findings.md", MARKDOWN);
    const first = await json(["import", file]);
    assert.deepEqual([first.command, first.format, first.added], ["import", "markdown", 2]);
    assert.match(first.notes[0], /Filtered out/);

    await commit("Add a note", "NOTE", "note\n");
    const saved = Buffer.from(`\uFEFF${MARKDOWN.replaceAll("\n", "\r\n")}`, "utf16le");
    assert.equal((await json(["import", home.write("again.md", saved)])).added, 0);
    const [pull] = (await json(["list"])).pulls;
    assert.equal(pull.number, null);
    assert.deepEqual(brief(pull.feedback), [
      ["The discount is never taken off", "src/cart.js", 3, "major"],
      ["The till closes at once", "src/till.js", null, "minor"],
    ]);
    assert.equal(home.read("findings.md"), MARKDOWN);
  });

  test("only a suggestion that is code becomes a fix, and it follows its lines", async (t) => {
    const { home, json, commit, git } = await localBranch(t);
    const { findings } = await json(["import", home.write("findings.json", JSON.stringify(FINDINGS))]);
    assert.deepEqual(
      findings.map(({ severity, has_suggestion }) => [severity, has_suggestion]),
      [
        ["minor", false],
        ["major", true],
        ["critical", false],
      ],
    );
    assert.match((await json(["show", findings[2].id])).item.body, /Remove this call/);
    await commit("Name the file", "src/cart.js", `// The cart.\n\n${CART}`);
    await json(["decide", findings[1].id, "implement"]);
    await json(["run", "--yes"]);
    assert.equal(home.read("shop/src/cart.js"), `// The cart.\n\n${CART.replace("sum;", "sum - discount;")}`);
    assert.match(await git("log", "--format=%s"), /^fixup! Add the cart$/m);
  });

  test("git-review's current notes come from a pipe, and their fix joins their stack", async (t) => {
    const { home, cwd, json, git, commits } = await localBranch(t);
    const input = JSON.stringify(gitReviewFeedback(commits));
    const { findings, format } = await home.json(["import", "-"], { cwd, input });
    assert.deepEqual([format, brief(findings)], ["git_review", [["Trace it.", "src/cart.js", 2, null]]]);
    await json(["decide", findings[0].id, "implement"]);
    await json(["run", "--yes"]);
    assert.equal(
      await git("log", "--format=%s", "main.."),
      "Add the till\nfixup! Add the cart\nAdd the cart",
    );
  });

  test("tuicr's index leads to this branch's session, and its folder is left as it was", async (t) => {
    const { home, cwd, json, commits } = await localBranch(t);
    const entry = (name, anchor) => [
      { path: `sessions/${name}.json`, canonical_repo_path: cwd, display: { anchor } },
    ];
    const entries = { mine: entry("1", "totals"), other: entry("2", "main") };
    home.write("tuicr/index.json", JSON.stringify({ version: "2.0", entries }));
    const session = home.write("tuicr/sessions/1.json", JSON.stringify(tuicrSession(commits)));
    const { findings } = await json(["import", home.path("tuicr")]);
    assert.deepEqual(brief(findings), [
      ["Add a test.", null, null, null],
      ["Say why.", null, null, null],
      ["Round once.", "src/cart.js", 3, null],
    ]);
    assert.equal((await json(["import", session])).added, 0);
    assert.deepEqual(readdirSync(home.path("tuicr")), ["index.json", "sessions"]);
  });

  test("paths from another machine are found, and those outside the repository are only text", async (t) => {
    const { home, json } = await localBranch(t);
    const paths = ["C:\\code\\shop\\src\\cart.js", "/src/till.js", "./README", "../secret"];
    const file = JSON.stringify(paths.map((filePath) => ({ filePath, startLine: 1, title: "Look" })));
    const { findings } = await json(["import", home.write("paths.json", file)]);
    assert.deepEqual(
      findings.map(({ path }) => path),
      ["src/cart.js", "src/till.js", "README", null],
    );
    assert.match((await json(["show", findings[3].id])).item.body, /\.\.\/secret/);
  });

  test("lines are followed from a commit that was rewritten, and unknown files are named", async (t) => {
    const { home, json, git, commits } = await localBranch(t);
    home.write("shop/src/cart.js", `// The cart.\n${CART}`);
    await git("commit", "--all", "--amend", "--no-edit");
    const state = { headSha: commits[1], findings: [FINDINGS[1], { filePath: "new.js", title: "Look" }] };
    const { findings, notes } = await json(["import", home.write("state.json", JSON.stringify(state))]);
    assert.match(notes[0], /name new\.js, which/);
    const { excerpt, fix } = (await json(["show", findings[0].id])).source;
    assert.deepEqual([excerpt.marked.start, fix.held], [4, null]);
  });

  test("a file that cannot be read names the cause, and opens no branch", async (t) => {
    const { home, json } = await localBranch(t);
    for (const [content, cause] of [
      [JSON.stringify(FINDINGS).slice(0, -9), /not valid JSON.*line 1/],
      [Buffer.from("caf\xe9", "latin1"), /line 1 is not UTF-8/],
      ["a".repeat(9 << 20), /larger than 8 MB/],
      ["", /empty/],
    ]) {
      assert.match((await json(["import", home.write("bad", content)], 1)).error, cause);
    }
    assert.match((await json(["import", "missing.md"], 1)).error, /missing\.md/);
    assert.deepEqual((await json(["list"])).pulls, []);
  });

  test("on a pull request a finding is fixed and pushed, and nothing is posted", async (t) => {
    const { github, repository, pull, home, decide, publish } = await scene(t);
    const file = home.write(
      "review.txt",
      "cart.txt:2: Rename it\n```suggestion\nbasket 2\n```\ntill.txt:4: Why?",
    );
    const { findings } = await home.json(["import", file, "--pr", pull.key]);
    await decide(findings[0], "implement");
    await decide(findings[1], "decline");
    await publish();
    assert.equal(pull.text("cart.txt"), lines("cart", { 2: "basket 2" }));
    assert.deepEqual(github.mutations, []);
    assert.equal((await home.json(["import", file, "--pr", pull.key])).added, 0);

    const other = repository.pull({ commits: [{ message: "Add a", files: { a: "a\n" } }] });
    const there = await home.json(["import", file, "--pr", other.key]);
    assert.equal(there.added, 2);
    assert.notEqual(there.findings[0].id, findings[0].id);
  });

  test("ordinary headings drop no labelled finding, and a rejected section ends at its level", async (t) => {
    const { home, json } = await localBranch(t);
    const [a, b, no] = ["A", "B", "No"].map((it) => `Severity: Minor\nFile: README:1\nIssue: ${it}\n\n`);
    for (const text of [
      `${a}## src/till.js\n\n${b}`,
      `## Critical\n\n${a}## Minor\n\n${b}## Filtered out\n\n### Minor\n\n${no}`,
      `## Findings\n\n## Critical\n\n${a}## Minor\n\n${b}## Summary\n\n${no}`,
      `## Findings\n\n${a}### Filtered out\n\n${no}### Minor\n\n${b}`,
    ]) {
      const { findings } = await json(["import", home.write("review.md", text)]);
      assert.equal(findings.map(({ title }) => title).join(), "A,B", text);
    }
  });

  test("a pasted list gives a finding for each entry", async (t) => {
    const { home, json } = await localBranch(t);
    for (const text of [
      "- It is wrong in src/cart.js:3\n  - and slow\n- Add a test\n",
      "## Review\n\n1. It is wrong in src/cart.js:3.\n- and slow\n2. Add a test\n",
    ]) {
      const { findings } = await json(["import", home.write("review.txt", text)]);
      assert.equal(findings.map(({ path, line }) => `${path}:${line}`).join(), "src/cart.js:3,null:null");
    }
  });

  test("notes with the same words stay apart by id, side and commit", async (t) => {
    const { home, json, commits } = await localBranch(t);
    const added = async (range, ...notes) => {
      const line_comments = { 2: notes.map((note) => ({ content: "Why?", ...note })) };
      const files = { "src/cart.js": { line_comments } };
      const session = JSON.stringify({ diff_source: "commit_range", commit_range: range, files });
      return (await json(["import", home.write("session.json", session)])).added;
    };
    assert.equal(await added(commits, { side: "old" }, { side: "new" }), 2);
    assert.equal(await added([commits[0]], { side: "new" }), 1);
    assert.equal(await added(commits, { id: "1" }, { id: "2" }), 2);
    assert.equal(await added([commits[0]], { id: "1" }), 0);
    await json(["approve", home.path("session.json"), "--yes"]);
    assert.equal((await json(["import", "approved.json"])).added, 0);
  });

  test("with no upstream it says so, and --base makes the fix a fixup", async (t) => {
    const { home, json, git } = await localBranch(t);
    await git("branch", "--unset-upstream");
    const file = home.write("findings.json", JSON.stringify([FINDINGS[1]]));
    const { findings, notes } = await json(["import", file]);
    assert.match(notes[0], /no upstream.*--base/);
    await json(["decide", findings[0].id, "implement"]);
    assert.match(JSON.stringify(await json(["run", "--dry-run"])), /because the branch has no base/);
    assert.deepEqual((await json(["import", file, "--base", "main"])).notes, []);
    await json(["run", "--yes"]);
    assert.match(await git("log", "--format=%s"), /^fixup! Add the cart$/m);
  });

  test("an imported note on a stack is pending feedback until it is settled", async (t) => {
    const { home, cwd, json, commits } = await localBranch(t);
    const input = JSON.stringify(gitReviewFeedback(commits));
    const [{ id }] = (await home.json(["import", "-"], { cwd, input })).findings;
    const { outcome, imported } = await json(["stacks", "feedback"]);
    assert.deepEqual([outcome, imported], ["pending", [id]]);
    await json(["decide", id, "decline"]);
    assert.equal((await json(["stacks", "feedback"])).outcome, "idle");
  });
});
