// What the tests of findings share: a local branch with no remote, and a file in each format.

import { makeHome } from "../rig/index.mjs";

export const CART = "function total(sum, discount) {\n  log(sum);\n  return sum;\n}\n";

/** The branch `totals`, two commits ahead of `main`, in a home with no account. */
export async function localBranch(t) {
  const home = makeHome(t);
  const cwd = home.path("shop");
  const git = (...args) => home.git(args, { cwd });
  const commit = async (message, path, text) => {
    home.write(`shop/${path}`, text);
    await git("add", path);
    await git("commit", "-m", message);
    return git("rev-parse", "HEAD");
  };
  await home.git(["init", "shop"]);
  await commit("Begin", "README", "Shop\n");
  await git("switch", "--create", "totals", "--track", "main");
  const commits = [await commit("Add the cart", "src/cart.js", CART)];
  commits.push(await commit("Add the till", "src/till.js", "open();\nclose();\n"));
  return { home, cwd, git, commit, commits, json: (args, code) => home.json(args, { cwd, code }) };
}

export const MARKDOWN = `## Findings (2)

### Serious

File: src/cart.js:3
Category: Intent
Issue: The discount is never taken off
Why it matters: Customers pay too much
Suggested fix: Subtract it

### Minor

File: src/till.js
Issue: The till closes at once

## Filtered out (1)

Severity: Critical
File: src/cart.js:1
Issue: A rejected finding
`;

export const FINDINGS = [
  { confidence: 65, filePath: "src/till.js", startLine: 2, title: "Closes early", body: "Nothing is sold." },
  {
    severity: "important",
    confidence: 85,
    filePath: "src/cart.js",
    startLine: 3,
    endLine: 3,
    title: "Discount unused",
    body: "It is never taken off.",
    suggestion: "return sum - discount;",
  },
  {
    confidence: 95,
    filePath: "src/cart.js",
    startLine: 2,
    title: "Sum is logged",
    body: "Logs must hold no amounts.",
    suggestion: "Remove this call.",
  },
];

const comment = (content, more) => ({
  content,
  comment_type: "issue",
  side: "new",
  line_range: null,
  ...more,
});

export const tuicrSession = (commits) => ({
  version: "1.3",
  branch_name: "totals",
  base_commit: commits[0],
  diff_source: "commit_range",
  commit_range: commits,
  review_comments: [comment("Add a test.")],
  session_notes: null,
  files: {
    "src/cart.js": { file_comments: [], line_comments: { 3: [comment("Round once.")] } },
    [`Commit Message (${commits[0].slice(0, 7)})`]: { line_comments: { 1: [comment("Say why.")] } },
  },
});

export function gitReviewFeedback([commit]) {
  const record = (content, historical) => ({
    historical,
    attempt: {
      status: "feedback",
      stack: { commits: [commit], tip: commit, subject: "Add the cart" },
      review: { comments: [comment(content, { location: "line", path: "src/cart.js", stored_line: "2" })] },
    },
  });
  return {
    version: 1,
    command: "feedback",
    status: "pending",
    view: { branch: "totals" },
    feedback: [record("An old note.", true), record("Trace it.\n```suggestion\n  trace(sum);\n```", false)],
  };
}
