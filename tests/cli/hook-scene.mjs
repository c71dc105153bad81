// A scene whose home has a folder of hooks that every repository runs.

import { scene } from "./scene.mjs";

export async function withHooks(t, options) {
  const all = await scene(t, options);
  const { home } = all;
  const config = (...words) => home.git(["config", "--global", ...words]);
  await config("core.hooksPath", home.path("hooks"));
  const hook = (name, script) => home.write(`hooks/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { ...all, config, hook };
}

/** A file or folder of Redress's clone of `acme/app`. */
export const inClone = ({ home, github }, ...parts) =>
  home.path(".local/share/redress/clones", `127.0.0.1_${github.port}`, "acme/app", ...parts);

/** That many commits, each of which changes one file. */
export const history = (count, name) =>
  Array.from({ length: count }, (_, index) => ({
    message: `${name} ${index + 1}`,
    files: { [`${name}.txt`]: `${index}\n` },
  }));
