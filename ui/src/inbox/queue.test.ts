import { expect, test } from "vitest";
import { pull, row } from "../testing/fixtures";
import { pullIndex, withTick } from "./queue";

test("only one of two items that disagree is ticked at a time", () => {
  const rows = [row("a", { disagrees_with: ["b"] }), row("b", { disagrees_with: ["a"] }), row("c")];
  const [a, b, c] = pullIndex(pull(1, rows)).items;
  const ticked = [a, c, b].reduce((now, item) => withTick(now, item, true), new Set());
  expect([...ticked]).toEqual([c.key, b.key]);
  expect([...withTick(ticked, b, false)]).toEqual([c.key]);
});
