// The size of the package that `make package` left.

import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { mb } from "../figures.mjs";
import { RELEASE } from "../programs.mjs";

export function* deb() {
  const folder = join(RELEASE, "bundle", "deb");
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.endsWith(".deb"));
  assert.ok(name, `There is no package in ${folder}. Run \`make package\` first.`);
  const { size } = statSync(join(folder, name));
  yield { work: "The .deb", goal: "at most 15 MB", figure: mb(size), isMet: size <= 15e6 };
}
