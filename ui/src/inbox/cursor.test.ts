import { expect, test } from "vitest";
import { groupStart, neighbour, nextFitting } from "./cursor";

// The letter of an item is its group.
const items = ["a1", "a2", "b1", "b2", "c1"];
const on = (index) => ({ items, index, lastIndex: index });
const gapAt = (lastIndex) => ({ items, index: -1, lastIndex });
const groupOf = (item) => item[0];

test("moving stops at both ends of the list", () => {
  expect([neighbour(on(0), -1), neighbour(on(0), 1), neighbour(on(4), 1)]).toEqual([
    undefined,
    "a2",
    undefined,
  ]);
});

test.each([
  [2, "a2", "b1"],
  [0, "a1", "a1"],
  [9, "c1", "c1"],
])("once the item at %i has left, moves start from its gap", (place, above, below) => {
  expect([neighbour(gapAt(place), -1), neighbour(gapAt(place), 1)]).toEqual([above, below]);
});

test("the next open item is found round the end, and is never the cursor's own", () => {
  expect(nextFitting(on(3), (item) => groupOf(item) === "a")).toBe("a1");
  expect(nextFitting(on(3), (item) => item === "b2")).toBeUndefined();
});

test.each(items)("from any gap, %s is found if it is the only open item", (only) => {
  for (const place of [0, 2, 5]) expect(nextFitting(gapAt(place), (item) => item === only)).toBe(only);
});

test("moving by group lands on the group's first item in both directions", () => {
  expect(groupStart(on(3), 1, "b", groupOf)).toBe("c1");
  expect(groupStart(on(3), -1, "b", groupOf)).toBe("a1");
  expect(groupStart(on(1), -1, "a", groupOf)).toBeUndefined();
});
