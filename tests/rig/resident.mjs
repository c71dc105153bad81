// The app as people keep it running: it outlives its windows, and a driver attaches to each in turn.

import { readdirSync, readFileSync } from "node:fs";
import { Desktop } from "./desktop.mjs";
import { AUTOMATION, Driver, freePort } from "./driver.mjs";
import { builtProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";
import { Window } from "./window.mjs";

class Resident {
  constructor(desktop, binary) {
    this.desktop = desktop;
    this.panel = desktop.panel;
    this.binary = binary;
  }

  async start({ args = [], env } = {}) {
    this.target = `127.0.0.1:${await freePort()}`;
    this.child = this.launchAgain(args, { ...AUTOMATION, WEBKIT_INSPECTOR_SERVER: this.target, ...env });
  }

  /** Starts the program once more, as a click on its desktop entry does. */
  launchAgain(args = [], env = {}) {
    return this.desktop.home.start(this.binary, args, { env });
  }

  /** Waits for the window, and returns it to be driven. After a close, wait for `freed` before it opens again. */
  async window() {
    await this.panel.shownWindow();
    const window = new Window(this.desktop, { binary: this.binary, target: this.target });
    window.driver = await Driver.start(this.desktop.home, window.launch);
    return window;
  }

  /** Waits until the app has noted what its first sync brought, and any `items` besides. Only what arrives later is announced. */
  tookStock(items = []) {
    return waitFor(() => {
      const { hosts, pulls } = JSON.parse(this.desktop.home.read(".local/share/redress/announced.json"));
      const noted = Object.values(pulls).flat();
      return hosts.length > 0 && items.every(({ itemId }) => noted.includes(itemId));
    }, "the sync to be noted");
  }

  /** The app's children as `{ pid, name }`, those that nobody has waited for included. */
  children() {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        const [, name, parent] = /\((.*)\) . (\d+)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
        return Number(parent) === this.child.process.pid ? [{ pid: Number(pid), name }] : [];
      } catch {
        // It is no process, or has just ended.
        return [];
      }
    });
  }

  /** Waits until none of WebKit's processes is left, and the icon is there. */
  async freed() {
    await waitFor(() => !this.children().some(({ name }) => name.startsWith("WebKit")), "WebKit to end");
    await waitFor(() => this.panel.icon(), "the tray icon");
  }

  /** Waits until the app has ended, and returns its exit code. */
  async ended() {
    await waitFor(() => !this.child.isRunning, "the app to end");
    return (await this.child.done).code;
  }

  async quit() {
    await this.panel.choose("Quit");
    return this.ended();
  }
}

/** Starts the app on a private desktop with a window manager and, unless `tray` is false, a tray. */
export async function startResident(
  home,
  { binary, args, env, keyring = "absent", tray = true, wayland } = {},
) {
  const desktop = await Desktop.start(home, { keyring, tray, wayland, windowManager: true });
  const app = new Resident(desktop, binary ?? builtProgram("REDRESS_DESKTOP", "redress-desktop"));
  await app.start({ args, env });
  return app;
}
