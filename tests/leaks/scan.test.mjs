// The scanner finds a token wherever one is planted.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { makeHome } from "../rig/index.mjs";
import { findProgram } from "../rig/programs.mjs";
import { childrenHolding, filesHolding, holds, readChildren, readFiles, traced } from "./scan.mjs";
import { TOKEN, traceFile } from "./scene.mjs";

test("every spelling is found, and another token is not", () => {
  const spell = (token) => [
    `Bearer ${token}`,
    `https://me:${encodeURIComponent(token)}@example.com`,
    Buffer.from(token, "utf16le"),
    ...["", "a", "ab", "x-access-token:"].flatMap((before) =>
      ["base64", "base64url"].map((encoding) => Buffer.from(`${before}${token}\n`).toString(encoding)),
    ),
  ];
  for (const text of spell(TOKEN)) assert.ok(holds(text, TOKEN), String(text));
  for (const text of spell(TOKEN.replace("9f", "9g"))) assert.ok(!holds(text, TOKEN), String(text));
});

test("a hidden file, a temporary one and a packed git object are read", async (t) => {
  const home = makeHome(t);
  const git = (...args) => home.git(args, { cwd: home.path("clone") });
  const file = home.write("clone/file", `${TOKEN} `.repeat(100));
  await git("init");
  await git("add", ".");
  await git("commit", "--message", "Add a file");
  await git("gc");
  rmSync(file);
  home.write(".cache/.hidden", TOKEN);
  home.write("../tmp/left", TOKEN);
  assert.deepEqual(filesHolding(readFiles(home.root), TOKEN).sort(), [
    "home/.cache/.hidden",
    "home/clone/.git/objects",
    "tmp/left",
  ]);
});

test("only git may have it, and only as the header of the one repository", async (t) => {
  const home = makeHome(t);
  const url = "https://example.com/acme/app";
  const header = (key) =>
    `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=${key} GIT_CONFIG_VALUE_0='Authorization: Basic ${btoa(`x:${TOKEN}`)}'`;
  const script = [
    `${header(`http.${url}.git.extraHeader`)} git version`,
    `${header("http.extraHeader")} git version`,
    `${header(`http.${url}.extraHeader`)} env`,
    `sh -c 'KEY="$0" cat' '${TOKEN}'`,
  ];
  const trace = traceFile(t);
  const { code, stderr } = await home.start(traced(home, findProgram("sh"), trace), [
    "-ec",
    script.join("\n"),
  ]).done;
  assert.equal(code, 0, stderr);
  assert.deepEqual(childrenHolding(readChildren(trace), TOKEN, url), {
    allowed: 1,
    leaks: ["git: GIT_CONFIG_VALUE_0", "env: GIT_CONFIG_VALUE_0", "sh: arguments", "cat: KEY"],
  });
});
