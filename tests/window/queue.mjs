// What the tests of triage share: feedback with advice, and ways to read the queue.

import { strictGitHub, suggestion } from "../cli/scene.mjs";
import { makeHome } from "../rig/index.mjs";

const ADVICE = {
  decline: { recommendation: "reject" },
  defer: { recommendation: "no-action", classification: "defer" },
  implement: { recommendation: "implement" },
  ask: { recommendation: "clarify" },
};

export const reasonFor = (point) => `The caller checks this value already, in ${point.path}:1.`;

/** One thread for each entry, titled `Point 1` and so on, each on a file of its own, in queue order. */
export async function advised(t, points) {
  const github = await strictGitHub(t);
  const repository = github.repository("acme/app");
  const pathOf = (index) => `part-${String(index + 1).padStart(2, "0")}.txt`;
  const files = Object.fromEntries(points.map((_, index) => [pathOf(index), "one\ntwo\n"]));
  const pull = repository.pull({ title: "Add the parts", commits: [{ message: "Add the parts", files }] });
  const home = makeHome(t, { github });
  const threads = points.map(({ advice, author }, index) => {
    const path = pathOf(index);
    const change = advice === "implement" ? `\n\n${suggestion(`fixed ${index + 1}`)}` : "";
    const thread = pull.thread({ path, line: 2, author, body: `Point ${index + 1}${change}` });
    const reply = advice === "decline" ? `## Suggested reply\n\n${reasonFor({ path })}\n` : "";
    if (advice) home.writeAnalysis(pull, thread.itemId, ADVICE[advice], `# Point\n\n${reply}`);
    return thread;
  });
  await home.json(["sync"]);
  const decisions = () => threads.map(({ itemId }) => home.analysis(pull, itemId)?.keys.decision);
  return { github, repository, pull, home, threads, decisions };
}

/** The group headings and the titles that the queue shows, from the top. */
export const listed = (window) =>
  window.execute(() =>
    [
      ...document.querySelectorAll(".queue-group > .medium, .queue-row > .row > .grow:not(.queue-detail *)"),
    ].map((title) => title.textContent),
  );

/** Waits until `read` gives `expected`. */
export function becomes(window, read, expected) {
  return window.waitFor(async () => {
    const now = JSON.stringify(await read(window));
    if (now !== JSON.stringify(expected)) throw new Error(`it is ${now}`);
    return true;
  }, JSON.stringify(expected));
}

export const item = (name) => ({ role: "article", name });
