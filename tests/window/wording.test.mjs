// The core's sentences reach the window, which leaves out only what follows "In a terminal,".

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const ROOT = new URL("../../", import.meta.url);
const SOURCES = ["src-tauri/core/src/", "src-tauri/domain/src/", "src-tauri/src/", "ui/src/"];

/** Only the command line reaches the first three. An agent can be signed in to nowhere but in a terminal. */
const EXEMPT = /findings\/approval\.rs|store\/approvals\.rs|config\/keys\.rs|agent\/run\.rs/;
const COMMAND = /\bredress [a-z]|`(git|gh) [a-z]|[ `]--[a-z]/;

/** The quoted sentences that name a command or a flag where the window would show it. */
function advice(source) {
  const code = source
    .split(/^#\[cfg\(test\)\]\n(?:mod \w+ \{|#\[test)/m)[0]
    .replace(/^\s*(\/\/|\/?\*).*/gm, "");
  const sentences = [...code.matchAll(/"( ?[A-Z`](?:[^"\\\n]|\\.|\\\n)*\.)"/g)].map(([, text]) => text);
  return sentences.filter((text) => COMMAND.test(text.split("In a terminal, ")[0]));
}

test("no sentence that the window can show gives command-line advice", () => {
  const sample = 'f("Run `redress sync`.", "Give --reply.", "Sync it. In a terminal, run `redress sync`.")';
  assert.deepEqual(advice(sample), ["Run `redress sync`.", "Give --reply."]);

  const paths = SOURCES.flatMap((folder) =>
    readdirSync(new URL(folder, ROOT), { recursive: true }).map((path) => folder + path),
  );
  const read = paths.filter((path) => /\.(rs|tsx?)$/.test(path) && !/test/.test(path) && !EXEMPT.test(path));
  assert.ok(read.length > 100);
  const found = read.flatMap((path) =>
    advice(readFileSync(new URL(path, ROOT), "utf8")).map((text) => `${path}: ${text}`),
  );
  assert.deepEqual(found, []);
});
