// A sealed account on this machine: its own HOME, XDG folders and PATH, and no variable but those set here.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import YAML from "yaml";
import { cleanUpAfter } from "./clean-up.mjs";
import { builtProgram, Child, findProgram } from "./programs.mjs";

const TOOLS = ["bwrap", "git", "sh", "cat", "env", "grep", "sed", "sleep", "touch", "true", "false"];
const FRONT_MATTER = /^\uFEFF?---\r?\n(.*?)^---\r?\n?(.*)$/ms;

class Home {
  #cleanups = [];

  constructor({ github, tools = [], without = [], env = {} }) {
    const programs = [...new Set([...TOOLS, ...tools])].filter((name) => !without.includes(name));
    const links = programs.map((name) => [name, findProgram(name)]);
    this.root = mkdtempSync(join(tmpdir(), "redress-"));
    this.directory = join(this.root, "home");
    const folders = {
      HOME: this.directory,
      PATH: join(this.root, "bin"),
      TMPDIR: join(this.root, "tmp"),
      XDG_RUNTIME_DIR: join(this.root, "run"),
      XDG_CONFIG_HOME: this.path(".config"),
      XDG_CACHE_HOME: this.path(".cache"),
      XDG_DATA_HOME: this.path(".local/share"),
      XDG_STATE_HOME: this.path(".local/state"),
    };
    for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [name, program] of links) symlinkSync(program, join(folders.PATH, name));
    const account = github && { REDRESS_HOST: github.url, REDRESS_TOKEN: github.token };
    /** A value of `undefined` unsets a variable. */
    const fixed = { LANG: "C.UTF-8", TZ: "UTC", GIT_CONFIG_NOSYSTEM: "1", REDRESS_NO_WRITE_PAUSE: "1" };
    this.env = { ...folders, ...fixed, ...account, ...env };
    this.write(
      ".gitconfig",
      "[user]\n\tname = me\n\temail = me@example.com\n[init]\n\tdefaultBranch = main\n",
    );
  }

  path(...parts) {
    return join(this.directory, ...parts);
  }

  write(path, content, options) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, options);
    return this.path(path);
  }

  /** The file's text, or null if there is none. */
  read(path) {
    return existsSync(this.path(path)) ? readFileSync(this.path(path), "utf8") : null;
  }

  /** Puts a shell script on the PATH, in place of any program of that name. */
  program(name, script) {
    const path = join(this.root, "bin", name);
    // Writing through a link would overwrite the real program.
    rmSync(path, { force: true });
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return path;
  }

  /** Starts any program in this home. If it outlasts the home, it gets the signal `stopWith`. */
  start(program, args, { env, cwd = this.directory, input, stopWith } = {}) {
    const child = new Child(program, args, { env: { ...this.env, ...env }, cwd, input });
    this.#cleanups.push(() => child.kill(stopWith));
    return child;
  }

  /** Starts `redress` and returns at once, so that it can be killed. */
  spawn(args, options) {
    return this.start(builtProgram("REDRESS_CLI", "redress"), args, options);
  }

  /** Runs `redress` to its end: `{ code, signal, stdout, stderr }`. One that hangs is killed and fails the test. */
  async run(args, { timeout = 120_000, ...options } = {}) {
    const child = this.spawn(args, options);
    const timer = setTimeout(() => child.kill(), timeout);
    const began = Date.now();
    const result = await child.done.finally(() => clearTimeout(timer));
    if (result.signal && Date.now() - began >= timeout)
      throw new Error(`redress ${args.join(" ")} hung:\n${result.stderr}`);
    return result;
  }

  /** Runs `redress … --json`, requires the exit code and returns the one value that it printed. */
  async json(args, { code = 0, ...options } = {}) {
    const result = await this.run([...args, "--json"], options);
    const report = `redress ${args.join(" ")} ended with ${result.code ?? result.signal}\n${result.stdout}\n${result.stderr}`;
    if (result.code !== code) throw new Error(`Expected exit code ${code}, but ${report}`);
    try {
      return JSON.parse(result.stdout);
    } catch (cause) {
      throw new Error(`Expected one JSON value, but ${report}`, { cause });
    }
  }

  /** Runs git as this account and returns its output. It must not block: the stand-in answers in this process. */
  async git(args, options) {
    const { code, stdout, stderr } = await this.start(findProgram("git"), args, options).done;
    if (code !== 0) throw new Error(`git ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  /** The person's own clone, able to fetch and push. Returns its path. */
  async clone(repository, { branch = repository.defaultBranch, into = repository.name } = {}) {
    const helper = `credential.helper=!f() { echo username=me; echo password=${repository.github.token}; }; f`;
    await this.git([
      "clone",
      "--quiet",
      "--config",
      helper,
      "--branch",
      branch,
      `${repository.url}.git`,
      into,
    ]);
    return this.path(into);
  }

  #analysisFile(pull, id) {
    return join(
      ".sdlc",
      pull.repository.nameWithOwner,
      "pull-requests",
      String(pull.number),
      "feedback",
      `${id}.md`,
    );
  }

  /** `{ keys, body, text, path }` of an item's analysis file, or null if it has none. */
  analysis(pull, id) {
    const file = this.#analysisFile(pull, id);
    const text = this.read(file);
    if (text === null) return null;
    const [, keys, body] = FRONT_MATTER.exec(text) ?? [];
    if (keys === undefined) throw new Error(`${file} has no front matter:\n${text}`);
    return { keys: YAML.parse(keys), body, text, path: this.path(file) };
  }

  /** Writes an analysis file as another tool would, over any keys that it has. A string is written as it is. */
  writeAnalysis(pull, id, keys, body) {
    const file = this.#analysisFile(pull, id);
    if (typeof keys === "string") return this.write(file, keys);
    const before = this.analysis(pull, id);
    const origin = {
      feedback_id: id,
      repo: pull.repository.nameWithOwner,
      pr: pull.number,
      head_commit: pull.head,
    };
    return this.write(
      file,
      `---\n${YAML.stringify({ ...origin, ...before?.keys, ...keys })}---\n${body ?? before?.body ?? ""}`,
    );
  }

  /** Ends what was started, last first, and removes every file. */
  async remove() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Makes a home, which is removed with the test `t` if one is given. */
export function makeHome(t, options = {}) {
  const home = new Home(options);
  cleanUpAfter(t, () => home.remove());
  return home;
}
