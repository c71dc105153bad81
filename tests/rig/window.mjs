// The real window, driven as a person would: things are found by role, label or text, then clicked and typed in.
// biome-ignore-all lint/performance/useDomNodeTextContent: Tests read only what a person can see.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Desktop, SCREEN } from "./desktop.mjs";
import { Driver } from "./driver.mjs";
import { builtProgram } from "./programs.mjs";
import { waitFor } from "./wait.mjs";

const LIBRARY = new URL(
  "../node_modules/@testing-library/dom/dist/@testing-library/dom.umd.min.js",
  import.meta.url,
);
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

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

/** Runs in the page. Null means that Testing Library is not loaded there yet. */
function findInPage(encoded) {
  const library = window.TestingLibraryDom;
  if (!library) return null;
  const isShown = (element) =>
    element.getClientRects().length > 0 && getComputedStyle(element).visibility !== "hidden";
  const inside = (root, { role, label, text, placeholder, css, within: _, ...options }) => {
    if (role) return library.queryAllByRole(root, role, options);
    if (label) return library.queryAllByLabelText(root, label, options);
    if (text) return library.queryAllByText(root, text, options);
    if (placeholder) return library.queryAllByPlaceholderText(root, placeholder, options);
    if (css) return [...root.querySelectorAll(css)];
    throw new Error("A query needs a role, label, text, placeholder or css");
  };
  const find = (query) =>
    (query.within ? find(query.within) : [document.body])
      .flatMap((root) => inside(root, query))
      .filter(isShown);
  const query = JSON.parse(encoded, (_, value) =>
    value?.pattern ? new RegExp(value.pattern, value.flags) : value,
  );
  return [...new Set(find(query))];
}

/**
 * Runs in the page. The driver aims first and presses later. In between, a list can move or a button be disabled.
 * A press that lands elsewhere is kept from the page, with the rest of its click. False if the element is disabled.
 */
function watchClick(element) {
  if (element.matches(':disabled, [aria-disabled="true"]')) return false;
  const observer = new MutationObserver(() => {
    watch.wasDisabled ||= element.matches(":disabled");
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["disabled"] });
  const watch = { observer, controller: new AbortController() };
  const judge = (event) => {
    watch.hasMissed ??= !element.contains(event.target);
    watch.wasClicked ||= event.type === "click" && element.contains(event.target);
    if (!watch.hasMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    window.addEventListener(type, judge, { capture: true, signal: watch.controller.signal });
  window.clickWatch = watch;
  return true;
}

/** Runs in the page. True if the click missed. */
function endClickWatch() {
  const { controller, observer, hasMissed, wasDisabled, wasClicked } = window.clickWatch ?? {};
  controller?.abort();
  observer?.disconnect();
  return Boolean(hasMissed || (wasDisabled && !wasClicked));
}

export class Window {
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
  execute(script, ...args) {
    const body = typeof script === "function" ? `return (${script})(...arguments);` : script;
    return this.driver.send("POST", "/execute/sync", { script: body, args });
  }

  /** Every shown match, now. */
  async findAll(query) {
    const found = await this.execute(findInPage, encode(query));
    if (found !== null) return found;
    await this.execute(`(function () {${readFileSync(LIBRARY, "utf8")}\n}).call(window);`);
    return (await this.execute(findInPage, encode(query))) ?? [];
  }

  /** As `waitFor`, but a failure says what the window shows. */
  async waitFor(probe, what, options) {
    try {
      return await waitFor(probe, what, options);
    } catch (cause) {
      const shown = await this.text().catch((error) => error.message);
      throw new Error(
        `${cause.message}\n\nThe window shows:\n${shown.slice(0, 3000)}\n\n${this.log.slice(-2000)}`,
        { cause },
      );
    }
  }

  /** Waits for exactly one match and acts on it. A page that redraws in between gets another try. */
  async #withOne(target, options, act) {
    const attempt = async () => {
      const found = target[ELEMENT] ? [target] : await this.findAll(target);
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
      async () => (await this.findAll(query)).length === 0,
      `${encode(query)} to go`,
      options,
    );
  }

  /** Waits until the window's text holds this string or matches this pattern. */
  async shows(expected, options) {
    const holds = (text) => (expected instanceof RegExp ? expected.test(text) : text.includes(expected));
    await this.waitFor(async () => holds(await this.text()), `the text ${expected}`, options);
  }

  /** The text of the window or of one element; of a field, its value. */
  text(target) {
    if (!target) return this.execute(() => document.body.innerText);
    const read = (element) => (element.matches("input, textarea") ? element.value : element.innerText);
    return this.#withOne(target, {}, (element) => this.execute(read, element));
  }

  async click(target, options) {
    await this.#withOne(target, options, async (element) => {
      if (!(await this.execute(watchClick, element))) throw new Error("it is disabled");
      let hasMissed;
      try {
        await this.driver.send("POST", `/element/${element[ELEMENT]}/click`, {});
      } finally {
        // A click that closed the window did not miss.
        hasMissed = await this.execute(endClickWatch).catch(() => false);
      }
      if (hasMissed) throw new Error("it moved or was disabled under the pointer");
    });
  }

  /** Presses each in turn where the focus is: `keys("j", "Enter", "Control+z")`. */
  keys(...chords) {
    return this.#press(chords.map((chord) => chord.split(/\+(?=.)/).map((key) => KEYS[key] ?? key)));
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
    await this.execute(() => {
      const { style } = document.documentElement;
      window.repainting = setInterval(() => {
        style.outline = style.outline ? "" : "1px solid transparent";
      }, 100);
    });
    const png = Buffer.from(await this.driver.send("GET", "/screenshot"), "base64");
    await this.execute(() => clearInterval(window.repainting));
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
