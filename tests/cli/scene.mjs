// What the command line's tests share: a pull request on a stand-in, a home, and short ways to drive `redress`.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { makeHome, startGitHub, suggestion } from "../rig/index.mjs";
import { builtProgram, findProgram } from "../rig/programs.mjs";

export { suggestion };

export const BOT = "coderabbitai[bot]";
export const REASON = "The caller checks this already.";

/** Ten numbered lines, such as `cart 1`, with some replaced. */
export const lines = (name, replaced = {}) =>
  Array.from({ length: 10 }, (_, index) => `${replaced[index + 1] ?? `${name} ${index + 1}`}\n`).join("");

export const COMMITS = [
  { message: "Add the cart", files: { "cart.txt": lines("cart") } },
  { message: "Add the till", files: { "till.txt": lines("till") } },
];

/** Runs its tests side by side, since they mostly wait for child programs. */
export const topic = (name, tests) => describe(name, { concurrency: 4 }, tests);
export { it as test };

/** Fails the test if the stand-in saw a request that GitHub would refuse. */
export async function strictGitHub(t, options) {
  const github = await startGitHub(t, options);
  t.after(() => assert.deepEqual(github.violations, []));
  return github;
}

/** `acme/app` with one pull request of mine. `server`, `repository` and `home` hold options for the rig. */
export async function scene(
  t,
  { server, repository: repositoryOptions, home: homeOptions, ...options } = {},
) {
  const github = await strictGitHub(t, server);
  const repository = github.repository("acme/app", repositoryOptions);
  const from = options.fork && repository.fork(options.fork);
  const pull = repository.pull({ commits: COMMITS, from, ...options });
  const home = makeHome(t, { github, ...homeOptions });
  return { github, repository, pull, home, ...driver(home, pull) };
}

export function driver(home, pull) {
  const list = async (...flags) => (await home.json(["list", pull.key, ...flags])).pulls[0];
  const decide = (item, ...rest) => home.json(["decide", pull.key, item.itemId ?? item.id, ...rest]);
  return {
    list,
    decide,
    sync: () => home.json(["sync", pull.key]),
    item: async ({ itemId }) => (await list("--all")).feedback.find(({ id }) => id === itemId),
    keys: ({ itemId }) => home.analysis(pull, itemId)?.keys,
    decline: (item) => decide(item, "decline", "--reply", REASON),
    /** Reads the item's fix, and says so. */
    async see({ itemId }) {
      const [, digest] = (await home.run(["show", pull.key, itemId])).stdout.match(/Digest: (\w+)/);
      return home.json(["adjust", pull.key, itemId, `--seen=${digest}`]);
    },
    preview: async (code = 0) => (await home.json(["run", pull.key, "--dry-run"], { code })).round,
    publish: (code = 0, ...flags) => home.json(["run", pull.key, "--yes", ...flags], { code }),
    set: (key, value) => home.json(["config", "set", "--repo", pull.repository.nameWithOwner, key, value]),

    /** A reviewer suggests `text` for one line, and I decide to implement it. */
    async implement(path, line, text, options) {
      const thread = pull.thread({ path, line, body: suggestion(text), ...options });
      await decide(thread, "implement");
      return thread;
    },

    /** Links a clone of mine that has the branch checked out, and returns git in it. */
    async link() {
      const cwd = await home.clone(pull.headRepository, { branch: pull.branch });
      await home.json(["config", "set", "--repo", pull.repository.nameWithOwner, "clone", cwd]);
      return (...args) => home.git(args, { cwd });
    },
  };
}

/** Runs `redress` on a pseudo-terminal with `input` typed ahead. All that it shows is in `stdout`. */
export function atTerminal(home, args, input, cwd) {
  const line = [builtProgram("REDRESS_CLI", "redress"), ...args].map((word) => `'${word}'`).join(" ");
  const env = { TERM: "xterm", SHELL: findProgram("sh") };
  return home.start(findProgram("script"), ["-qec", line, "/dev/null"], { env, input, cwd }).done;
}

export const subjects = (pull) => pull.log().map(({ subject }) => subject);

export function assertNothingSent(github) {
  assert.deepEqual(github.mutations, []);
  assert.deepEqual(github.pushes, []);
}

/** The thread has one reply, and it names a commit that the branch holds. Returns that commit. */
export function assertFixed(pull, thread) {
  assert.equal(thread.replies.length, 1);
  const named = pull.log().find(({ oid }) => thread.replies[0].includes(oid.slice(0, 7)));
  assert.ok(named, `No commit of the branch is named in: ${thread.replies[0]}`);
  return named;
}
