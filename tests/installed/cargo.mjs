// Installs the last commit's programs as someone with no checkout would, and uses them: `make test-install`.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { sampleLoop } from "./loop.mjs";

const REPOSITORY = new URL("../..", import.meta.url).href;

describe("the programs that Cargo installs", () => {
  const root = mkdtempSync(join(tmpdir(), "redress-install-"));
  // In a target folder that was used before, Cargo would take another commit's work for this one's.
  const folders = ["--root", root, "--target-dir", join(root, "target")];
  before(() => {
    for (const [variable, name] of [
      ["REDRESS_CLI", "redress"],
      ["REDRESS_DESKTOP", "redress-desktop"],
    ]) {
      const args = ["install", "--locked", "--debug", ...folders, "--git", REPOSITORY, name];
      execFileSync("cargo", args, { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
      process.env[variable] = join(root, "bin", name);
    }
  });
  after(() => rmSync(root, { recursive: true, force: true }));

  sampleLoop();
});
