// The pull requests that a released program worked on. Their hashes and ids are the same in every run.

import { lines, strictGitHub, suggestion } from "../cli/scene.mjs";
import { makeHome } from "../rig/index.mjs";

export const DATABASE = ".local/share/redress/redress.db";

export async function releasedScene(t) {
  const github = await strictGitHub(t);
  const repository = github.repository("acme/app");
  const [begun, waiting] = ["cart", "till"].map((name) =>
    repository.pull({ commits: [{ message: `Add the ${name}`, files: { [`${name}.txt`]: lines(name) } }] }),
  );
  const threads = {
    pushed: begun.thread({ path: "cart.txt", line: 2, body: suggestion("two") }),
    declined: begun.thread({ path: "cart.txt", line: 7, body: "Check the total." }),
    edited: waiting.thread({ path: "till.txt", line: 4, body: "Lock the till." }),
    drafted: waiting.thread({ path: "till.txt", line: 9, body: "Count the coins." }),
  };
  return { github, begun, waiting, threads, home: makeHome(t, { github, tools: ["sqlite3"] }) };
}
