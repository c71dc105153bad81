// Looks for a secret in text, in files, and in what child programs were started with.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { findProgram } from "../rig/programs.mjs";

/**
 * The spellings that give a secret away.
 * @param {string} secret
 * @returns {Buffer[]}
 */
function spellings(secret) {
  // Base64 depends on where in a group of three bytes the secret starts, and its ends on their neighbours.
  const encoded = ["base64", "base64url"].flatMap((encoding) =>
    [0, 1, 2].map((offset) =>
      Buffer.from(" ".repeat(offset) + secret)
        .toString(encoding)
        .slice(4, -4),
    ),
  );
  const escaped = encodeURIComponent(secret);
  const texts = [secret, escaped, escaped.replace(/%../g, (code) => code.toLowerCase()), ...encoded];
  // The web view stores its text as UTF-16.
  return texts.flatMap((text) => [Buffer.from(text), Buffer.from(text, "utf16le")]);
}

/**
 * @param {string | Buffer} content
 * @param {string} secret
 */
export function holds(content, secret) {
  const bytes = Buffer.from(content);
  return spellings(secret).some((spelling) => bytes.includes(spelling));
}

/**
 * Every file under `root` by its path, with its name and content. Git compresses its objects, so each folder
 * of them is read through git as well.
 * @param {string} root
 * @returns {Map<string, Buffer>}
 */
export function readFiles(root) {
  const files = new Map();
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(root, path);
    if (entry.isFile()) files.set(name, Buffer.concat([Buffer.from(`${name}\n`), readFileSync(path)]));
    if (entry.name === "pack" && basename(entry.parentPath) === "objects") {
      const args = ["--git-dir", dirname(entry.parentPath), "cat-file", "--batch-all-objects", "--batch"];
      files.set(dirname(name), execFileSync(findProgram("git"), args, { env: {}, maxBuffer: 1 << 28 }));
    }
  }
  return files;
}

/**
 * A stand-in for `program` that records, in the file `trace`, each program that it or any descendant starts.
 * @param {{ program(name: string, script: string): string }} home
 * @param {string} program
 * @param {string} trace
 */
export function traced(home, program, trace) {
  const flags = "-f --seccomp-bpf -qq -v -s 1000000 -e trace=execve,execveat -e signal=none -A";
  return home.program("traced", `exec '${findProgram("strace")}' ${flags} -o '${trace}' '${program}' "$@"`);
}

/**
 * What the traced program's descendants were started with.
 * @param {string} trace
 * @returns {{ program: string, args: string[], variables: string[] }[]}
 */
export function readChildren(trace) {
  const string = String.raw`"(?:[^"\\]|\\.)*"`;
  const list = String.raw`\[((?:${string}(?:, )?)*)\]`;
  const call = new RegExp(String.raw`^\d+ +execve(?:at)?\((?:\w+, )?(${string}), ${list}, ${list}`);
  const strings = (text) => (text.match(new RegExp(string, "g")) ?? []).map((each) => each.slice(1, -1));
  const lines = readFileSync(trace, "utf8").split("\n");
  const starts = lines
    .filter((line) => /^\d+ +execve/.test(line))
    .map((line) => {
      const found = call.exec(line);
      if (!found) throw new Error(`This line of the trace cannot be read: ${line}`);
      const [[program], args, variables] = found.slice(1).map(strings);
      return { program, args, variables };
    });
  // The first is the traced program itself.
  return starts.slice(1);
}

/**
 * The names of the files that hold the secret.
 * @param {Map<string, Buffer>} files
 * @param {string} secret
 */
export function filesHolding(files, secret) {
  return [...files].filter(([, content]) => holds(content, secret)).map(([name]) => name);
}

/**
 * Where children got the secret, but for the one way that is allowed: git and its own helpers have it as the
 * `Authorization` header of the repository at `url`.
 * @param {ReturnType<typeof readChildren>} children
 * @param {string} secret
 * @param {string} url
 * @returns {{ leaks: string[], allowed: number }}
 */
export function childrenHolding(children, secret, url) {
  const found = { leaks: [], allowed: 0 };
  for (const { program, args, variables } of children) {
    const name = basename(program);
    if (holds([program, ...args].join("\n"), secret)) found.leaks.push(`${name}: arguments`);
    for (const variable of variables.filter((each) => holds(each, secret))) {
      const [, number] = /^GIT_CONFIG_VALUE_(\d+)=Authorization: Basic /.exec(variable) ?? [];
      const keys = [url, `${url}.git`].map((each) => `GIT_CONFIG_KEY_${number}=http.${each}.extraHeader`);
      const isGit = /^git(-remote-https?|-lfs)?$/.test(name);
      if (isGit && keys.some((key) => variables.includes(key))) found.allowed += 1;
      else found.leaks.push(`${name}: ${variable.split("=")[0]}`);
    }
  }
  return found;
}
