import { expect, test } from "vitest";
import { pull, row } from "../testing/fixtures";
import { positionOf, pullIndex, withTick } from "./queue";

test("only one of two fixes that disagree is ticked at a time", () => {
  const rows = [row("a", { disagrees_with: ["b"] }), row("b", { disagrees_with: ["a"] }), row("c")];
  const [a, b, c] = pullIndex(pull(1, rows)).items;
  const tickAll = (fixes) => [a, c, b].reduce((now, item) => withTick(now, item, true, fixes), {});
  expect(tickAll([a.key, b.key])).toEqual({ [a.key]: false, [b.key]: true, [c.key]: true });
  // Declining one of them is no obstacle to implementing the other.
  expect(tickAll([b.key])).toEqual({ [a.key]: true, [b.key]: true, [c.key]: true });
});

test("the position counts what was decided, and leaves out what is done or set aside", () => {
  const decided = { view: "decided", decision: "decline", in_round: true };
  const rows = [
    row("a"),
    row("b"),
    row("c", decided),
    row("d", { view: "set_aside" }),
    row("e", { view: "done" }),
  ];
  const { key } = pull(1, rows);
  const { items } = pullIndex(pull(1, rows));
  expect(items.map((item) => positionOf(items, item, { pull: key }))).toEqual([
    "2 of 3",
    "3 of 3",
    "1 of 3",
    undefined,
    undefined,
  ]);
});
