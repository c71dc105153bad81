// What the command line costs when one file gets many fixes, or is huge.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { suggestion } from "../../rig/index.mjs";
import { findProgram } from "../../rig/programs.mjs";
import { mb, median, ms, ratio, repeat } from "../figures.mjs";
import { PROGRAMS } from "../programs.mjs";

const LINES = 2500;
const LONGEST_MS = 5000;
const MOST_BYTES = 150e6;
const HUGE_BYTES = 150e6;

/** Runs `redress`. The processor time counts its children, and the peak is that of the largest process. */
async function measured(home, args) {
  const timed = ["--format", "%e %U %S %M", PROGRAMS.cli, ...args];
  const { code, stdout, stderr } = await home.start(findProgram("time"), timed).done;
  assert.equal(code, 0, stderr);
  const [wall, user, system, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { stdout, took: wall * 1000, processor: (user + system) * 1000, peak: kilobytes * 1024 };
}

/** The first commit writes the file and the second its lower half, so that fixups have to pass each other. */
function withSuggestions(repository, count) {
  const file = (changedFrom) => {
    const line = (_, nth) =>
      `export const value${nth} = compute(${nth}, "${nth < changedFrom ? "old" : "new"}");\n`;
    return { "values.js": Array.from({ length: LINES }, line).join("") };
  };
  const commits = [
    { message: "Add the values", files: file(LINES) },
    { message: "Change the values", files: file(LINES / 2) },
  ];
  const pull = repository.pull({ commits });
  const suggest = (_, nth) => {
    const line = (nth % 2) * (LINES / 2) + 7 * nth + 5;
    return pull.thread({ path: "values.js", line, body: suggestion(`export const fixed${nth} = ${nth};`) })
      .itemId;
  };
  return { pull, ids: Array.from({ length: count }, suggest) };
}

export async function* fixes(scenes) {
  const { github } = await scenes.bare();
  const repository = github.repository("acme/app");
  const [few, many, most] = [8, 80, 160].map((count) => withSuggestions(repository, count));
  // A new home each time, so that no commit has been built before.
  const preview = async ({ pull, ids }) => {
    const home = scenes.home({ github });
    await home.json(["sync", pull.key]);
    await home.json(["decide", pull.key, ...ids, "implement"]);
    const run = await measured(home, ["run", pull.key, "--dry-run", "--json"]);
    assert.deepEqual(
      JSON.parse(run.stdout).round.commits.map(({ role }) => role),
      ids.map(() => "fixup"),
    );
    return run;
  };
  const runs = await repeat(3, async () => [await preview(many), await preview(few)]);
  yield ratio({
    work: "80 fixes in one file of 2,500 lines, to the preview: processor time",
    most: 12,
    own: median(runs.map(([own]) => own.processor)),
    peer: median(runs.map(([, peer]) => peer.processor)),
    peerName: "8 fixes",
    unit: ms,
  });
  const { took, peak } = await preview(most);
  yield {
    work: "160 fixes in that file",
    goal: `within ${ms(LONGEST_MS)} and ${mb(MOST_BYTES)}`,
    figure: `${ms(took)}, ${mb(peak)}`,
    isMet: took <= LONGEST_MS && peak <= MOST_BYTES,
  };
}

export async function* binary(scenes) {
  const { github, home } = await scenes.bare();
  const show = async (size) => {
    const commits = [{ message: "Add the model", files: { "model.bin": randomBytes(size) } }];
    const pull = github.repository(`acme/bytes-${size}`).pull({ commits });
    const { itemId } = pull.thread({ path: "model.bin", body: "Does this belong in the repository?" });
    await home.json(["sync", pull.key]);
    return measured(home, ["show", pull.key, itemId]);
  };
  const [huge, small] = [await show(HUGE_BYTES), await show(1000)];
  assert.match(huge.stdout, /too large to show/);
  yield ratio({
    work: "A comment on a 150 MB binary file, fetched and shown unread: peak memory",
    most: 1.2,
    own: huge.peak,
    peer: small.peak,
    peerName: "a file of 1 kB",
    unit: mb,
  });
}
