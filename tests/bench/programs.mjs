// Which programs are measured: those that the variables name, or else Cargo's release build.

import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Window } from "../rig/window.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const RELEASE = resolve(ROOT, process.env.CARGO_TARGET_DIR || "target", "release");

const chosen = (variable, otherwise) => resolve(process.env[variable] || otherwise);
const desktop = chosen("REDRESS_DESKTOP", join(RELEASE, "redress-desktop"));

export const PROGRAMS = {
  desktop,
  cli: chosen("REDRESS_CLI", join(RELEASE, "redress")),
  empty: chosen("REDRESS_EMPTY_WINDOW", join(dirname(desktop), "examples", "empty-window")),
};

// The rig would otherwise take the debug build.
process.env.REDRESS_CLI = PROGRAMS.cli;
// It would also let the page come to rest before each key, which flatters the figures.
Window.patience = 0;
