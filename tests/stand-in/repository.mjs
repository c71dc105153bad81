// A repository or a fork, with its branches, pull requests and issues.

import { join } from "node:path";
import { addCheck } from "./checks.mjs";
import { Git } from "./git.mjs";
import { Pull } from "./pull.mjs";

export class Repository {
  type = "Repository";
  pulls = [];
  issues = [];
  checks = [];
  runs = [];
  /** In lower case. */
  formerNames = new Set();
  /** The first is the viewer's usual one. */
  mergeMethods = ["MERGE", "SQUASH", "REBASE"];
  deletesBranchOnMerge = false;
  /** The rules of each protected branch. */
  protections = new Map();
  /** The pull requests in the merge queue. */
  queue = [];
  #lastNumber = 0;

  constructor(github, nameWithOwner, options = {}) {
    const { parent = null, permission = "WRITE", saml = false, hasIssues = true } = options;
    const { files = { "README.md": "# A project\n" }, defaultBranch = parent?.defaultBranch ?? "main" } =
      options;
    Object.assign(this, { github, nameWithOwner, parent, permission, saml, hasIssues, defaultBranch });
    const { archived = false, requiresSignOff = false } = options;
    Object.assign(this, { archived, requiresSignOff });
    this.repository = this;
    this.id = github.register("R", this);
    /** Where git keeps it, whatever it is called. */
    this.folder = `${this.id}/${nameWithOwner}.git`;
    this.git = new Git(join(github.directory, this.folder), defaultBranch, parent?.git);
    if (parent) this.commit(defaultBranch, [], { onto: parent.tip(parent.defaultBranch) });
    else this.commit(defaultBranch, options.commits ?? { message: "Start the project", files });
  }

  get owner() {
    return this.nameWithOwner.split("/")[0];
  }

  get name() {
    return this.nameWithOwner.split("/")[1];
  }

  get url() {
    return `${this.github.url}/${this.nameWithOwner}`;
  }

  /** Another owner makes it a transfer. */
  rename(nameWithOwner) {
    this.github.takeName(nameWithOwner);
    this.formerNames.add(this.nameWithOwner.toLowerCase());
    this.nameWithOwner = nameWithOwner;
  }

  get canPush() {
    return ["WRITE", "MAINTAIN", "ADMIN"].includes(this.permission);
  }

  get isVisible() {
    return !this.isDeleted;
  }

  delete() {
    this.isDeleted = true;
  }

  fork(nameWithOwner, options) {
    return this.github.repository(nameWithOwner, { permission: "ADMIN", ...options, parent: this });
  }

  tip(branch) {
    return this.git.ref(`refs/heads/${branch}`);
  }

  /** Points a branch at `onto` plus these commits, and returns its tip. A new branch starts at the default one. */
  commit(
    branch,
    commits,
    { onto = this.tip(branch) ?? this.tip(this.defaultBranch), author = "colleague" } = {},
  ) {
    const list = [commits].flat().map((commit) => ({ author, ...commit }));
    if (list.length > 0) this.git.commit(`refs/heads/${branch}`, onto, list);
    else this.git.setRef(`refs/heads/${branch}`, onto);
    this.github.followBranches();
    return this.tip(branch);
  }

  /** tests/README.md lists the rules. */
  protect(branch, rules) {
    this.protections.set(branch, { pattern: branch, checks: [], approvals: 0, ...rules });
  }

  rulesOf(branch) {
    return this.protections.get(branch) ?? this.protections.get("*");
  }

  /** A check on a branch's tip. */
  check(branch, options) {
    return addCheck(this, this.tip(branch), { event: "push", ...options });
  }

  pull(options = {}) {
    const pull = new Pull(this, options);
    this.pulls.push(pull);
    return pull;
  }

  issue({ title, body = "", author = this.github.viewer, state = "OPEN" }) {
    const { github } = this;
    const number = this.takeNumber();
    const issue = {
      type: "Issue",
      repository: this,
      number,
      title,
      body,
      state,
      author: github.actor(author),
    };
    issue.id = github.register("I", issue);
    issue.url = `${this.url}/issues/${number}`;
    issue.createdAt = github.now();
    issue.updatedAt = issue.createdAt;
    this.issues.push(issue);
    return issue;
  }

  /** Issues and pull requests share one sequence. */
  takeNumber(number = this.#lastNumber + 1) {
    this.#lastNumber = Math.max(this.#lastNumber, number);
    return number;
  }
}
