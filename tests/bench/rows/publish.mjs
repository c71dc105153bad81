// What each further fix of a round costs to publish, with its reply and resolve.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { suggestion } from "../../rig/index.mjs";
import { ask, reply } from "../../stand-in/client.mjs";
import { ms, timed } from "../figures.mjs";
import { PATIENT } from "../scenes.mjs";

const FIXES = 4;
/** GitHub asks for one write in each request, and for this pause between two. */
const WRITE_GAP_MS = 1000;
const RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }";

/** The two writes alone, with their pauses and no look at the thread or the branch. */
function bareWrites(github, thread) {
  return timed(async () => {
    await sleep(WRITE_GAP_MS);
    await reply(github, thread, "Fixed.");
    await sleep(WRITE_GAP_MS);
    await ask(github, RESOLVE, { id: thread.id });
  });
}

export async function* publish(scenes) {
  const { github, home } = await scenes.bare({ env: { REDRESS_NO_WRITE_PAUSE: undefined } });
  const paths = Array.from({ length: FIXES }, (_, index) => `file-${index}.txt`);
  const files = Object.fromEntries(paths.map((path) => [path, "helo\n"]));
  const pull = github.repository("acme/app").pull({ commits: [{ message: "Add greetings", files }] });
  const threads = paths.map((path) => pull.thread({ path, line: 1, body: suggestion(`hello ${path}`) }));
  await home.json(["decide", pull.key, ...threads.map(({ itemId }) => itemId), "implement"]);
  await home.json(["run", pull.key, "--yes"], PATIENT);

  const replies = github.requests.filter(({ operation }) => operation === "Reply");
  const [first, last] = [replies[0], replies.at(-1)];
  const requests = (github.requests.indexOf(last) - github.requests.indexOf(first)) / (FIXES - 1);
  const time = (last.time - first.time) / (FIXES - 1);
  const spare = pull.thread({ path: paths[0], line: 1, body: "One more." });
  const floor = await bareWrites(github, spare);
  assert.ok([...threads, spare].every((thread) => thread.isResolved && thread.replies.length === 1));
  yield {
    work: "Publishing a fix with its reply and resolve: requests",
    goal: "at most 5 for each further item",
    figure: `${requests}; the writes alone: 2`,
    isMet: requests <= 5,
  };
  yield {
    work: "The same: time",
    goal: "at most 1,300 ms for each further item",
    figure: `${ms(time)}; the writes alone, a second apart as GitHub asks: ${ms(floor)}`,
    isMet: time <= 1300,
  };
}
