// The size of the package that `make package` left.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { mb } from "../figures.mjs";
import { RELEASE } from "../programs.mjs";

export function* deb() {
  const folder = join(RELEASE, "bundle", "deb");
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.endsWith(".deb"));
  const row = { work: "The .deb", goal: "at most 15 MB" };
  if (name) {
    const { size } = statSync(join(folder, name));
    yield { ...row, figure: mb(size), isMet: size <= 15e6 };
  } else {
    yield { ...row, figure: "absent: run `make package` first" };
  }
}
