import { expect, test } from "vitest";
import type { LogStep } from "../generated/wire";
import { firstSpot, layOut, patternOf, spotsWhere } from "./logRows";

const step = (first: number, texts: string[], has_failed = false): LogStep => ({
  name: null,
  has_failed,
  lines: texts.map((text, index) => [first + index, text, false]),
});
const STEPS = [step(1, ["a", "b"]), step(3, ["c", "Total (1)", "e"], true), step(6, ["total (1)"])];

test("a folded step is one row, and an open one is followed by its lines", () => {
  const { count, spotAt, rowOf } = layOut(STEPS, new Set([1]));
  const spots = Array.from({ length: count }, (_, row) => spotAt(row));

  expect(spots.map(({ step, line }) => `${step}:${line}`).join(" ")).toBe("0:-1 1:-1 1:0 1:1 1:2 2:-1");
  expect(spots.map(rowOf)).toEqual([0, 1, 2, 3, 4, 5]);
});

test("search takes its text literally, in any case, and looks into folded steps", () => {
  const pattern = patternOf("total (");

  expect(spotsWhere(STEPS, ([, text]) => Boolean(pattern?.test(text)))).toEqual([
    { step: 1, line: 1 },
    { step: 2, line: 0 },
  ]);
  expect(patternOf(" ")).toBeUndefined();
});

test("a log opens at its cause, or at the end of the step that failed", () => {
  expect(firstSpot(STEPS, 2)).toEqual({ step: 0, line: 1 });
  expect(firstSpot(STEPS, null)).toEqual({ step: 1, line: 2 });
});
