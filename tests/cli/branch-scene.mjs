// What the tests of local branches share: a repository with three stacks, in a home with no account.

import { makeHome } from "../rig/index.mjs";
import { lines } from "./scene.mjs";

export const SUBJECTS = ["Add the cart", "Add the till", "fixup! Add the till", "Add the receipt"];

/** `~/shop` on the branch `totals`, whose upstream is `main`. */
export async function branchScene(t) {
  const home = makeHome(t);
  const cwd = home.path("shop");
  const git = (...args) => home.git(args, { cwd });
  const commit = async (message, files = {}) => {
    for (const [path, text] of Object.entries(files)) home.write(`shop/${path}`, text);
    await git("add", "--all");
    await git("commit", "--quiet", "--allow-empty", "--message", message);
  };
  await home.git(["init", "--quiet", cwd]);
  await commit("Start", { "notes.txt": lines("notes") });
  await git("switch", "--quiet", "--create", "totals", "--track", "main");
  await commit(SUBJECTS[0], { "cart.txt": lines("cart") });
  await commit(SUBJECTS[1], { "till.txt": lines("till") });
  await commit(SUBJECTS[2], { "till.txt": lines("till", { 9: "till nine" }) });
  await commit(SUBJECTS[3], { "receipt.txt": lines("receipt") });
  const stacks = (args, code = 0) => home.json(["stacks", ...args], { cwd, code });
  return {
    home,
    cwd,
    git,
    commit,
    stacks,
    states: async () => (await stacks(["status"])).entries.map(({ status }) => status),
    subjects: async () => (await git("log", "--reverse", "--format=%s", "main..")).split("\n"),
  };
}
