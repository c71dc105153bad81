// A Wayland desktop with no X server: sway, its bar as the StatusNotifier host, and dunst.

import { chmodSync, chownSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Panel } from "./panel.mjs";
import { findProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";

const NOBODY = 65534;
const WATCHER = "org.kde.StatusNotifierWatcher";

// Windows float, as on most desktops. The bar starts only when a test asks for it.
const config = ({ width, height }) => `xwayland disable
swaybg_command -
output * resolution ${width}x${height}
for_window [app_id=".*"] floating enable
bar {
  id panel
  position top
  swaybar_command true
}
`;

/** Starts the compositor, and returns the variables that lead to it. */
export async function startSway(home, screen) {
  const folder = join(home.root, "sway");
  mkdirSync(folder);
  writeFileSync(join(folder, "config"), config(screen));
  const command = [findProgram("sway"), "--config", "config"];
  // Sway must not run as root, so root starts it as nobody.
  if (process.getuid() === 0) {
    chmodSync(home.root, 0o711);
    for (const path of [folder, join(folder, "config")]) chownSync(path, NOBODY, NOBODY);
    command.unshift(findProgram("setpriv"), `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups");
  }
  const env = { HOME: folder, XDG_RUNTIME_DIR: folder, WLR_BACKENDS: "headless", WLR_RENDERER: "pixman" };
  const sway = home.start(command[0], command.slice(1), { env, cwd: folder });
  const socket = (pattern) => {
    const name = readdirSync(folder).find((name) => pattern.test(name));
    if (!name) throw new Error(sway.stderr);
    return join(folder, name);
  };
  const variables = () => ({ WAYLAND_DISPLAY: socket(/^wayland-\d+$/), SWAYSOCK: socket(/^sway-ipc/) });
  return waitFor(variables, "sway to start");
}

/** The menu, the icon and the list of notifications go over D-Bus, and so are those of `Panel`. */
export class WaylandPanel extends Panel {
  /** Sway is its own window manager. It gives the focus and the clipboard only to a seat with a keyboard. */
  async startWindowManager() {
    this.home.start(findProgram("wtype"), ["-s", "3600000"]);
    await waitFor(async () => (await this.#get("inputs")).length > 0, "a keyboard");
  }

  async startTray() {
    this.tray = this.home.start(findProgram("swaybar"), ["--bar_id", "panel"]);
    await waitFor(async () => /true/.test(await this.#watcher("IsStatusNotifierHostRegistered")), "swaybar");
  }

  /** Waits until the app has registered its icon with the bar. */
  async hostsIcon() {
    const items = () => this.#watcher("RegisteredStatusNotifierItems");
    await waitFor(async () => /redress/.test(await items()), "the icon to be registered");
  }

  /** The seat has no pointer, so dunst is asked to do what a click does. */
  async clickNotification() {
    const dunst = (...call) =>
      this.desktop.send("org.freedesktop.Notifications", "/org/freedesktop/Notifications", ...call);
    const count = [
      "org.freedesktop.DBus.Properties.Get",
      "string:org.dunstproject.cmd0",
      "string:displayedLength",
    ];
    await waitFor(async () => /uint32 [1-9]/.test(await dunst(...count)), "a notification to show");
    await dunst("org.dunstproject.cmd0.NotificationAction", "uint32:0");
    await dunst("org.dunstproject.cmd0.NotificationCloseLast");
  }

  /** The app's window as `{ id, appId, isFocused, width, height }`, or undefined. */
  async window(title = "Redress") {
    const all = (node) => [node, ...[...node.nodes, ...node.floating_nodes].flatMap(all)];
    const found = all(await this.#get("tree")).find(({ name }) => name === title);
    if (!found) return undefined;
    const { width, height } = found.rect;
    return { id: found.id, appId: found.app_id, isFocused: found.focused, width, height };
  }

  /** Gives the window one of sway's commands. */
  async command(text) {
    await this.desktop.run("swaymsg", `[con_id=${(await this.shownWindow()).id}] ${text}`);
  }

  async closeWindow() {
    await this.command("kill");
    await waitFor(async () => !(await this.window()), "the window to close");
  }

  /** It needs the package grim, which no test does. */
  screenshot(path) {
    return this.desktop.run("grim", path);
  }

  async #get(what) {
    return JSON.parse(await this.desktop.run("swaymsg", "--type", `get_${what}`));
  }

  #watcher(property) {
    const get = ["org.freedesktop.DBus.Properties.Get", `string:${WATCHER}`, `string:${property}`];
    return this.desktop.send(WATCHER, "/StatusNotifierWatcher", ...get);
  }
}
