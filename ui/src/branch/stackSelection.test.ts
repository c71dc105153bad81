import { expect, test } from "vitest";
import { firstToShow, rangeOf, selectStack } from "./stackSelection";

const stacks = [..."abcd"].map((id) => ({ id, state: id === "a" ? "approved" : "needs_review" }));
const range = (selection, among = stacks) => rangeOf(selection, among).map(({ id }) => id);

test("a branch opens on its open review, or else on the first stack that needs one", () => {
  expect(firstToShow({ stacks, active: { stack: "d" } })).toBe("d");
  expect(firstToShow({ stacks, active: { stack: null } })).toBeNull();
  expect(firstToShow({ stacks, active: null })).toBe("b");
  expect(firstToShow({ stacks: stacks.slice(0, 1), active: null })).toBe("a");
});

test("a range stays anchored where it began, in either direction", () => {
  const down = selectStack({ shown: "b", ends: [] }, stacks, "d", true);
  expect(range(down)).toEqual([..."bcd"]);
  expect(range(selectStack(down, stacks, "a", true))).toEqual([..."ab"]);
});

test("a range lasts until a stack outside it is shown, or one of its ends is gone", () => {
  const selection = { shown: "d", ends: ["b", "d"] };
  expect(range(selectStack(selection, stacks, "c", false))).toEqual([..."bcd"]);
  expect(range(selectStack(selection, stacks, "a", false))).toEqual([]);
  expect(range(selection, stacks.slice(0, 3))).toEqual([]);
});
