// Comments as long as a review bot's, about 1,400 characters, in the Markdown that bots write.

const SUBJECTS = ["checkout", "importer", "scheduler", "webhook", "exporter", "migration", "dashboard"];

const REASONS = [
  (name, user) =>
    `The ${user} reads \`${name}\` once at start and keeps it, so a later change never reaches it.`,
  (name) => `Nothing checks \`${name}\` against its upper bound before it goes into the total.`,
  (_, user) => `If two requests of the ${user} overlap, the second overwrites the result of the first.`,
  (name) => `An empty list makes \`${name}\` **undefined**, and the comparison below is then always false.`,
  (_, user) => `The error is caught and dropped, so the ${user} reports success after a failed write.`,
  (name) => `Other modules import \`${name}\` directly, and each of them repeats the same conversion.`,
  (_, user) => `A retry of the ${user} starts from the beginning and sends every record a second time.`,
  (name) => `The tests cover only the default of \`${name}\`, so this branch has never run in CI.`,
  (_, user) => `On a large account the ${user} holds the lock for the entire loop, and other jobs time out.`,
  (name) => `The documentation calls \`${name}\` optional, but the code treats a missing one as an error.`,
  (_, user) =>
    `The ${user} rounds before its SQL adds, so the sum can differ from the invoice by a few cents.`,
];

const STEPS = [
  (name) => `Validate \`${name}\` in one place, as it enters the module.`,
  (_, user) => `Return the failure to the ${user} instead of logging it.`,
  (name) => `Add a test for an empty, a negative and a very large \`${name}\`.`,
  (_, user) => `Pass the value to the ${user} as an argument, and remove the shared state.`,
  () => "Describe the new behaviour in the changelog, since callers can notice it.",
];

/** What follows the request in the `nth` comment, which is about `name` at `line` of `path`. */
export function explanation({ nth, name, path, line }) {
  const user = SUBJECTS[nth % SUBJECTS.length];
  const some = (sentences, from, count) =>
    Array.from({ length: count }, (_, at) => sentences[(from + at * 3) % sentences.length](name, user));
  return `${some(REASONS, nth, 3).join(" ")}

${some(REASONS, nth + 9, 3 + (nth % 2)).join(" ")}

\`\`\`js
export function ${user}Total(records) {
  const limit = Math.min(${name}, ${100 + (nth % 900)});
  if (records.length > limit) throw new RangeError("Too many records for the ${user}");
  return records.reduce((sum, record) => sum + record.amount * ${name}, 0);
}
\`\`\`

<details>
<summary>How to address this</summary>

${some(STEPS, nth, 3)
  .map((step) => `- ${step}`)
  .join("\n")}

| File | Line | Used by |
|---|---|---|
| \`${path}\` | ${line} | the ${user} |
| \`src/${user}/index.js\` | ${10 + (nth % 290)} | ${2 + (nth % 13)} callers |

</details>

<sub>Finding ${nth + 1}. Reply to this comment if it does not apply, and later reviews will take that into account.</sub>`;
}
