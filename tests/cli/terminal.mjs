// A conversation with `redress` on a pseudo-terminal, where each answer is typed after its question.

import { waitFor } from "../rig/index.mjs";
import { builtProgram, findProgram } from "../rig/programs.mjs";

export const CTRL_C = "\u0003";
export const CTRL_D = "\u0004";

/** Each turn is a pattern to wait for, and the keys to press then, or a function that returns them. */
export async function converse(home, args, turns, { cwd } = {}) {
  const words = [builtProgram("REDRESS_CLI", "redress"), ...args].map((word) => `'${word}'`);
  const env = { TERM: "xterm", NO_COLOR: "1", SHELL: findProgram("sh") };
  const line = ["-qec", `exec ${words.join(" ")}`, "/dev/null"];
  const child = home.start(findProgram("script"), line, { env, cwd, input: null });
  let seen = 0;
  for (const [pattern, keys] of turns) {
    const isAsked = () => pattern.test(child.stdout.slice(seen)) && /(›|\):) $/.test(child.stdout);
    await waitFor(() => isAsked() || !child.isRunning, String(pattern)).catch(() => {});
    if (!isAsked()) throw new Error(`${pattern} was not asked in:\n${child.stdout}`);
    seen = child.stdout.length;
    child.process.stdin.write(typeof keys === "function" ? await keys() : keys);
  }
  await waitFor(() => !child.isRunning, "the command to end").catch((cause) => {
    throw new Error(`It still waits after:\n${child.stdout}`, { cause });
  });
  return child.done;
}
