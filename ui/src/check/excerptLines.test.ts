import { expect, test } from "vitest";
import { excerptLines } from "./excerptLines";

const noise = (length) => Array.from({ length }, (_, index) => `copied file ${index}`);

test("the lines that the title was made from are marked", () => {
  const excerpt = "FAIL cart.test.js\n  ● rounds the total\n    TypeError: one is bad\n\n}";
  const { lines, start } = excerptLines("rounds the total: TypeError: one is bad", excerpt);
  expect([lines.map(({ isCause }) => isCause), start]).toEqual([[false, true, true, false, false], 0]);
});

test("a long run before the cause is folded, and nothing is where no line is the cause", () => {
  const excerpt = [...noise(20), "sh: 1: pnpm: not found"].join("\n");
  expect(excerptLines("pnpm: not found", excerpt).start).toBe(17);
  expect(excerptLines("The step failed", excerpt).start).toBe(0);
});
