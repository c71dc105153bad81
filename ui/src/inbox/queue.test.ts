import { expect, test } from "vitest";
import { pull, row } from "../testing/fixtures";
import { positionOf, pullIndex } from "./queue";

test("the position is the place among the rows that still wait", () => {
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
    "1 of 2",
    "2 of 2",
    undefined,
    undefined,
    undefined,
  ]);
});
