// Measures Redress against its goals and its peers. With no names it runs every row; docs/performance.md has the method.

import { cpus, loadavg, totalmem } from "node:os";
import { PROGRAMS } from "./programs.mjs";
import { closed } from "./rows/closed.mjs";
import { binary, fixes } from "./rows/files.mjs";
import { diff, log } from "./rows/floods.mjs";
import { fix, history, update } from "./rows/git.mjs";
import { keys } from "./rows/keys.mjs";
import { launch } from "./rows/launch.mjs";
import { memory, polls, tray } from "./rows/memory.mjs";
import { deb } from "./rows/package.mjs";
import { publish } from "./rows/publish.mjs";
import { poll, scale, sync } from "./rows/sync.mjs";
import { Scenes } from "./scenes.mjs";

/** Each yields `{ work, goal, figure, isMet }`. */
const ROWS = {
  sync,
  poll,
  scale,
  closed,
  publish,
  launch,
  keys,
  memory,
  tray,
  polls,
  fix,
  fixes,
  binary,
  history,
  update,
  log,
  diff,
  deb,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = names.filter((name) => !Object.hasOwn(ROWS, name));
if (unknown.length > 0) {
  console.error(`There is no row called ${unknown.join(", ")}. The rows are: ${Object.keys(ROWS).join(" ")}`);
  process.exit(2);
}

const machine = `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${PROGRAMS.desktop} on ${machine}, load ${loadavg()[0].toFixed(1)}\n`);
console.log("| Row | Work | Goal | Measured | Result |\n|---|---|---|---|---|");

const scenes = new Scenes();
try {
  for (const name of names) {
    try {
      for await (const { work, goal, figure, isMet } of ROWS[name](scenes)) {
        const result = { true: "met", false: "MISSED", undefined: "not measured" }[isMet];
        console.log(`| ${name} | ${work} | ${goal} | ${figure} | ${result} |`);
      }
    } catch (error) {
      console.log(`| ${name} | | | | FAILED TO RUN |`);
      console.error(error);
      // A missed goal is a finding. Only a row that could not run fails the command.
      process.exitCode = 1;
    }
    await scenes.endRow();
  }
} finally {
  await scenes.end();
}
console.log(`\nIt took ${Math.round(process.uptime())} s.`);
