// A pull request and a home in which a run starts every kind of child: hooks, setup, a check, an agent, an editor.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { emptyCartVerdict } from "../agent/verdicts.mjs";
import { lines, scene } from "../cli/scene.mjs";
import { scriptAgent } from "../rig/index.mjs";
import { childrenHolding, readChildren } from "./scan.mjs";

/** It has characters that a URL must escape, so that each spelling differs. */
export const TOKEN = "Zq7+scan/9f=Lw4?Kd81~xVb3";

const HOOKS = ["pre-commit", "commit-msg", "pre-push"];

/**
 * A file for a trace. It lies outside the home, since it records the header that git is allowed.
 * @param {import("node:test").TestContext} t
 */
export function traceFile(t) {
  const folder = mkdtempSync(join(tmpdir(), "redress-trace-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "trace");
}

/**
 * The home has no account yet.
 * @param {import("node:test").TestContext} t
 */
export async function busyScene(t) {
  const all = await scene(t, { server: { token: TOKEN }, home: { github: undefined } });
  const { home, pull, set } = all;
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through." });

  // Each prints its variables, so that a leak would also reach the logs.
  for (const hook of HOOKS) home.write(`hooks/${hook}`, "#!/bin/sh\nenv\n", { mode: 0o755 });
  await home.git(["config", "--global", "core.hooksPath", home.path("hooks")]);
  for (const key of ["setup", "check", "editor"]) {
    home.program(`my-${key}`, `env; touch "$HOME/${key}-ran"`);
    await (key === "editor" ? home.json(["config", "set", key, "my-editor"]) : set(key, `my-${key}`));
  }
  await set("trust_code", "true");

  const verdict = emptyCartVerdict(thread);
  const fix = [
    { write: { "cart.txt": lines("cart", { 2: "guarded" }) } },
    { json: { summary: "Guards it." } },
  ];
  const reply = "Fixed in {commit}: cart.txt now refuses an empty cart.";
  const agent = scriptAgent(home, [
    { match: "# Write the reply", steps: [{ json: { reply } }] },
    { match: '"verdicts"', steps: [{ json: { verdicts: [verdict] } }] },
    { steps: [{ run: "env" }, ...fix] },
  ]);
  await agent.switchOn("acme/app");
  return { ...all, thread };
}

/**
 * Every kind of child ran, and only git had the token.
 * @param {string[]} traces
 * @param {{ url: string }} repository
 */
export function assertChildrenAreClean(traces, repository) {
  const children = traces.flatMap(readChildren);
  const started = children.map(({ program, args }) => [program, ...args].join(" ")).join("\n");
  const kinds = ["git-remote-http", ...HOOKS, "my-setup", "my-check", "my-editor", "agent.mjs"];
  assert.deepEqual(
    kinds.filter((kind) => !started.includes(`/${kind}`)),
    [],
    "These never ran",
  );
  const { leaks, allowed } = childrenHolding(children, TOKEN, repository.url);
  assert.deepEqual(leaks, []);
  assert.ok(allowed > 0, "The scan did not see the header that git is given");
}
