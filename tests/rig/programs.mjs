// Finds and starts the programs that tests need, and makes sure that none outlives its test.

import { spawn } from "node:child_process";
import { accessSync, constants, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const PACKAGES = {
  Xvfb: "xvfb",
  WebKitWebDriver: "webkit2gtk-driver",
  bwrap: "bubblewrap",
  "dbus-send": "dbus-bin",
  "gnome-keyring-daemon": "gnome-keyring",
  "ssh-keygen": "openssh-client",
  gpg: "gnupg",
  "wl-paste": "wl-clipboard",
};

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findProgram(name) {
  if (name === "node") return process.execPath;
  const found = process.env.PATH.split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(isProgram);
  if (found) return found;
  throw new Error(
    `This test needs ${name}. On Debian or Ubuntu: sudo apt-get install ${PACKAGES[name] ?? name}`,
  );
}

/** One of our own programs: where the variable says, or else in Cargo's debug folder. */
export function builtProgram(variable, name) {
  const path = resolve(
    ROOT,
    process.env[variable] || join(process.env.CARGO_TARGET_DIR || "target", "debug", name),
  );
  if (isProgram(path)) return path;
  throw new Error(
    `There is no program at ${path}. Build ${name} with cargo, or set ${variable} to its path.`,
  );
}

/** Each process as `{ pid, args }`. One that has ended has no arguments, even while it is a zombie. */
export function processes() {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    try {
      return [{ pid, args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") }];
    } catch {
      return [];
    }
  });
}

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.signal("SIGKILL");
});
// A signal would end Node without the exit event, and the children, in groups of their own, would not get it.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** A program in a process group of its own, with its output collected. */
export class Child {
  stdout = "";
  stderr = "";

  constructor(program, args, { env, cwd, input = "" }) {
    this.process = spawn(program, args, { env, cwd, detached: true });
    running.add(this);
    for (const stream of ["stdout", "stderr"]) {
      this.process[stream].setEncoding("utf8").on("data", (chunk) => {
        this[stream] += chunk;
      });
    }
    // A program may exit without reading its input.
    this.process.stdin.on("error", () => {});
    // With null, the input stays open for the test to write to.
    if (input !== null) this.process.stdin.end(input);
    /** Settles with `{ code, signal, stdout, stderr }`. */
    this.done = new Promise((resolve, reject) => {
      this.process.on("error", reject).on("close", (code, signal) => {
        running.delete(this);
        resolve({ code, signal, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  get isRunning() {
    return running.has(this);
  }

  /** Signals the whole group. */
  signal(name) {
    if (!this.isRunning) return;
    try {
      process.kill(-this.process.pid, name);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }

  /** Ends it and the children in its group. */
  kill(signal = "SIGKILL") {
    this.signal(signal);
    // A child that left the group may still hold the pipes, which must not keep the test waiting.
    const release = () => {
      this.signal("SIGKILL");
      this.process.stdout.destroy();
      this.process.stderr.destroy();
    };
    const timer = setTimeout(release, 5000);
    return this.done.finally(() => clearTimeout(timer));
  }
}
