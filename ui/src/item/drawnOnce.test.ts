import { expect, test } from "vitest";
import { showsExcerpt, withChangesFolded } from "./drawnOnce";
import { unfolded } from "./unfolded";

const lines = [
  { old: 1, new: 1, text: "one" },
  { old: 2, new: null, text: "two" },
  { old: null, new: 2, text: "second" },
];
const diff = [{ path: "a.txt", hunks: [lines] }];
const block = (language, text) => `<pre><code class="language-${language}">${text}</code></pre>`;

test.each([
  ["the suggestion that the fix shows", block("suggestion", "second\n"), diff, true],
  ["the same change as a diff", block("diff", "-two\n+second\n"), diff, true],
  ["another suggestion of the thread", block("suggestion", "2nd\n"), diff, false],
  ["a suggestion that is not the fix", block("suggestion", "second\n"), undefined, false],
  ["an example", block("text", "second\n"), diff, false],
])("%s", (_, html, drawn, isFolded) => {
  const folded = `<details><summary>Suggested change, shown under Fix</summary>${html}</details>`;
  expect(withChangesFolded(html, drawn)).toBe(isFolded ? folded : html);
});

test("the code is folded only if the fix shows all of the commented lines", () => {
  const shows = (more) => showsExcerpt({ diff }, { path: "a.txt", marked: { start: 1, end: 2 }, ...more });
  expect([{}, { marked: { start: 2, end: 3 } }, { path: "b.txt" }, { note: "It moved." }].map(shows)).toEqual(
    [true, false, false, false],
  );
});

test("a finding that is one fold opens, with its description and without its other folds", () => {
  const fold = (title, body, open = "") => `<details${open}><summary>${title}</summary>${body}</details>`;
  const finding = (open) =>
    fold("1. Lost update", fold("Description", "Why.", open) + fold("Agent prompt", "Do."), open);
  expect(unfolded(finding(""))).toBe(finding(' open=""'));
  const aside = `<p>Rename it.</p>${fold("Why", "It is unclear.")}`;
  expect(unfolded(aside)).toBe(aside);
});
