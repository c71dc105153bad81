import { expect, test } from "vitest";
import { declaredActions } from "./actions";

// Importing a module declares its actions.
import.meta.glob(["./**/*.{ts,tsx}", "!**/*.test.ts", "!./main.tsx", "!./testing/**"], { eager: true });

const actions = declaredActions().flatMap((section) => Object.values(section.actions));

function clashes(all) {
  const meanings = new Map();
  for (const { name, keys = [] } of all)
    for (const key of keys) meanings.set(key, new Set(meanings.get(key)).add(name));
  return [...meanings].filter(([, names]) => names.size > 1).map(([key, names]) => [key, ...names]);
}

test("a key has one meaning in the whole window", () => {
  expect(clashes(actions)).toEqual([]);
  expect(clashes([...actions, { name: "A second use", keys: ["x"] }])).toEqual([
    ["x", "Decline", "A second use"],
  ]);
});

test("an action that the palette leaves out has a key", () => {
  expect(actions.filter(({ keys, isMove, isUnlisted }) => !keys && (isMove || isUnlisted))).toEqual([]);
});
