// A private desktop for one home: an X server or a Wayland compositor, a session bus, a real keyring and, if asked for, a panel.

import { join } from "node:path";
import { Panel } from "./panel.mjs";
import { findProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";
import { startSway, WaylandPanel } from "./wayland.mjs";

export const SCREEN = { width: 1440, height: 900 };

// It names no service folder, so nothing starts on demand and an absent keyring stays absent.
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>
`;

/** The first line that a server prints, which it does once it is ready. */
async function announcement(name, child) {
  await waitFor(() => child.stdout.includes("\n") || !child.isRunning, `${name} to start`);
  if (!child.isRunning) throw new Error(`${name} ended at once:\n${child.stderr}`);
  return child.stdout.trim();
}

async function startX11(home) {
  const screen = ["-screen", "0", `${SCREEN.width}x${SCREEN.height}x24`];
  const args = ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen];
  // Xvfb removes its socket only when it is asked to stop.
  const display = home.start(findProgram("Xvfb"), args, { stopWith: "SIGTERM" });
  return { DISPLAY: `:${await announcement("Xvfb", display)}`, GDK_BACKEND: "x11" };
}

export class Desktop {
  static async start(
    home,
    { keyring = "unlocked", tray = false, windowManager = tray, wayland = false } = {},
  ) {
    const config = home.write("../bus.conf", busConfig(join(home.env.XDG_RUNTIME_DIR, "session-bus")));
    const bus = home.start(findProgram("dbus-daemon"), [
      `--config-file=${config}`,
      "--nofork",
      "--print-address",
    ]);
    const desktop = new Desktop(home, {
      ...(await (wayland ? startSway(home, SCREEN) : startX11(home))),
      DBUS_SESSION_BUS_ADDRESS: await announcement("dbus-daemon", bus),
      GSETTINGS_BACKEND: "memory",
      NO_AT_BRIDGE: "1",
    });
    if (!["unlocked", "locked", "absent"].includes(keyring))
      throw new Error(`A keyring cannot be "${keyring}"`);
    if (keyring !== "absent") await desktop.startKeyring();
    if (keyring === "locked") await desktop.lockKeyring();
    if (windowManager) await desktop.panel.startWindowManager();
    if (tray) await Promise.all([desktop.panel.startTray(), desktop.panel.startNotifications()]);
    return desktop;
  }

  /** The home's variables gain the desktop's, so the command line shares the window's keyring. */
  constructor(home, variables) {
    this.home = home;
    this.panel = variables.WAYLAND_DISPLAY ? new WaylandPanel(this) : new Panel(this);
    Object.assign(home.env, variables);
  }

  async startKeyring() {
    const args = ["--foreground", "--unlock", "--components=secrets"];
    this.home.start(findProgram("gnome-keyring-daemon"), args, { input: "password" });
    await waitFor(async () => (await this.keyringState()) === "unlocked", "the keyring to unlock");
  }

  async lockKeyring() {
    await this.#secrets(
      "",
      "org.freedesktop.Secret.Service.Lock",
      "array:objpath:/org/freedesktop/secrets/collection/login",
    );
  }

  async keyringState() {
    const locked = await this.#property("Locked").catch(() => null);
    if (locked === null) return "absent";
    return locked.includes("true") ? "locked" : "unlocked";
  }

  /** How many secrets the keyring holds. */
  async secretCount() {
    return (await this.#property("Items")).match(/object path/g)?.length ?? 0;
  }

  #property(name) {
    const args = ["string:org.freedesktop.Secret.Collection", `string:${name}`];
    return this.#secrets("/collection/login", "org.freedesktop.DBus.Properties.Get", ...args);
  }

  #secrets(path, ...call) {
    return this.send("org.freedesktop.secrets", `/org/freedesktop/secrets${path}`, ...call);
  }

  /** Calls a method on this desktop's bus, and returns the answer as `dbus-send` prints it. */
  send(name, path, ...call) {
    return this.run("dbus-send", "--session", "--print-reply", `--dest=${name}`, path, ...call);
  }

  /** Runs a tool on this desktop to its end, and returns its output. */
  async run(tool, ...args) {
    const { code, stdout, stderr } = await this.home.start(findProgram(tool), args).done;
    if (code !== 0) throw new Error(`${tool} failed: ${stderr}`);
    return stdout;
  }
}
