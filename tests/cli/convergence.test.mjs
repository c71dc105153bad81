// Whatever happens on GitHub, syncing what changed gives the same inbox as syncing everything afresh.
// REDRESS_SEEDS=100 runs more histories.

import assert from "node:assert/strict";
import { makeHome } from "../rig/index.mjs";
import { seedPulls } from "../stand-in/index.mjs";
import { strictGitHub, test, topic } from "./scene.mjs";

const SEEDS = Number(process.env.REDRESS_SEEDS ?? 4);
const ROUNDS = 8;

function random(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[Math.floor((state / 2_147_483_647) * list.length)];
  };
}

const visible = (list) => list.filter(({ isVisible }) => isVisible);
const written = (pull) =>
  visible([...pull.threads.flatMap(({ comments }) => comments), ...pull.comments, ...pull.reviews]).filter(
    ({ body }) => body !== "",
  );
const fileOf = (pull) => `src/module-${pull.number}.js`;

/** What the very next poll must notice. */
const LOUD = {
  resolve: ({ thread }) => thread?.resolve(),
  unresolve: ({ pull }) => pull.threads.find(({ isResolved }) => isResolved)?.unresolve(),
  reply: ({ thread, body }) => thread?.reply({ body }),
  answer: ({ thread, body }) => thread?.reply({ author: "me", body }),
  thread: ({ pull, body }) => pull.thread({ path: fileOf(pull), body }),
  comment: ({ pull, body }) => pull.comment({ body }),
  review: ({ pull, body, pick }) => pull.review({ body, state: pick(["CHANGES_REQUESTED", "APPROVED"]) }),
  push: ({ pull, body }) => pull.push({ files: { [fileOf(pull)]: `${body}\n${pull.text(fileOf(pull))}` } }),
  retitle: ({ pull, body }) => pull.edit({ title: body }),
  closeOrReopen: ({ pull }) => (pull.state === "OPEN" ? pull.close() : pull.reopen()),
  open: ({ pull, body }) => pull.repository.pull({}).comment({ body }),
  repost: ({ thread, body }) => {
    const last = thread?.comments.findLast(({ isVisible }) => isVisible);
    last?.delete();
    last?.review.delete();
    thread?.reply({ body });
  },
};

/** What shows only when comments are checked one by one. */
const SILENT = {
  edit: ({ comment, body }) => comment?.edit(body),
  minimize: ({ comment }) => comment?.minimize(),
  unminimize: ({ pull }) =>
    written(pull)
      .find(({ minimized }) => minimized)
      ?.minimize(null),
  delete: ({ comment }) => comment?.delete(),
  dismiss: ({ pull }) => pull.reviews.find(({ state }) => state === "APPROVED")?.submit("DISMISSED"),
};

async function inbox(home) {
  const { pulls } = await home.json(["list", "--all"]);
  return JSON.parse(JSON.stringify(pulls).replaceAll(home.root, ""));
}

topic("convergence", () => {
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    test(`history ${seed}`, async (t) => {
      const pick = random(seed);
      const github = await strictGitHub(t, {
        countsComments: seed % 2 === 0,
        ...(seed % 3 === 0 && { pageSize: 3, nullEntries: ["reviewThreads", "pullRequests", "comments"] }),
      });
      const pulls = seedPulls(github, { pulls: 4, threads: 4 });
      const home = makeHome(t, { github });
      await home.json(["sync"]);
      const history = [];
      for (let round = 0; round < ROUNDS; round += 1) {
        const isSilent = round % 2 === 1;
        const changes = isSilent ? SILENT : LOUD;
        // Each change falls on a pull request of its own, so that none is noticed thanks to another.
        for (const pull of pulls) {
          const name = pick(Object.keys(changes));
          const [thread, comment] = [pick(visible(pull.threads)), pick(written(pull))];
          changes[name]({ pull, thread, comment, pick, body: `Please fix case ${history.length}.` });
          history.push(`${name} on ${pull.key}`);
          if (pick([false, false, false, false, true])) await home.json(["sync", pull.key]);
        }
        await home.json(isSilent ? ["sync"] : ["sync", "--quick"]);
        const fresh = makeHome(t, { github });
        await fresh.json(["sync"]);
        assert.deepEqual(await inbox(home), await inbox(fresh), `They differ after: ${history.join(", ")}`);
      }
    });
  }
});
