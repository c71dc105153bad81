// The real window, driven as a person would: things are found by role, label or text, then clicked and typed in.
// biome-ignore-all lint/performance/useDomNodeTextContent: Tests read only what a person can see.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Desktop, SCREEN } from "./desktop.mjs";
import { Driver } from "./driver.mjs";
import { endClickWatch, findInPage, isAtRest, watchClick } from "./in-page.mjs";
import { builtProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";

const LIBRARY = new URL(
  "../node_modules/@testing-library/dom/dist/@testing-library/dom.umd.min.js",
  import.meta.url,
);
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** Makes the core seem slow, to bring out a test that does not wait for what it needs. */
const LAG = Number(process.env.REDRESS_TEST_LAG ?? 0);

const KEYS = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE006",
  Shift: "\uE008",
  Control: "\uE009",
  Alt: "\uE00A",
  Escape: "\uE00C",
  Space: " ",
  PageUp: "\uE00E",
  PageDown: "\uE00F",
  End: "\uE010",
  Home: "\uE011",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
  Delete: "\uE017",
  Meta: "\uE03D",
};

const encode = (query) =>
  JSON.stringify(query, (_, value) =>
    value instanceof RegExp ? { pattern: value.source, flags: value.flags } : value,
  );

export class Window {
  /** How long a step waits for the page's calls to the core, in milliseconds. A benchmark does not wait. */
  static patience = 1500;

  constructor(desktop, launch) {
    this.desktop = desktop;
    this.launch = launch;
  }

  async open() {
    this.driver = await Driver.start(this.desktop.home, this.launch);
    await this.resize(SCREEN);
  }

  /** Closes the app, or with `crash` kills it, and opens it again in the same home and desktop. */
  async restart({ crash = false } = {}) {
    await this.close({ crash });
    await this.open();
  }

  async close({ crash = false } = {}) {
    await this.driver.stop({ crash });
  }

  /** Presses the window's close button. It needs `tray: true`, and the driver is of no use afterwards. */
  closeToTray() {
    return this.desktop.panel.closeWindow();
  }

  /** What the app has written to its standard error since it was opened. */
  get log() {
    return this.driver.child.stderr;
  }

  async resize({ width, height }) {
    await this.driver.send("POST", "/window/rect", { width, height });
  }

  /** Runs a function or a function's body in the page, and waits for it if it returns a promise. */
  async execute(script, ...args) {
    await this.#rest();
    return this.#run(script, ...args);
  }

  #run(script, ...args) {
    const body = typeof script === "function" ? `return (${script})(...arguments);` : script;
    return this.driver.send("POST", "/execute/sync", { script: body, args });
  }

  /** Lets the page finish loading before the next step, as a person does. One that never rests is taken as it is. */
  async #rest() {
    const deadline = Date.now() + 2 * Window.patience;
    while (Date.now() < deadline && !(await this.#run(isAtRest, Window.patience, LAG))) await sleep(15);
  }

  /** Every shown match, once the page is at rest. */
  async findAll(query) {
    await this.#rest();
    return this.#matches(query);
  }

  async #matches(query) {
    const found = await this.#run(findInPage, encode(query));
    if (found !== null) return found;
    await this.#run(`(function () {${readFileSync(LIBRARY, "utf8")}\n}).call(window);`);
    return (await this.#run(findInPage, encode(query))) ?? [];
  }

  /** As `waitFor`, but a failure says what the window shows. */
  async waitFor(probe, what, options) {
    try {
      return await waitFor(probe, what, options);
    } catch (cause) {
      const shown = await this.#read().catch((error) => error.message);
      throw new Error(
        `${cause.message}\n\nThe window shows:\n${shown.slice(0, 3000)}\n\n${this.log.slice(-2000)}`,
        { cause },
      );
    }
  }

  /** Waits for exactly one match and acts on it. A page that redraws in between gets another try. */
  async #withOne(target, options, act) {
    const attempt = async () => {
      const found = target[ELEMENT] ? [target] : await this.#matches(target);
      if (found.length !== 1) throw new Error(`${found.length} elements match`);
      return [await act(found[0])];
    };
    return (await this.waitFor(attempt, encode(target), options))[0];
  }

  find(target, options) {
    return this.#withOne(target, options, (element) => element);
  }

  async gone(query, options) {
    await this.waitFor(
      async () => (await this.#matches(query)).length === 0,
      `${encode(query)} to go`,
      options,
    );
  }

  /** Waits until the text of the window, or of the element `within`, holds this string or matches this pattern. */
  shows(expected, { within, ...options } = {}) {
    const holds = (text) => (expected instanceof RegExp ? expected.test(text) : text.includes(expected));
    return this.#untilText(within, holds, `the text ${expected}`, options);
  }

  /** Waits until an element's text, or a field's value, is exactly this. */
  reads(target, expected) {
    return this.#untilText(target, (text) => text === expected, `the text to be ${expected}`);
  }

  async #untilText(target, isRight, what, options) {
    const probe = async () => {
      const text = await this.#read(target, { timeout: 0 });
      if (target && !isRight(text)) throw new Error(`${encode(target)} has ${JSON.stringify(text)}`);
      return isRight(text);
    };
    await this.waitFor(probe, what, options);
  }

  /** The text of the window or of one element; of a field, its value. To assert on it, use `shows` or `reads`. */
  async text(target) {
    if (target) await this.find(target);
    await this.#rest();
    return this.#read(target);
  }

  #read(target, options) {
    if (!target) return this.#run(() => document.body.innerText);
    const read = (element) => (element.matches("input, textarea") ? element.value : element.innerText);
    return this.#withOne(target, options, (element) => this.#run(read, element));
  }

  async click(target, options) {
    await this.#withOne(target, options, async (element) => {
      await this.#rest();
      if (!(await this.#run(watchClick, element))) throw new Error("it is disabled");
      let hasMissed;
      try {
        await this.driver.send("POST", `/element/${element[ELEMENT]}/click`, {});
      } finally {
        // A click that closed the window did not miss.
        hasMissed = await this.#run(endClickWatch).catch(() => false);
      }
      if (hasMissed) throw new Error("it moved or was disabled under the pointer");
    });
  }

  /** Presses each in turn where the focus is, with no pause between them: `keys("j", "Enter", "Control+z")`. */
  async keys(...chords) {
    await this.#rest();
    await this.#press(chords.map((chord) => chord.split(/\+(?=.)/).map((key) => KEYS[key] ?? key)));
  }

  /** Clicks a field and types at the end of its text, or with `replace` in place of it. */
  async type(target, text, { replace = false } = {}) {
    await this.click(target);
    await this.keys(...(replace ? ["Control+a", "Backspace"] : ["Control+End"]));
    await this.typeHere(text);
  }

  typeHere(text) {
    return this.#press([...text].map((character) => [character === "\n" ? KEYS.Enter : character]));
  }

  async #press(chords) {
    const actions = chords.flatMap((keys) => [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ]);
    if (actions.length === 0) return;
    await this.driver.send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Returns the page as a PNG, and saves it if a path is given. */
  async screenshot(path) {
    // WebKit answers at its next paint, which on a still page can be a minute away.
    await this.#run(() => {
      const { style } = document.documentElement;
      window.repainting = setInterval(() => {
        style.outline = style.outline ? "" : "1px solid transparent";
      }, 100);
    });
    const png = Buffer.from(await this.driver.send("GET", "/screenshot"), "base64");
    await this.#run(() => clearInterval(window.repainting));
    if (path) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, png);
    }
    return png;
  }
}

/** Opens the app on a private desktop. All of it ends when the home is removed. */
export async function openWindow(home, { binary, args = [], env, ...desktop } = {}) {
  const launch = { binary: binary ?? builtProgram("REDRESS_DESKTOP", "redress-desktop"), args, env };
  const window = new Window(await Desktop.start(home, desktop), launch);
  await window.open();
  return window;
}
