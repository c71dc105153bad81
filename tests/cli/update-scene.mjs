// What the tests of updates share: a branch whose base has moved, and short ways to resolve its conflicts.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { lines, scene } from "./scene.mjs";

export const shared = (replaced) => lines("shared", replaced);

/** Two commits that both change line 5 of a file that the base has too. */
export const MINE = [
  { message: "Raise the limit", files: { "shared.txt": shared({ 1: "my top", 5: "my first try" }) } },
  { message: "Raise it further", files: { "shared.txt": shared({ 1: "my top", 5: "my limit" }) } },
];
export const THEIRS = {
  message: "Lower the limit",
  files: { "shared.txt": shared({ 5: "their limit", 9: "their end" }) },
};
export const RESOLVED = shared({ 1: "my top", 5: "our limit", 9: "their end" });
export const NEWS = { message: "Add the news", files: { "news.txt": "news\n" } };

/** `base` are the commits that `main` gains after the pull request was opened. */
export async function behind(t, { files, base = NEWS, ...options } = {}) {
  const found = await scene(t, { repository: { files: { "shared.txt": shared(), ...files } }, ...options });
  const { repository, pull, home, list } = found;
  repository.commit("main", base);
  const fix = (id, ...flags) => home.json(["fix", pull.key, id, ...flags]);
  return {
    ...found,
    fix,
    update: async (...flags) => (await home.json(["update", pull.key, ...flags])).update,
    conflicts: async () => (await list()).feedback.filter(({ kind }) => kind === "conflict"),

    /** Writes the file in the conflict's work tree, and takes it. */
    async resolve(id, path, text, code = 0) {
      const tree = await fix(id, "--open");
      writeFileSync(`${tree.path}/${path}`, text);
      return home.json(["fix", pull.key, id, "--take"], { code });
    },
  };
}

export const conflicting = (t, options) => behind(t, { commits: MINE, base: THEIRS, ...options });

/** The branch holds the base's tip, and no commit of its own holds a marker. */
export function assertUpdated({ repository, pull }) {
  assert.equal(repository.git.run("merge-base", "main", pull.tip).trim(), repository.tip("main"));
  assert.doesNotMatch(repository.git.run("log", "-p", "--cc", `main..${pull.tip}`), /<{7}|>{7}|\|{7}/);
}
