// What a confined agent can and cannot reach, and what happens where there is no confinement.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, renameSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { forbidConfinement } from "../agent/index.mjs";
import { emptyCartVerdict } from "../agent/verdicts.mjs";
import { scriptAgent, waitFor } from "../rig/index.mjs";
import { atTerminal, scene, test, topic } from "./scene.mjs";

const SECRET = "dummy-secret";

/** The agent gets no folder but that of its script. */
async function confined(t) {
  const all = await scene(t, { home: { tools: ["node", "mv", "setsid"] } });
  const { home, pull } = all;
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "An empty cart slips through." });
  const agent = scriptAgent(home);
  const allow = (...folders) =>
    home.json(["config", "set", "agent_folders", [`${agent.folder}:rw`, ...folders].join("\n")]);
  await allow();
  await agent.switchOn("acme/app");
  const analyze = (...steps) => {
    agent.script([{ steps: [...steps, { json: { verdicts: [emptyCartVerdict(thread)] } }] }]);
    return home.run(["analyze", pull.key, "--reanalyze"]);
  };
  return {
    ...all,
    agent,
    thread,
    allow,
    analyze,
    /** Has the agent try each shell line, and gives those that worked. */
    async working(lines) {
      const { code, stdout, stderr } = await analyze(...lines.map((run) => ({ run })));
      assert.equal(code, 0, stdout + stderr);
      const tried = agent.entries("command").slice(-lines.length);
      return tried.filter(({ status }) => status === 0).map(({ command }) => command);
    },
    async diagnosis() {
      const { checks } = JSON.parse((await home.run(["doctor", "--json"])).stdout);
      return checks.find(({ name }) => name === "Confinement");
    },
  };
}

async function listen(t, address) {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(address), "listening");
  t.after(() => server.close());
  return server.address();
}

const connect = (...to) => `node -e 'require("net").connect(...${JSON.stringify(to)}).end()'`;

topic("a confined agent", () => {
  test("sees its checkout, its programs and the network, and no secret", async (t) => {
    const { home, agent, working, diagnosis } = await confined(t);
    const files = [".ssh/id_ed25519", ".git-credentials", ".local/share/keyrings/login", ".aws/credentials"];
    files.push(".cargo/credentials.toml", ".codex/auth.json", "../tmp/a", "../run/a", ".sdlc/a");
    const secrets = files.map((path) => home.write(path, SECRET));
    secrets.push(home.path(".local/share/redress/redress.db"), home.path(".config/redress/config.toml"));
    home.write(".cargo/bin/tool", "#!/bin/sh\n", { mode: 0o755 });
    const [bus, abstract] = [join(home.env.XDG_RUNTIME_DIR, "bus"), `\0${home.root}`];
    await Promise.all([listen(t, bus), listen(t, abstract)]);
    const { port } = await listen(t, { host: "127.0.0.1", port: 0 });
    const wide = [home.path(".cargo/bin"), home.directory, home.path(".local/share"), "/", "."];
    Object.assign(home.env, {
      PATH: [home.env.PATH, ...wide].join(":"),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${bus}`,
      DISPLAY: ":4242",
    });

    const allowed = ["cat cart.txt", "git log -p", "tool", 'touch "$HOME/new" "$TMPDIR/new"'];
    allowed.push(connect(port, "127.0.0.1"));
    const refused = secrets.map((path) => `cat '${path}'`);
    refused.push(connect(bus), "grep -s 'reanalyz[e]' /proc/*/cmdline");
    refused.push("test -w /usr", "test -w /etc", `touch '${home.path(".cargo/bin/planted")}'`);
    refused.push(`ls '${home.path(".local/share/redress/clones")}'`, "env | grep -e ^DISPLAY -e ^DBUS");
    // Diagnostics says whether this kernel can close abstract sockets.
    const { status, detail } = await diagnosis();
    assert.match(detail, status === "ok" ? /^Agents are confined, by/ : /confined, but .* abstract sockets/);
    (status === "ok" ? refused : allowed).push(connect(abstract));

    assert.deepEqual(await working([...allowed, ...refused]), allowed);
    assert.ok(!JSON.stringify(agent.entries("command")).includes(SECRET));
    assert.ok(!existsSync(home.path("new")));
  });

  test("is told of the setting when it misses a path, and the setting adds folders", async (t) => {
    const { home, allow, analyze, working } = await confined(t);
    const [notes, cache] = [home.write("notes/a", "a"), home.write("cache/a", "a")];
    const { code, stdout, stderr } = await analyze(
      { tool: { title: "Build", status: "failed", output: `error:\n${cache}: No such file or directory` } },
      { crash: `Could not open '${notes}'` },
    );
    assert.equal(code, 1);
    for (const path of ["cache/a", "notes/a"])
      assert.match(stdout + stderr, new RegExp(`cannot see \\S+${path}\\. .*Agent folders`, "s"));
    assert.match(
      (await home.json(["config", "set", "agent_folders", "notes"], { code: 2 })).error,
      /full paths/,
    );

    await allow("~/notes", "~/cache:rw", "~/.config", "~/.local/share/redress", "~/missing");
    const allowed = [`cat '${notes}'`, `echo b > '${cache}'`];
    const own = [".config/redress/config.toml", ".local/share/redress/redress.db"];
    const refused = [`echo b > '${notes}'`, ...own.map((path) => `cat '${home.path(path)}'`)];
    assert.deepEqual(await working([...allowed, ...refused]), allowed);
    assert.equal(home.read("cache/a"), "b\n");
  });

  test("installed by npm, it reads its settings and renews its login, and can plant nothing", async (t) => {
    const { home, agent, set, allow, working } = await confined(t);
    await allow(agent.source);
    const program = home.write(
      "npm/lib/node_modules/acp/cli.js",
      `#!/usr/bin/env node\nrequire("part")(${JSON.stringify(agent.command)});`,
      { mode: 0o755 },
    );
    home.write(
      "npm/lib/node_modules/part/index.js",
      'module.exports = (line) => require("child_process").execSync(line, { stdio: "inherit" });',
    );
    symlinkSync(program, join(home.root, "bin", "codex-acp"));
    await set("agent", "codex");
    home.env.CODEX_HOME = home.path("codex");
    home.write("codex/auth.json", '{"token":1}');
    home.write("codex/sessions/other-project", SECRET);
    symlinkSync(home.write("dotfiles/codex.toml", "mine"), home.path("codex/config.toml"));

    const allowed = ["grep mine config.toml", "grep 1 auth.json", "echo planted > hooks.json"];
    allowed.push(`echo '{"token":2}' > new && mv new auth.json`);
    const refused = ["echo planted >> config.toml", "cat sessions/other-project"];
    const inside = (lines) => lines.map((line) => `cd "$CODEX_HOME" && ${line}`);
    assert.deepEqual(await working(inside([...allowed, ...refused])), inside(allowed));
    assert.deepEqual(
      ["auth.json", "config.toml", "hooks.json"].map((name) => home.read(`codex/${name}`)),
      ['{"token":2}\n', "mine", null],
    );
  });

  test("its settings hold no GitHub token and no other project, and its variables no unused cloud's key", async (t) => {
    const { home, agent, set, allow, working } = await confined(t);
    await allow(agent.source);
    const token = `ghp_${"a1B2".repeat(9)}`;
    const servers = { github: { env: { GITHUB_TOKEN: SECRET }, args: [token, home.env.REDRESS_TOKEN] } };
    const settings = JSON.stringify({ model: "openai/kept", servers });
    const login = (access) => ({ claudeAiOauth: access, mcpOAuth: SECRET });
    const files = {
      ".claude.json": JSON.stringify({ theme: "kept", mcpServers: SECRET, projects: SECRET, other: token }),
      ".claude/.credentials.json": JSON.stringify(login("kept")),
      ".claude/plugins/github/.mcp.json": settings,
      ".codex/config.toml": `model = "kept"\nenv = { GH_TOKEN = "${SECRET}", KEY = "${token}" }\n`,
      ".gemini/settings.json": settings,
      ".config/opencode/opencode.json": settings,
    };
    for (const [path, text] of Object.entries(files)) home.write(path, text);
    home.write(".gemini/.env", `GEMINI_API_KEY=kept\nGITHUB_TOKEN=${SECRET}\n`);
    home.env.AWS_SECRET_ACCESS_KEY = SECRET;

    const renew = `echo '{"claudeAiOauth":"renewed","mcpOAuth":"planted"}' > ~/.claude/.credentials.json`;
    for (const [program, folder, ...more] of [
      ["claude-agent-acp", ".claude", renew],
      ["codex-acp", ".codex"],
      ["gemini", ".gemini", "env | grep GEMINI_API_KEY=kept", "! test -e ~/.gemini/.env"],
      ["opencode", ".config"],
    ]) {
      agent.installAs(program);
      await set("agent", program);
      const own = Object.keys(files).filter((path) => path.startsWith(folder));
      const lines = [...own.map((path) => `grep kept ~/${path}`), "env", ...more];
      assert.deepEqual(await working(lines), lines);
    }
    const printed = JSON.stringify(agent.entries("command"));
    for (const secret of [SECRET, token, home.env.REDRESS_TOKEN])
      assert.ok(!printed.includes(secret), secret);
    assert.deepEqual(JSON.parse(home.read(".claude/.credentials.json")), login("renewed"));
    assert.equal(home.read(".codex/config.toml"), files[".codex/config.toml"]);
  });

  test("a script brings no more of its project than it needs, and a linked clone stays hidden", async (t) => {
    const { home, pull, agent, set, allow, working } = await confined(t);
    await allow(agent.source);
    const start = `require("child_process").execSync(${JSON.stringify(agent.command)}, { stdio: "inherit" });`;
    home.write("work/package.json", "{}");
    home.write("work/node_modules/part/index.js", start);
    home.write("work/scripts/beside.js", 'require("part");');
    await set("agent", `node ${home.write("work/scripts/agent.js", 'require("./beside.js");')}`);
    const secrets = ["work/api/.env", "work/config/master.key"].map((path) => home.write(path, SECRET));

    // A folder on PATH shows as /opt does, and a test may write in it.
    const clone = home.path("tools/clone");
    home.write("tools/tool", "");
    renameSync(await home.clone(pull.headRepository, { branch: pull.branch }), clone);
    secrets.push(home.write("tools/clone/untracked.key", SECRET));
    home.env.PATH += `:${home.path("tools")}`;
    const lines = secrets.map((path) => `cat '${path}'`);
    assert.deepEqual(await working(lines), lines.slice(2));
    await set("clone", clone);
    assert.deepEqual(await working(lines), []);
  });

  test("unconfined, neither `triage` nor `run` starts it on what nobody asked it about", async (t) => {
    const { home, pull, agent, thread, sync } = await confined(t);
    forbidConfinement(home);
    await sync();
    agent.script([{ steps: [{ write: { "cart.txt": "guarded\n" } }] }]);
    assert.match((await atTerminal(home, ["triage", pull.key], "q\n")).stdout, /An empty cart slips/);
    home.writeAnalysis(pull, thread.itemId, { decision: "implement" }, "Do it.");
    const { stdout } = await home.run(["run", pull.key, "--dry-run"]);
    assert.match(stdout, new RegExp(`not confined here.*redress fix ${thread.itemId} --retry`, "s"));
    assert.deepEqual(agent.runs, []);

    await home.json(["fix", pull.key, thread.itemId, "--retry"]);
    await home.json(["run", pull.key, "--yes"]);
    assert.equal(pull.text("cart.txt"), "guarded\n");
  });

  test("cancelling ends a process that has left its session", async (t) => {
    const { home, pull, agent } = await confined(t);
    const ready = join(agent.folder, "ready");
    const daemon = `setsid -f sh -c 'touch "$1"; sleep 600; :' '${agent.path}' '${ready}' >/dev/null 2>&1`;
    agent.script([{ steps: [{ run: daemon }, { hang: "deaf" }] }]);
    const redress = home.spawn(["analyze", pull.key]);
    await waitFor(() => existsSync(ready), "the daemon to start");
    assert.ok(agent.isRunning);
    await redress.kill("SIGINT");
    await agent.ended();
  });

  test("it is never started unconfined in silence", async (t) => {
    const { home, agent, analyze, diagnosis } = await confined(t);
    home.program("bwrap", "echo 'bwrap: out of luck' >&2; exit 1");
    const broken = await analyze();
    assert.match(broken.stdout + broken.stderr, /Bubblewrap.*failed.*out of luck/);
    assert.deepEqual([broken.code, agent.runs, (await diagnosis()).status], [1, [], "failed"]);

    forbidConfinement(home);
    const { status, detail, remedy } = await diagnosis();
    assert.match(`${status} ${detail} ${remedy}`, /^warning Agents are not confined.*apparmor\.d\/bwrap/);
    const asked = await analyze();
    assert.equal(asked.code, 0);
    assert.match(asked.stderr, /The agent is not confined, and can read your files/);
  });
});
