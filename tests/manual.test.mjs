// The Markdown pages link to each other by path and heading, and both break in silence when a page changes.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const filesIn = (folder, options) =>
  readdirSync(join(ROOT, folder), options).map((name) => join(ROOT, folder, name));

const PAGES = [
  ...[".", "tests"].flatMap((folder) => filesIn(folder)),
  ...["docs", "skills"].flatMap((folder) => filesIn(folder, { recursive: true })),
].filter((path) => path.endsWith(".md"));

const proseOf = (page) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

/** The anchors that GitHub gives the page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const LINKS = PAGES.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([text, path, anchor]) => ({
    name: `${relative(ROOT, page)}: ${text}`,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test("every link in the manual leads to a file and a heading that exist", () => {
  const broken = LINKS.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  assert.deepEqual(
    broken.map(({ name }) => name),
    [],
  );
});

test("every page and picture of the manual is linked to", () => {
  const files = filesIn("docs", { recursive: true }).filter((path) => /\.(md|png)$/.test(path));
  assert.deepEqual(
    files.filter((file) => !LINKS.some(({ target }) => target === file)),
    [],
  );
});
