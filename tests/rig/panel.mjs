// What a desktop has around its windows: a window manager, a tray and a notification server, used with a real pointer.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { findProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";

const ICONS = fileURLToPath(new URL("../../icons/tray", import.meta.url));
const ITEM = "/org/ayatana/NotificationItem/tray_icon_tray_app_redress";
const NOTIFICATIONS = "org.freedesktop.Notifications";
const OWN = ["search", "--onlyvisible", "--name", "^redress-desktop$"];
const HEIGHT = 24;

const DUNST = `[global]
  origin = bottom-right
  width = 480
  markup = full
  show_indicators = no
  mouse_left_click = do_action, close_current
[urgency_normal]
  timeout = 0
`;

export class Panel {
  constructor(desktop) {
    this.desktop = desktop;
    this.home = desktop.home;
  }

  async startWindowManager() {
    this.home.start(findProgram("openbox"), ["--sm-disable"]);
    // It names itself before it listens, so it is ready only once it has obeyed.
    await waitFor(async () => {
      await this.desktop.run("wmctrl", "-n", "1");
      return (await this.desktop.run("xdotool", "get_num_desktops")).trim() === "1";
    }, "openbox to start");
  }

  async startTray({ tint = "0x202020" } = {}) {
    const place = ["--edge", "top", "--align", "right", "--widthtype", "pixel", "--width", "120"];
    const look = ["--height", String(HEIGHT), "--transparent", "true", "--alpha", "0", "--tint", tint];
    this.tray = this.home.start(findProgram("trayer"), [...place, ...look]);
    await waitFor(() => this.#search("--class", "trayer"), "trayer to start");
  }

  async startNotifications() {
    const rule = `type=method_call,interface=${NOTIFICATIONS},member=Notify`;
    this.monitor = this.home.start(findProgram("dbus-monitor"), ["--session", rule]);
    this.home.start(findProgram("dunst"), ["-config", this.home.write("../dunstrc", DUNST)]);
    await waitFor(() => this.monitor.stdout.includes("NameLost"), "dbus-monitor to start");
    await waitFor(async () => (await this.#names()).includes(NOTIFICATIONS), "dunst to start");
  }

  /** Every notification since the desktop started, as `{ title, body }`. */
  get notifications() {
    const calls = this.monitor.stdout.matchAll(
      /member=Notify\n.*\n.*\n.*\n *string "(.*)"\n *string "(.*)"\n/g,
    );
    return [...calls].map(([, title, body]) => ({ title, body }));
  }

  /** Waits until there have been at least `count`, and returns them all. */
  notified(count) {
    return waitFor(() => this.notifications.length >= count && this.notifications, `notification ${count}`);
  }

  /** Clicks the topmost one. */
  async clickNotification() {
    const id = await waitFor(() => this.#search("--class", "Dunst"), "a notification to show");
    await this.desktop.run("xdotool", "mousemove", "--window", id, "100", "15", "click", "1");
  }

  /** The name of the picture in `icons/tray` that the tray shows. */
  async icon() {
    const read = async (name) => {
      const of = ["string:org.kde.StatusNotifierItem", `string:${name}`];
      return /string "(.*)"/.exec(await this.#ask(ITEM, "org.freedesktop.DBus.Properties.Get", ...of))[1];
    };
    const shown = join(await read("IconThemePath"), `${await read("IconName")}.png`);
    const names = readdirSync(ICONS).filter((name) => name.endsWith(".png"));
    const files = [shown, ...names.map((name) => join(ICONS, name))];
    const [own, ...known] = (await this.desktop.run("identify", "-format", "%#\n", ...files)).split("\n");
    return names[known.indexOf(own)]?.replace(".png", "");
  }

  showsIcon(name) {
    return waitFor(async () => (await this.icon()) === name, `the tray icon ${name}`);
  }

  /** The text of each entry. */
  async menu() {
    return (await this.#entries()).map(({ text }) => text);
  }

  async showsEntry(text) {
    await waitFor(() => this.#entry(text), `the entry ${text}`);
  }

  /** Clicks the icon in the tray, and waits for its menu. */
  async openMenu() {
    // The icon and its menu are the only windows with the program's name, and the menu is the taller.
    const heights = async () => {
      const found = await this.desktop.run("xdotool", ...OWN, "getwindowgeometry", "--shell", "%@");
      return [...found.matchAll(/HEIGHT=(\d+)/g)].map(([, height]) => Number(height));
    };
    await waitFor(
      async () => (await heights()).every((height) => height > 1 && height <= HEIGHT),
      "the icon to dock",
    );
    const isOpen = async () => (await heights()).some((height) => height > HEIGHT);
    // A menu closes when the app replaces it.
    await waitFor(async () => {
      if (await isOpen()) return true;
      await this.desktop.run("xdotool", ...OWN, "mousemove", "--window", "%1", "12", "12", "click", "1");
      return waitFor(isOpen, "it to open", { timeout: 5000 });
    }, "the tray's menu");
  }

  /** As a StatusNotifier host does. An entry of a menu that was replaced meanwhile is refused, and looked up again. */
  async choose(text) {
    const click = async () => {
      const { id } = await this.#entry(text);
      const event = [`int32:${id}`, "string:clicked", "variant:int32:0", "uint32:0"];
      return this.desktop.send(this.owner, `${ITEM}/Menu`, "com.canonical.dbusmenu.Event", ...event);
    };
    await waitFor(click, `the entry ${text}`);
  }

  /** With the pointer and the keys. The menu must not change meanwhile, because that closes it. */
  async chooseByHand(text) {
    await this.showsEntry(text);
    await this.openMenu();
    const index = (await this.#entries())
      .filter(({ isEnabled }) => isEnabled)
      .findIndex((it) => it.text === text);
    await this.desktop.run("xdotool", "key", "Home", ...Array(index).fill("Down"), "Return");
  }

  /** The app's window as `{ id, x, y, width, height }`, or undefined. */
  async window(title = "Redress") {
    const lines = (await this.desktop.run("wmctrl", "-lG")).split("\n").map((line) => line.split(/ +/));
    const [id, , ...numbers] = lines.find((words) => words.slice(7).join(" ") === title) ?? [];
    const [x, y, width, height] = numbers.map(Number);
    return id && { id, x, y, width, height };
  }

  shownWindow(title) {
    return waitFor(() => this.window(title), "the window to show");
  }

  /** As its close button does. */
  async closeWindow() {
    await this.desktop.run("wmctrl", "-ic", (await this.shownWindow()).id);
    await waitFor(async () => !(await this.window()), "the window to close");
  }

  /** The whole screen, with the tray and notifications. */
  screenshot(path) {
    return this.desktop.run("import", "-window", "root", path);
  }

  async #entry(text) {
    const entries = await this.#entries();
    const entry = entries.find((it) => it.text === text);
    if (!entry) throw new Error(`the menu has ${entries.map((it) => it.text).join(" | ")}`);
    return entry;
  }

  async #entries() {
    const [path, face] = [`${ITEM}/Menu`, "com.canonical.dbusmenu"];
    const layout = await this.#ask(
      path,
      `${face}.GetLayout`,
      "int32:0",
      "int32:-1",
      "array:string:label,enabled",
    );
    return layout
      .split("struct {")
      .slice(2)
      .flatMap((entry) => {
        const text = /string "label"\n.*?string "(.+)"/.exec(entry)?.[1].replaceAll("__", "_");
        const id = /int32 (\d+)/.exec(entry)?.[1];
        return text ? [{ id, text, isEnabled: !/"enabled"\n.*false/.test(entry) }] : [];
      });
  }

  /** With no watcher to register with, the icon's connection has no name but its number. */
  async #ask(path, ...call) {
    const send = (name) => this.desktop.send(name, path, ...call);
    if (this.owner) return send(this.owner).catch(() => this.#askAll(send));
    return this.#askAll(send);
  }

  async #askAll(send) {
    const numbered = (await this.#names()).filter((name) => name.startsWith(":"));
    const answers = numbered.map(async (name) => {
      const answer = await send(name);
      this.owner = name;
      return answer;
    });
    // A connection that only listens never answers, and must not hold up the next try. A late answer serves that try.
    const givingUp = sleep(1000).then(() => Promise.reject(new Error("no icon has answered")));
    return Promise.race([Promise.any(answers), givingUp]);
  }

  async #names() {
    const list = await this.desktop.send("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames");
    return [...list.matchAll(/string "(.*)"/g)].map(([, name]) => name);
  }

  async #search(...how) {
    return (await this.desktop.run("xdotool", "search", "--onlyvisible", ...how)).split("\n")[0];
  }
}
