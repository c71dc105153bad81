// What rows run in: stand-ins, homes and windows. The large inbox is made once and shared.

import { setTimeout as sleep } from "node:timers/promises";
import { makeHome, openWindow, startGitHub } from "../rig/index.mjs";
import { findProgram } from "../rig/programs.mjs";
import { seedPulls } from "../stand-in/seed.mjs";
import { explanation } from "./comments.mjs";
import { calm } from "./processes.mjs";
import { PROGRAMS } from "./programs.mjs";

export const ROW = { css: ".queue-row[aria-current=true]" };
export const PATIENT = { timeout: 300_000 };

const ADVICE = ["implement", "reject", "no-action"];
const ANALYSIS = `# Verdict\n\n## Analysis\n\n${"The callers were read, and each passes a checked value. ".repeat(12)}\n`;

export class Scenes {
  #ofRow = [];
  #ofRun = [];
  #large;

  /** A stand-in with no limit on points, and a home that is signed in to it. */
  async bare({ ends = this.#ofRow, ...options } = {}) {
    const github = await startGitHub(null, { points: 1e9 });
    ends.push(() => github.stop());
    return { github, home: this.home({ github, ends, ...options }) };
  }

  home({ ends = this.#ofRow, ...options } = {}) {
    const home = makeHome(null, options);
    ends.push(() => home.remove());
    return home;
  }

  /** Pull requests of 20 threads each, not yet synced. */
  async seeded(count, { explain, ...options } = {}) {
    const scene = await this.bare(options);
    return { ...scene, pulls: seedPulls(scene.github, { pulls: count, threads: 20, explain }) };
  }

  /** Synced, and with an analysis file for every item. */
  async analysed(count, options) {
    const scene = await this.seeded(count, options);
    await scene.home.json(["sync"], PATIENT);
    for (const pull of scene.pulls) {
      pull.threads.forEach((thread, index) => {
        scene.home.writeAnalysis(pull, thread.itemId, { recommendation: ADVICE[index % 3] }, ANALYSIS);
      });
    }
    return scene;
  }

  /** 10,000 items with long comments, in a home whose window has been open before. The window is closed. */
  large() {
    this.#large ??= this.analysed(500, { ends: this.#ofRun, explain: explanation }).then(async (scene) => {
      // A summary of files that were written in the last two seconds is not kept for the next start.
      await sleep(2000);
      const window = await this.window(scene.home, { tray: true });
      await window.find(ROW, PATIENT);
      await calm(window.pid());
      await window.close();
      return { ...scene, window };
    });
    return this.#large;
  }

  /** Opens the large inbox until the row ends, and waits until it rests. */
  async openLarge() {
    const scene = await this.large();
    await scene.window.open();
    this.#ofRow.push(() => scene.window.close({ crash: true }));
    await scene.window.find(ROW, PATIENT);
    await calm(scene.window.pid());
    return scene;
  }

  /** As `openWindow`, with `pid()` and `startedAt()` of the program that was last started. */
  async window(home, { program = PROGRAMS.desktop, ...options } = {}) {
    const note = `echo $$ $('${findProgram("date")}' +%s%3N) > "$HOME/started"`;
    const binary = home.program("measured", `${note}\nexec '${program}' "$@"`);
    const window = await openWindow(home, { binary, ...options });
    const started = () => home.read("started").split(" ").map(Number);
    return Object.assign(window, { pid: () => started()[0], startedAt: () => started()[1] });
  }

  emptyWindow() {
    return this.window(this.home(), { program: PROGRAMS.empty, tray: true });
  }

  async endRow() {
    for (const end of this.#ofRow.splice(0).reverse()) await end();
  }

  async end() {
    this.#ofRow.unshift(...this.#ofRun);
    await this.endRow();
  }
}

/** Calls the core as the page does, one command after another. Gives the last answer and the time of them all. */
export async function callCore(window, ...calls) {
  const { failure, ...result } = await window.execute(async (all) => {
    const began = performance.now();
    let answer;
    try {
      for (const [name, request] of all)
        answer = await window.__TAURI_INTERNALS__.invoke("call", { name, request });
    } catch (problem) {
      return { failure: JSON.stringify(problem) };
    }
    return { answer, took: performance.now() - began };
  }, calls);
  if (failure) throw new Error(failure);
  return result;
}

/** As the core writes it. */
export const keyOf = (pull) => `${new URL(pull.url).host}/${pull.key}`;
