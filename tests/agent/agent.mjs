#!/usr/bin/env node
// A coding agent that follows a script: `agent.mjs SCRIPT.json`. It speaks ACP v1, and records what it is given.
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { readRecord, recordPath } from "./record.mjs";

const scriptPath = process.argv[2];
const script = () => JSON.parse(fs.readFileSync(scriptPath, "utf8"));
// Every confined run has the same process id, so that cannot tell them apart.
const runId = randomUUID();
const record = (entry) =>
  fs.appendFileSync(recordPath(scriptPath), `${JSON.stringify({ runId, ...entry })}\n`);

const sessionId = "scripted";
const awaited = new Map();
let lastId = 0;
let onCancel = () => {};

const print = async (text) => process.stdout.write(text) || (await once(process.stdout, "drain"));
const send = (message) => print(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (sessionUpdate, fields) =>
  send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } });
const chunk = (kind, text) => update(kind, { content: { type: "text", text } });

function request(method, params) {
  const id = `agent-${++lastId}`;
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((resolve) => awaited.set(id, resolve));
}

const floods = {
  message: () => chunk("agent_message_chunk", `${"flood ".repeat(1000)}\n`),
  thought: () => chunk("agent_thought_chunk", "flood\n".repeat(1000)),
  line: () => print("x".repeat(65536)),
  stderr: () => new Promise((resolve) => process.stderr.write("flood\n".repeat(1000), resolve)),
};

// A step that returns something ends the turn with it.
const steps = {
  async say(text) {
    // Real agents cut their messages anywhere.
    for (const piece of text.match(/.{1,40}/gsu) ?? []) await chunk("agent_message_chunk", piece);
  },
  json: (value) => steps.say(`\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\`\n`),
  async sayAgain(text) {
    await update("agent_message_chunk", { content: { type: "text", text }, _meta: { reset: true } });
  },
  async think(text) {
    await chunk("agent_thought_chunk", text);
  },
  async tool({ title, kind = "read", status = "completed", output }) {
    const toolCallId = `tool-${++lastId}`;
    await update("tool_call", { toolCallId, title, kind, status: "pending" });
    await update("tool_call_update", { toolCallId, status, rawOutput: output });
  },
  async usage({ used = 0, size = 200000, cost }) {
    await update("usage_update", { used, size, cost: cost && { amount: cost, currency: "USD" } });
  },
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(name), { recursive: true });
      if (content === null) fs.rmSync(name, { force: true });
      else fs.writeFileSync(name, content);
    }
  },
  read(name) {
    record({ type: "read", path: name, text: fs.existsSync(name) ? fs.readFileSync(name, "utf8") : null });
  },
  run(command) {
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { encoding: "utf8" });
    record({ type: "command", command, status, stdout, stderr });
  },
  background() {
    spawn(process.execPath, ["-e", "setTimeout(() => {}, 600000)", scriptPath], { stdio: "inherit" });
    record({ type: "child" });
  },
  async ask({ kind = "execute", command, paths = [], title = command ?? kind, allowed = [], refused = [] }) {
    const toolCallId = `tool-${++lastId}`;
    const locations = paths.map((name) => ({ path: path.resolve(name) }));
    await update("tool_call", { toolCallId, title, kind, locations, rawInput: command && { command } });
    const kinds = ["allow_always", "allow_once", "reject_once"];
    const options = kinds.map((kind, index) => ({ optionId: `option-${index}`, name: kind, kind }));
    // As with Codex, the request holds only the id of the call that it is about.
    const { result } = await request("session/request_permission", { toolCall: { toolCallId }, options });
    const answer = options.find(({ optionId }) => optionId === result?.outcome.optionId)?.kind ?? "cancelled";
    record({ type: "permission", title, answer });
    return play(answer.startsWith("allow") ? allowed : refused);
  },
  async request({ method, params }) {
    record({ type: "response", method, ...(await request(method, params)) });
  },
  sleep: (milliseconds) => sleep(milliseconds),
  async waitFor(file) {
    while (!fs.existsSync(file)) await sleep(20);
  },
  stop: (stopReason) => ({ result: { stopReason } }),
  error: (error) => ({ error }),
  authError: () => ({ error: { code: -32000, message: "Authentication required" } }),
  crash(lastWords) {
    fs.writeSync(2, `${lastWords}\n`);
    process.exit(3);
  },
  hang(how) {
    if (how === "deaf") process.on("SIGTERM", () => {});
    return new Promise((resolve) => {
      setInterval(() => {}, 1000);
      if (how !== "deaf") onCancel = () => resolve(steps.stop("cancelled"));
    });
  },
  async garbage(text) {
    await print(`${text}\n`);
  },
  async flood(kind) {
    for (;;) await floods[kind]();
  },
};

async function play(list = []) {
  for (const step of list) {
    for (const [name, argument] of Object.entries(step)) {
      const end = await steps[name](argument);
      if (end) return end;
    }
  }
}

function ruleFor(text) {
  const { rules, version } = script();
  const earlier = readRecord(scriptPath).filter((entry) => entry.version === version);
  const index = rules.findIndex(
    ({ match, times = Number.POSITIVE_INFINITY }, index) =>
      (!match || new RegExp(match.source, match.flags).test(text)) &&
      earlier.filter((entry) => entry.rule === index).length < times,
  );
  record({ type: "prompt", text, rule: index, version });
  return rules[index];
}

const methods = {
  async initialize(params) {
    record({ type: "start", env: process.env, args: process.argv.slice(3), ...params });
    const agentInfo = { name: "Scripted agent", version: "1.0.0" };
    const authMethods = [{ id: "login", name: "Log in", description: "Run `scripted login` in a terminal" }];
    const { initialize, protocolVersion = 1 } = script();
    return (await play(initialize)) ?? { result: { protocolVersion, agentInfo, authMethods } };
  },
  async "session/new"(params) {
    const files = fs.readdirSync(".", { recursive: true, withFileTypes: true });
    const names = files
      .filter((file) => !file.isDirectory())
      .map((file) => path.join(file.parentPath, file.name))
      .filter((name) => !name.startsWith(".git/"));
    record({ type: "session", cwd: process.cwd(), files: names.sort(), params });
    const { session, modes } = script();
    return (await play(session)) ?? { result: { sessionId, modes } };
  },
  "session/set_mode"({ modeId }) {
    record({ type: "mode", mode: modeId });
    return { result: {} };
  },
  async "session/prompt"({ prompt }) {
    const rule = ruleFor(prompt.map((block) => block.text).join("\n"));
    if (!rule) return { error: { code: -32603, message: "No rule of the script matches this prompt" } };
    return (await play(rule.steps)) ?? steps.stop("end_turn");
  },
};

const input = createInterface({ input: process.stdin });
input.on("line", async (line) => {
  const { id, method, params, ...response } = JSON.parse(line);
  if (!method) return awaited.get(id)?.(response);
  if (method === "session/cancel") {
    record({ type: "cancel" });
    return onCancel();
  }
  const unknown = { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) send({ id, ...((await methods[method]?.(params)) ?? unknown) });
});
