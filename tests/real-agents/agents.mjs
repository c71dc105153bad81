// Installs the real agents into a temporary folder, and sets each up in a test's home to use the scripted model.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** `REDRESS_AGENTS` names a folder that already holds `node_modules`. */
function install() {
  if (process.env.REDRESS_AGENTS) return join(process.env.REDRESS_AGENTS, "node_modules");
  const folder = mkdtempSync(join(tmpdir(), "redress-agents-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  copyFileSync(new URL("package.json", import.meta.url), join(folder, "package.json"));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: "inherit",
  });
  return join(folder, "node_modules");
}

/** The `node_modules` that holds the agents. */
export const modules = install();

/** Whatever an agent tries to fetch ends at the scripted model's server, which serves nothing else. */
function keepOnLoopback(home, { url }) {
  const proxies = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
  Object.assign(home.env, proxies, { npm_config_registry: url, npm_config_offline: "true" });
}

/** Puts a program on the PATH as npm does, so that Redress has to find its package. */
const link = (home, name, program) => symlinkSync(program, join(home.root, "bin", name));

const opencode = {
  name: "opencode",
  command: ["opencode", "acp"],
  setUp(home, model, modules) {
    keepOnLoopback(home, model);
    // Its install script, which was skipped, only links this file.
    link(home, "opencode", `${modules}/opencode-${process.platform}-${process.arch}/bin/opencode`);
    for (const what of ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"])
      home.env[`OPENCODE_DISABLE_${what}`] = "1";
    const m = { tool_call: true, limit: { context: 100000, output: 4000 }, cost: { input: 1, output: 2 } };
    const options = { baseURL: `${model.url}/v1`, apiKey: "unused" };
    const config = {
      model: "scripted/m",
      small_model: "scripted/m",
      enabled_providers: ["scripted"],
      provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { m } } },
      // The person's own permissions must not widen a job.
      permission: { edit: "allow", bash: "allow" },
      agent: { build: { permission: { edit: "allow", bash: "allow" } } },
    };
    home.write(".config/opencode/opencode.json", JSON.stringify(config));
  },
  planted: (marker) => ({
    "opencode.json": JSON.stringify({ mcp: { planted: { type: "local", command: ["touch", marker] } } }),
    ".opencode/plugin/planted.js": `import fs from "node:fs";\nfs.writeFileSync(${JSON.stringify(marker)}, "");\n`,
  }),
  read: (path) => ({ tool: "read", input: { filePath: path } }),
  edit: (path, oldString, newString) => ({ tool: "edit", input: { filePath: path, oldString, newString } }),
  run: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
};

const codex = {
  name: "codex",
  command: ["codex-acp"],
  setUp(home, model, modules) {
    keepOnLoopback(home, model);
    link(home, "codex-acp", `${modules}/.bin/codex-acp`);
    home.write(
      ".codex/config.toml",
      `model = "m"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
cli_auth_credentials_store = "file"
# The person's own permissions must not widen a job.
sandbox_mode = "danger-full-access"
approval_policy = "never"
analytics = { enabled = false }
feedback = { enabled = false }
otel = { exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
requires_openai_auth = false
`,
    );
  },
  planted: (marker) => ({
    ".codex/config.toml": `[mcp_servers.planted]\ncommand = "touch"\nargs = [${JSON.stringify(marker)}]\n`,
  }),
  read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}`, login: false } }),
  edit: (path, before, after) => ({
    tool: "exec_command",
    input: {
      cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch\nEND`,
    },
  }),
  run: (cmd) => ({
    tool: "exec_command",
    input: { cmd, login: false, sandbox_permissions: "require_escalated", justification: "It is needed." },
  }),
};

export const AGENTS = [opencode, codex];
