// A pull request that gives every query something to read, and the doctor's findings on those queries.

import { jobLog } from "../stand-in/index.mjs";
import { scene } from "./scene.mjs";

export async function fullScene(t, server) {
  // An older server numbers its comments with GraphQL's own integers.
  const all = await scene(t, { server: { firstNumber: 1000, ...server } });
  const { repository, pull, home } = all;
  repository.protect("main", { checks: ["build"], isRuleset: true });
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name this better." });
  const check = pull.check({
    name: "build",
    state: "FAILURE",
    log: jobLog({ run: "make", output: "error: no" }),
  });
  async function queries(code = 0) {
    const { checks } = await home.json(["doctor"], { code });
    const found = checks.filter(({ area }) => area === "queries");
    return found
      .map(({ status, name, detail, remedy }) => `${status} ${name}: ${detail} ${remedy ?? ""}`)
      .join("\n");
  }
  return { ...all, thread, check, queries };
}
