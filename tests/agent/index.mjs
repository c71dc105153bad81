// Gives a test's home a scripted agent, and reads what that agent recorded.
import fs from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { processes } from "../rig/programs.mjs";
import { waitFor } from "../rig/wait.mjs";
import { readRecord } from "./record.mjs";

const program = fileURLToPath(new URL("agent.mjs", import.meta.url));
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
let count = 0;

function pattern(match) {
  if (typeof match === "string") return { source: match.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") };
  return match && { source: match.source, flags: match.flags };
}

/** The agent is confined, so the setting gives it the home, where tests wait for it and read its record. */
function allowFolders(home) {
  const file = ".config/redress/config.toml";
  const settings = home.read(file) ?? "";
  const folders = JSON.stringify([`${home.directory}:rw`, dirname(program)]);
  if (!settings.includes("agent_folders")) home.write(file, `agent_folders = ${folders}\n${settings}`);
}

/** Makes bubblewrap fail as it does on Ubuntu 24.04. */
export function forbidConfinement(home) {
  home.program("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
}

export function scriptAgent(home, rules = [], options = {}) {
  const path = home.write(`agents/${++count}.json`, "");
  allowFolders(home);
  const entries = (type) => readRecord(path).filter((entry) => entry.type === type);
  const agent = {
    command: [process.execPath, program, path].map(quoted).join(" "),
    path,
    folder: dirname(path),
    source: dirname(program),
    entries,
    // Each of its processes has the script among its arguments.
    get isRunning() {
      return processes().some(({ args }) => args.includes(path));
    },
    ended: () => waitFor(() => !agent.isRunning, "the agent's processes to end"),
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
        ...sessions.find(({ runId }) => runId === start.runId),
      }));
    },
  };
  agent.script(rules, options);
  return agent;
}
