// The memory and processor time of a program with all its descendants, from /proc.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "../rig/index.mjs";

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;

/** Empty for a process that has ended meanwhile. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(error.code)) return "";
    throw error;
  }
}

/** The fields after the name, which may hold spaces. */
const status = (pid) => read(pid, "stat").split(") ").at(-1).split(" ").map(Number);

export function family(pid) {
  const all = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const parents = all.map((each) => [each, status(each)[1]]);
  const members = new Set([pid]);
  for (const member of members) {
    for (const [child, parent] of parents) if (parent === member) members.add(child);
  }
  if (!all.includes(pid)) throw new Error("The program has ended");
  return [...members];
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const bytes = (pid, file, name) =>
  1024 * (new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(read(pid, file))?.[1] ?? 0);

export const pss = (pid) => sum(family(pid).map((member) => bytes(member, "smaps_rollup", "Pss")));

export const peakResident = (pid) => bytes(pid, "status", "VmHWM");

/** In milliseconds, with that of children that have ended. */
export const processorTime = (pid) =>
  TICK_MS * sum(family(pid).flatMap((member) => status(member).slice(11, 15)));

/** The share of one core that it uses over the next `seconds`. */
export async function load(pid, seconds) {
  const before = processorTime(pid);
  await sleep(seconds * 1000);
  return (processorTime(pid) - before) / (seconds * 1000);
}

/** Waits until its work in the background is done. */
export function calm(pid) {
  return waitFor(async () => (await load(pid, 1.5)) < 0.02, "the program to rest", { timeout: 180_000 });
}
