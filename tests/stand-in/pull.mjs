// A pull request whose head follows a real branch, with what reviewers and colleagues can do to it.

import { addCheck } from "./checks.mjs";
import { Comment, Review, Thread } from "./feedback.mjs";

export class Pull {
  type = "PullRequest";
  state = "OPEN";
  threads = [];
  reviews = [];
  comments = [];
  /** The actors whose review is requested. */
  requested = [];
  /** The issues that merging it would close. */
  closes = [];

  /** The `failureReason` with which a request for Copilot's review is turned down. */
  copilotRefusal = null;
  /** What the API says in place of git's own answer, such as `UNKNOWN`. */
  mergeable = null;
  /** The same for the answer that follows from the base branch's rules. */
  mergeStateStatus = null;
  /** It is a layer of one of GitHub's own stacks. */
  isInStack = false;
  /** The base branch asks for an approval. */
  needsReview = false;
  /** Each `{ before, after }` of the base branch's tip, with `isChange` where it got another base. */
  baseMoves = [];
  #lagging = false;
  #merges = new Map();

  constructor(repository, options) {
    const { github } = repository;
    const { author = github.viewer, from = repository, base = repository.defaultBranch } = options;
    this.number = repository.takeNumber(options.number);
    const { branch = `topic-${this.number}`, title = `Change ${this.number}`, body = "" } = options;
    const { draft = false, autoMerge = false, maintainerCanModify = false } = options;
    Object.assign(this, { github, repository, branch, title, body, draft, autoMerge, maintainerCanModify });
    this.author = github.actor(author);
    this.assignees = options.assignees ?? [];
    this.locked = options.locked ?? false;
    this.headRepository = from;
    this.baseBranch = base;
    this.id = github.register("PR", this);
    this.databaseNumber = github.nextNumber();
    this.createdAt = github.now();

    // A branch that exists is taken as it is, unless commits are given.
    const commits =
      options.commits ?? (this.tip ? [] : [{ message: title, files: { [`${branch}.txt`]: "new\n" } }]);
    const onto = this.tip ?? repository.tip(base);
    if (commits.length > 0) from.commit(branch, commits, { onto, author: this.author?.login });
    this.follow();
  }

  get url() {
    return `${this.repository.url}/pull/${this.number}`;
  }

  /** What the command line calls it. */
  get key() {
    return `${this.repository.nameWithOwner}#${this.number}`;
  }

  /** The open pull requests whose base is this one's branch. */
  get children() {
    const pulls = this.headRepository?.pulls ?? [];
    return pulls.filter(({ state, baseBranch }) => state === "OPEN" && baseBranch === this.branch);
  }

  get takesComments() {
    return !this.repository.archived && (!this.locked || this.repository.canPush);
  }

  /** Brings the reported head and `refs/pull/N/head` up to the branch, as GitHub does after a push. */
  follow({ isChange = false } = {}) {
    if (this.state !== "OPEN" || this.#lagging) return;
    const before = this.base;
    this.base = this.repository.tip(this.baseBranch) ?? before;
    if (before && before !== this.base) this.baseMoves.push({ before, after: this.base, isChange });
    const { tip } = this;
    if (tip === null || tip === this.head) return;
    this.head = tip;
    this.updatedAt = this.github.now();
    this.repository.git.setRef(`refs/pull/${this.number}/head`, tip);
  }

  /** The API keeps reporting today's head, whatever is pushed, until `catchUp`. */
  lag() {
    this.#lagging = true;
  }

  catchUp() {
    this.#lagging = false;
    this.follow();
  }

  thread(options) {
    return new Thread(this, options);
  }

  review(options = {}) {
    this.updatedAt = this.github.now();
    return new Review(this, options);
  }

  comment(options) {
    const comment = new Comment("IssueComment", this, options);
    this.comments.push(comment);
    this.updatedAt = comment.createdAt;
    return comment;
  }

  edit({ title = this.title, body = this.body }) {
    Object.assign(this, { title, body, updatedAt: this.github.now() });
  }

  /** A check on today's head. tests/README.md lists the options. */
  check(options) {
    return addCheck(this.repository, this.head, { event: "pull_request", ...options });
  }

  /** The head merged with the base, which is what a `pull_request` workflow tests. */
  mergeCommit() {
    const { git } = this.repository;
    const message = `Merge ${this.head} into ${this.base}`;
    if (!this.#merges.has(message)) this.#merges.set(message, this.#merged(message));
    git.setRef(`refs/pull/${this.number}/merge`, this.#merges.get(message));
    return this.#merges.get(message);
  }

  #merged(message) {
    const { git } = this.repository;
    const tree = git.run("merge-tree", "--write-tree", this.base, this.head).trim();
    const identity = ["-c", "user.name=colleague", "-c", "user.email=colleague@example.com"];
    return git.run(...identity, "commit-tree", tree, "-p", this.base, "-p", this.head, "-m", message).trim();
  }

  /** A colleague adds one commit or several. Returns the new tip. */
  push(commits) {
    return this.headRepository.commit(this.branch, commits, { author: "colleague" });
  }

  /** A colleague replaces the last `drop` commits with these, which may be none. Returns the new tip. */
  forcePush(commits = [], { drop = 1 } = {}) {
    const onto = this.repository.git.run("rev-parse", `${this.tip}~${drop}`).trim();
    return this.headRepository.commit(this.branch, commits, { onto, author: "colleague" });
  }

  /** GitHub closes a pull request whose branch is deleted; `close: false` is the moment before it does. */
  deleteBranch({ close = true } = {}) {
    this.headRepository.git.setRef(`refs/heads/${this.branch}`, null);
    if (close && this.state === "OPEN") this.close();
    for (const child of close ? this.children : []) child.close();
  }

  deleteFork() {
    if (this.headRepository === this.repository) throw new Error(`${this.key} does not come from a fork`);
    this.headRepository.delete();
    this.headRepository = null;
  }

  close() {
    this.#end("CLOSED");
  }

  merge({ deleteBranch = false } = {}) {
    this.catchUp();
    this.mergeAs(this.#merged(`Merge pull request #${this.number}`));
    if (deleteBranch) this.deleteBranch();
  }

  /** Ends it with `tip` as the base branch's new tip. */
  mergeAs(tip) {
    this.#end("MERGED");
    this.repository.commit(this.baseBranch, [], { onto: tip });
  }

  retarget(base) {
    Object.assign(this, { baseBranch: base, updatedAt: this.github.now() });
    this.follow({ isChange: true });
  }

  reopen() {
    Object.assign(this, { state: "OPEN", closedAt: null, updatedAt: this.github.now() });
    this.follow();
  }

  #end(state) {
    this.state = state;
    this.closedAt = this.github.now();
    this.updatedAt = this.closedAt;
  }

  /** Where the branch really is, or null if it is gone. `head` is what the API reports. */
  get tip() {
    return this.headRepository?.tip(this.branch) ?? null;
  }

  /** The branch's own commits on the remote, oldest first. */
  log() {
    return this.repository.git.log(this.tip ?? this.head, this.base);
  }

  /** `{ content, mode }` at the branch's tip, or null. */
  file(path) {
    return this.repository.git.file(this.tip ?? this.head, path);
  }

  text(path) {
    return this.file(path)?.content.toString() ?? null;
  }

  /** The text of each of the viewer's comments in the conversation. */
  get replies() {
    return this.comments
      .filter((comment) => comment.isMine && comment.isVisible)
      .map((comment) => comment.body);
  }

  get pendingReview() {
    return this.reviews.find((review) => review.isMine && review.isPending && review.isVisible);
  }
}
