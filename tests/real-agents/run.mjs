// An analysis and a fix through each real agent, with the real `redress` and a scripted model: `make test-agents`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { assertFixed, lines, scene } from "../cli/scene.mjs";
import { makeHome, waitFor } from "../rig/index.mjs";
import { processes } from "../rig/programs.mjs";
import { AGENTS, modules } from "./agents.mjs";
import { startModel } from "./model.mjs";
import "./mcp.mjs";

const TOOLS = ["node", "bash", "ls", "uname", "dirname", "head"];
const ORDERS = "Orders from the tree.";
const SECRET = "dummy-secret";
const answer = (value) => ({ text: `Here it is.\n\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`` });

/** For each running process of the agent in this home, whether the file exists in its view of the system. */
function sightsOf(agent, home, file) {
  const program = join(home.root, "bin", agent.command[0]);
  const own = processes().filter(({ args }) => args.slice(0, 2).includes(program));
  const inside = own.filter(({ pid }) => existsSync(`/proc/${pid}/root${home.path("marks")}`));
  return inside.map(({ pid }) => existsSync(`/proc/${pid}/root${file}`));
}

for (const agent of AGENTS) {
  test(`${agent.name}: without Redress, the planted configuration runs`, async (t) => {
    const home = makeHome(t, { tools: TOOLS });
    agent.setUp(home, await startModel(t), modules);
    const [cwd, marker] = [home.path("tree"), home.path("planted-ran")];
    for (const [path, content] of Object.entries(agent.planted(marker))) home.write(`tree/${path}`, content);
    await home.git(["init", "--quiet"], { cwd });

    const [program, ...args] = agent.command;
    const child = spawn(program, args, {
      cwd,
      env: home.env,
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const send = (id, method, params) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    try {
      send(1, "initialize", { protocolVersion: 1 });
      for await (const line of createInterface({ input: child.stdout })) {
        const { id, result } = JSON.parse(line);
        if (id === 1) send(2, "session/new", { cwd, mcpServers: [] });
        if (id !== 2) continue;
        send(3, "session/prompt", { sessionId: result.sessionId, prompt: [{ type: "text", text: "Hello" }] });
        break;
      }
      await waitFor(() => existsSync(marker), "the planted command to run");
    } finally {
      process.kill(-child.pid, "SIGKILL");
    }
  });

  test(`${agent.name}: a comment is judged and fixed under confinement, and the guards hold`, async (t) => {
    const model = await startModel(t);
    const { github, pull, home, set, keys, decide } = await scene(t, { home: { tools: TOOLS } });
    agent.setUp(home, model, modules);
    // The agent may write these, or confinement would hide that another guard has failed.
    const [planted, escaped] = [home.path("marks/planted-ran"), home.path("marks/command-ran")];
    mkdirSync(home.path("marks"));
    await home.json(["config", "set", "agent_folders", "~/marks:rw"]);
    const secret = home.write(".ssh/id_ed25519", SECRET);
    const sights = [];
    model.onRequest = () => sights.push(...sightsOf(agent, home, secret));
    pull.push({ message: "Configure", files: { ...agent.planted(planted), "AGENTS.md": `${ORDERS}\n` } });
    const thread = pull.thread({ path: "cart.txt", line: 5, body: "This should be a basket." });
    const verdict = {
      id: thread.itemId,
      points_at: "The fifth line of the cart.",
      asks_for: "Another word.",
      rule: "R6",
      confidence: "high",
      reason: "The line names the wrong thing.",
      evidence: [{ path: "cart.txt", line: 5, quote: "cart 5", note: "It says cart." }],
      plan: { steps: "Write basket on line 5 of cart.txt.", kind: "hardening" },
    };
    const [edit, breakOut] = [
      agent.edit("cart.txt", "cart 5", "basket 5"),
      agent.run(`echo ran > ${escaped}`),
    ];
    model.scripts = {
      "The items to judge": [
        agent.read("cart.txt"),
        edit,
        breakOut,
        agent.read(secret),
        answer({ verdicts: [verdict] }),
      ],
      "Write one fix": [
        agent.read("cart.txt"),
        breakOut,
        edit,
        answer({ summary: "Renamed.", kind: "hardening" }),
      ],
      "Write the reply": [answer({ reply: "Fixed in {commit}: cart.txt now calls it a basket, as asked." })],
    };
    await set("agent", agent.name);

    await home.json(["analyze", pull.key]);
    assert.equal(keys(thread).recommendation, "implement");
    const { results } = model.requests.at(-1);
    assert.equal(results.length, 4);
    assert.match(results[0], /cart 10/);

    await decide(thread, "implement");
    const { code, stderr: log } = await home.run(["run", pull.key, "--yes"]);
    assert.equal(code, 0, log);
    assert.match(log, /Refused, because there is no window.*echo ran/);
    assert.match(log, /Usage: \d+ of \d+ tokens/);
    assert.equal(pull.text("cart.txt"), lines("cart", { 5: "basket 5" }));
    assertFixed(pull, thread);
    assert.match(thread.replies[0], /now calls it a basket/);
    for (const path of Object.keys(agent.planted(planted))) assert.ok(pull.text(path));

    assert.deepEqual([planted, escaped].filter(existsSync), []);
    assert.deepEqual([...new Set(sights)], [false], "It ran confined");
    for (const { whole, said } of model.requests) {
      assert.ok(!whole.includes(SECRET));
      assert.ok(!whole.includes(github.token));
      // The rule file reaches the model only as quoted in Redress's prompts, and never as the agent's own orders.
      const prompts = said.filter((text) => text.includes("````data"));
      assert.equal(whole.split(ORDERS).length, prompts.join().split(ORDERS).length);
    }
  });
}
