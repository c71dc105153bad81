// A fix of three files, one line of which a colleague is about to change too.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lines, scene } from "./scene.mjs";

export const FIX = {
  "cart.txt": lines("cart", { 2: "my 2", 8: "my 8" }),
  "till.txt": lines("till", { 3: "my 3" }),
  "new.txt": "new\n",
};
export const THEIRS = { "cart.txt": lines("cart", { 2: "their 2", 5: "their 5" }), "theirs.txt": "theirs\n" };
export const SETTLED = lines("cart", { 2: "our 2", 5: "their 5", 8: "my 8" });
export const MARKED = SETTLED.replace("our 2", "<<<<<<< the branch\ntheir 2\n=======\nmy 2\n>>>>>>> the fix");

export function writeIn(tree, name, text) {
  mkdirSync(dirname(join(tree, name)), { recursive: true });
  writeFileSync(join(tree, name), text);
}

const readIn = (tree, name) => (existsSync(join(tree, name)) ? readFileSync(join(tree, name), "utf8") : null);

export async function withFix(t) {
  const stage = await scene(t);
  const { pull, home, sync } = stage;
  const thread = pull.thread({ path: "cart.txt", line: 2, body: "Name these better." });
  const fix = (item, flags, code = 0) => home.json(["fix", pull.key, item.itemId, ...flags], { code });
  async function edit(item, files) {
    const { path } = await fix(item, ["--open"]);
    for (const [name, text] of Object.entries(files)) writeIn(path, name, text);
    await fix(item, ["--take"]);
    return path;
  }
  const tree = await edit(thread, FIX);
  return {
    ...stage,
    thread,
    tree,
    fix,
    edit,
    inTree: (path, names) => names.map((name) => readIn(path, name)),
    async colleaguePushes() {
      pull.push([{ message: "Rename some", author: "colleague", files: THEIRS }]);
      await sync();
    },
  };
}

export const NAMES = ["cart.txt", "till.txt", "new.txt", "theirs.txt"];
export const withCart = (cart) => [cart, FIX["till.txt"], "new\n", "theirs\n"];
