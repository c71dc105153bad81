// Gives a test's home a scripted agent, and reads what that agent recorded.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { readRecord } from "./record.mjs";

const program = fileURLToPath(new URL("agent.mjs", import.meta.url));
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
let count = 0;

function pattern(match) {
  if (typeof match === "string") return { source: match.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") };
  return match && { source: match.source, flags: match.flags };
}

export function scriptAgent(home, rules = [], options = {}) {
  const path = home.path(`agent-${++count}.json`);
  const entries = (type) => readRecord(path).filter((entry) => entry.type === type);
  const agent = {
    command: [process.execPath, program, path].map(quoted).join(" "),
    entries,
    script(rules, options = {}) {
      const written = rules.map((rule) => ({ ...rule, match: pattern(rule.match) }));
      fs.writeFileSync(`${path}.new`, JSON.stringify({ ...options, rules: written, version: ++count }));
      fs.renameSync(`${path}.new`, path);
    },
    switchOn: (repository) => home.json(["config", "set", "--repo", repository, "agent", agent.command]),
    installAs: (name) => home.program(name, `exec ${agent.command} "$@"`),
    get prompts() {
      return entries("prompt").map((entry) => entry.text);
    },
    get runs() {
      const sessions = entries("session");
      return entries("start").map((start) => ({
        ...start,
        ...sessions.find(({ pid }) => pid === start.pid),
      }));
    },
  };
  agent.script(rules, options);
  return agent;
}
