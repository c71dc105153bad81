// Comments, reviews and threads: what tests write as reviewers, and what they read back.

import { hunkUpTo, shiftOf } from "./hunks.mjs";

const KINDS = {
  PullRequestReviewComment: { prefix: "PRRC", anchor: "discussion_r", item: "comment" },
  PullRequestReview: { prefix: "PRR", anchor: "pullrequestreview-", item: "review" },
  IssueComment: { prefix: "IC", anchor: "issuecomment-", item: "conversation" },
};

export class Comment {
  lastEditedAt = null;
  /** What the viewer has reacted with. */
  reactions = [];

  constructor(type, pull, { author = "reviewer-a", body = "", minimized = null, createdAt }) {
    const { github } = pull;
    const { prefix, item } = KINDS[type];
    Object.assign(this, { type, pull, body, minimized, repository: pull.repository });
    this.author = github.actor(author);
    this.number = github.nextNumber();
    this.id = github.register(prefix, this);
    this.createdAt = createdAt ?? github.now();
    /** The id that Redress gives this as an item. */
    this.itemId = `${item}-${this.number}`;
  }

  get url() {
    return `${this.pull.url}#${KINDS[this.type].anchor}${this.number}`;
  }

  get isMine() {
    return this.author === this.pull.github.viewer;
  }

  get isPending() {
    return (this.review ?? this).state === "PENDING";
  }

  /** Only its author sees a pending review and its comments. */
  get isVisible() {
    return !this.isDeleted && (this.isMine || !this.isPending);
  }

  edit(body) {
    this.body = body;
    this.lastEditedAt = this.pull.github.now();
  }

  minimize(reason = "outdated") {
    this.minimized = reason;
  }

  delete() {
    this.isDeleted = true;
  }
}

export class Review extends Comment {
  constructor(pull, { state = "COMMENTED", ...comment }) {
    super("PullRequestReview", pull, comment);
    this.state = state;
    this.commit = pull.head;
    pull.reviews.push(this);
  }

  submit(state = "COMMENTED") {
    this.state = state;
  }
}

export class Thread {
  type = "PullRequestReviewThread";
  comments = [];

  constructor(pull, options) {
    const {
      path,
      line = null,
      startLine = null,
      side = "RIGHT",
      startSide = side,
      commit = pull.head,
    } = options;
    const { outdated = false, resolved = false, canReply = true, canResolve = true } = options;
    Object.assign(this, { pull, path, side, startSide, commit, canReply, canResolve });
    this.repository = pull.repository;
    this.id = pull.github.register("PRRT", this);
    this.originalLine = line;
    this.originalStartLine = startLine;
    this.forcedOutdated = outdated;
    this.hidesCommit = options.nullCommit ?? false;
    this.isResolved = resolved;
    this.resolvedBy = null;
    this.diffHunk = options.diffHunk ?? (line === null ? "" : this.#hunk());
    this.reply(options);
    pull.threads.push(this);
  }

  #hunk() {
    const { git } = this.repository;
    const { path, side, commit, originalLine: line } = this;
    const base = git.mergeBase(this.pull.base, commit);
    const inDiff = hunkUpTo(git.diff(base, commit, path, 3), side, line);
    if (inDiff !== null) return inDiff;

    const text = git.file(side === "LEFT" ? base : commit, path)?.content.toString();
    const lines = text?.replace(/\n$/, "").split("\n") ?? [];
    if (line < 1 || line > lines.length)
      throw new Error(`${path} has no line ${line} on the ${side} at ${commit}`);
    const first = Math.max(1, line - 3);
    const span = `${first},${line - first + 1}`;
    return [`@@ -${span} +${span} @@`, ...lines.slice(first - 1, line).map((row) => ` ${row}`)].join("\n");
  }

  /** `{ line, startLine, isOutdated }` at the head that the API reports. */
  get place() {
    const shift = this.forcedOutdated ? null : this.#shift();
    const moved = (line) => (shift === null || line === null ? null : line + shift);
    return {
      line: moved(this.originalLine),
      startLine: moved(this.originalStartLine),
      isOutdated: shift === null,
    };
  }

  #shift() {
    const { git } = this.repository;
    const { head, base } = this.pull;
    if (head === this.commit) return 0;
    if (this.originalLine === null) return git.diff(this.commit, head, this.path, 0) === "" ? 0 : null;
    const range = [this.originalStartLine ?? this.originalLine, this.originalLine];
    if (this.side === "RIGHT") return shiftOf(git.diff(this.commit, head, this.path, 0), ...range);
    // A deleted line keeps its number in the old file for as long as the pull request deletes it.
    return shiftOf(git.diff(git.mergeBase(base, head), head, this.path, 0), ...range) === null ? 0 : null;
  }

  /** A comment that belongs to no given review makes an empty one of its own. */
  reply({ review, author = review ? review.author : "reviewer-a", ...rest }) {
    const comment = new Comment("PullRequestReviewComment", this.pull, { author, ...rest });
    comment.thread = this;
    comment.review = review ?? new Review(this.pull, { author });
    this.comments.push(comment);
    return comment;
  }

  resolve(by = "reviewer-a") {
    this.isResolved = true;
    this.resolvedBy = this.pull.github.actor(by);
  }

  unresolve() {
    this.isResolved = false;
    this.resolvedBy = null;
  }

  get isVisible() {
    return this.comments.some((comment) => comment.isVisible);
  }

  /** The id that Redress gives this thread now: that of the last comment by someone else. */
  get itemId() {
    const visible = this.comments.filter((comment) => comment.isVisible);
    return (visible.findLast((comment) => !comment.isMine) ?? visible.at(-1)).itemId;
  }

  /** The text of each of the viewer's replies that other people can see. */
  get replies() {
    const sent = (comment) => comment.isMine && comment.isVisible && !comment.isPending;
    return this.comments
      .slice(1)
      .filter(sent)
      .map((comment) => comment.body);
  }
}

/** A `suggestion` block that replaces the commented lines with these. */
export const suggestion = (...lines) => ["```suggestion", ...lines, "```"].join("\n");
