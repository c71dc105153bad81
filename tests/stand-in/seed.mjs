// Many pull requests at once, for tests of the budget and for benchmarks.

import { suggestion } from "./feedback.mjs";

const AUTHORS = ["reviewer-a", "coderabbitai[bot]", "reviewer-b", "reviewer-c"];
const NOUNS = "cart invoice session token retry cursor ledger coupon locale upload queue".split(" ");
const ASKS = [
  (name) => `What happens to ${name} when the list is empty?`,
  (name) => `Please add a test that covers ${name}.`,
  (name) => `This reads ${name} before it is checked, so a missing value would throw.`,
];
const SPACING = 5;

/**
 * Makes `pulls` pull requests of mine with `threads` open threads each, spread over `repositories`.
 * Every fourth thread holds a suggestion that applies. Git runs a few times for each repository, not for each pull.
 * `explain` gives the text that follows each thread's request.
 */
export function seedPulls(
  github,
  { pulls = 50, threads = 20, repositories = Math.ceil(pulls / 50), explain } = {},
) {
  const nameAt = (line) => `${NOUNS[line % NOUNS.length]}${line}`;
  const lines = Array.from(
    { length: (threads + 1) * SPACING },
    (_, index) => `export const ${nameAt(index + 1)} = ${index + 1};`,
  );
  const made = [];
  for (let index = 0; index < repositories; index += 1) {
    const repository = github.repository(`acme/project-${index + 1}`);
    const count = Math.ceil((pulls - made.length) / (repositories - index));
    const changes = Array.from({ length: count }, (_, nth) => ({
      branch: `topic-${nth + 1}`,
      message: `Add the ${NOUNS[nth % NOUNS.length]} module ${nth + 1}`,
      author: github.viewer.login,
      files: { [`src/module-${nth + 1}.js`]: `${lines.join("\n")}\n` },
    }));
    repository.git.branchOff(repository.tip(repository.defaultBranch), changes);
    for (const { branch, message, files } of changes) {
      const pull = repository.pull({ branch, title: message });
      for (let nth = 0; nth < threads; nth += 1) {
        const line = (nth + 1) * SPACING;
        const name = nameAt(line);
        const added = lines.slice(0, line).map((text) => `+${text}`);
        const [path] = Object.keys(files);
        const ask =
          nth % 4 === 0
            ? `Start ${name} at zero.\n\n${suggestion(`export const ${name} = 0;`)}`
            : ASKS[nth % ASKS.length](name);
        const more = explain?.({ nth: made.length * threads + nth, name, path, line });
        pull.thread({
          path,
          line,
          author: AUTHORS[(nth + made.length) % AUTHORS.length],
          body: more ? `${ask}\n\n${more}` : ask,
          diffHunk: [`@@ -0,0 +1,${lines.length} @@`, ...added].join("\n"),
        });
      }
      made.push(pull);
    }
  }
  return made;
}
