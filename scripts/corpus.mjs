// Opens the window on a stand-in that serves a corpus, in a home that is removed afterwards.

import { homedir } from "node:os";
import { join } from "node:path";
import { loadCorpus, makeHome, startGitHub } from "../tests/rig/index.mjs";
import { builtProgram } from "../tests/rig/programs.mjs";

const [file] = process.argv.slice(2);
if (!file) {
  console.error("Name a JSON-lines file of reviews: make corpus FILE=reviews.jsonl");
  process.exit(2);
}

const {
  DISPLAY,
  WAYLAND_DISPLAY,
  XDG_RUNTIME_DIR,
  XAUTHORITY = join(homedir(), ".Xauthority"),
} = process.env;
const env = { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY };
const github = await startGitHub(null, { points: null });
const home = makeHome(null, { github, env });
try {
  console.log(`Loaded ${loadCorpus(github, file).length} records. Close the window to stop.`);
  const { code, stderr } = await home.start(builtProgram("REDRESS_DESKTOP", "redress-desktop"), []).done;
  process.stderr.write(stderr);
  process.exitCode = code ?? 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await home.remove();
  await github.stop();
}
