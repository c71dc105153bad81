// A real bare repository, written with plumbing so that set-up is quick and every byte is as given.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Nothing of the machine's own git configuration reaches the stand-in. */
export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
  LC_ALL: "C",
};

// With no gc, refs stay loose files, which are read here without starting git.
const CONFIG = `[core]
  repositoryformatversion = 0
  bare = true
[gc]
  auto = 0
[receive]
  autogc = false
  fsckObjects = true
  hideRefs = refs/pull
[uploadpack]
  allowAnySHA1InWant = true
  allowFilter = true
`;

let commitTime = 1_750_000_000;

const data = (bytes) => [`data ${Buffer.byteLength(bytes)}\n`, bytes, "\n"];
const quote = (path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

function change([path, file]) {
  if (file === null) return [`D ${quote(path)}\n`];
  const { content, mode = "100644" } =
    typeof file === "string" || Buffer.isBuffer(file) ? { content: file } : file;
  // A submodule is only the hash of a commit elsewhere.
  if (mode === "160000") return [`M ${mode} ${content} ${quote(path)}\n`];
  return [`M ${mode} inline ${quote(path)}\n`, ...data(content)];
}

const reset = (ref, parent) => [`reset ${ref}\n`, parent ? `from ${parent}\n\n` : "\n"];

function record(ref, { message = "Change files", files = {}, author, merge }) {
  commitTime += 60;
  const person = `${author} <${author}@example.com> ${commitTime} +0000`;
  return [
    `commit ${ref}\nmark :1\nauthor ${person}\ncommitter ${person}\n`,
    ...data(message.endsWith("\n") ? message : `${message}\n`),
    merge ? `merge ${merge}\n` : "",
    ...Object.entries(files).flatMap(change),
    "\nget-mark :1\n",
  ];
}

const LOG_FORMAT = "--format=%H%x1f%T%x1f%P%x1f%an <%ae>%x1f%cI%x1f%s%x1f%B";

const parseLog = (text) =>
  text
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [oid, tree, parents, author, date, subject, message] = entry.split("\x1f");
      return { oid, tree, parents: parents.split(" ").filter(Boolean), author, date, subject, message };
    });

export class Git {
  #logs = new Map();
  #remembered = new Map();

  /** A fork shares its parent's objects, as on GitHub. */
  constructor(directory, defaultBranch, parent) {
    this.directory = directory;
    mkdirSync(join(directory, "refs/heads"), { recursive: true });
    if (parent) symlinkSync(join(parent.directory, "objects"), join(directory, "objects"));
    else mkdirSync(join(directory, "objects/pack"), { recursive: true });
    writeFileSync(join(directory, "HEAD"), `ref: refs/heads/${defaultBranch}\n`);
    writeFileSync(join(directory, "config"), CONFIG);
  }

  bytes(args, input) {
    const env = { ...GIT_ENV, GIT_DIR: this.directory };
    return execFileSync("git", args, { env, input, maxBuffer: 1 << 30, stdio: "pipe" });
  }

  run(...args) {
    return this.bytes(args).toString();
  }

  /** For commands that name only hashes, whose answer cannot change. */
  #once(...args) {
    const key = args.join("\0");
    if (!this.#remembered.has(key)) this.#remembered.set(key, this.run(...args));
    return this.#remembered.get(key);
  }

  ref(name) {
    try {
      return readFileSync(join(this.directory, name), "utf8").trim();
    } catch (error) {
      if (["ENOENT", "EISDIR", "ENOTDIR"].includes(error.code)) return null;
      throw error;
    }
  }

  setRef(name, oid) {
    const file = join(this.directory, name);
    if (oid === null) return rmSync(file, { force: true });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${oid}\n`);
  }

  /** Writes a chain of commits on `parent` (null for a root), points `ref` at the last and returns their hashes. */
  commit(ref, parent, commits) {
    return this.#import([...reset(ref, parent), ...commits.flatMap((commit) => record(ref, commit))]);
  }

  /** Gives each commit a `branch` of its own on `parent`. */
  branchOff(parent, commits) {
    const oids = this.#import(
      commits.flatMap(({ branch, ...commit }) => [
        ...reset(`refs/heads/${branch}`, parent),
        ...record(`refs/heads/${branch}`, commit),
      ]),
    );
    // Reading them now spares starting git for each when the API is asked.
    for (const entry of parseLog(this.run("log", "-z", LOG_FORMAT, ...oids, `^${parent}`)))
      this.#logs.set(`${parent}..${entry.oid}`, [entry]);
  }

  #import(stream) {
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    return this.bytes(["fast-import", "--quiet", "--force"], input).toString().split("\n").filter(Boolean);
  }

  /** The commits that `head` has and `base` lacks, oldest first. */
  log(head, base) {
    const key = `${base}..${head}`;
    if (!this.#logs.has(key)) {
      const range = base ? [head, `^${base}`] : [head];
      this.#logs.set(key, parseLog(this.run("log", "-z", "--reverse", "--topo-order", LOG_FORMAT, ...range)));
    }
    return structuredClone(this.#logs.get(key));
  }

  mergeBase(a, b) {
    return this.#once("merge-base", a, b).trim();
  }

  /** The tree of their merge, or null if they conflict. */
  mergedTree(a, b) {
    try {
      return this.#once("merge-tree", "--write-tree", a, b).trim();
    } catch (error) {
      if (error.status === 1) return null;
      throw error;
    }
  }

  /** How many commits `base` has that `head` lacks. */
  behind(head, base) {
    const isOnTop = this.log(head, base).some(({ parents }) => parents.includes(base));
    return isOnTop ? 0 : this.log(base, head).length;
  }

  diff(from, to, path, context) {
    return this.#once("diff", "--text", "--no-renames", `-U${context}`, from, to, "--", path);
  }

  /** `{ content, mode }`, or null if the commit has no such file. */
  file(oid, path) {
    const [mode, type, blob] = this.#once("ls-tree", oid, "--", path).split(/\s/);
    return type === "blob" ? { mode, content: this.bytes(["cat-file", "blob", blob]) } : null;
  }
}
