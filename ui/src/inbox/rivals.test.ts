import { expect, test } from "vitest";
import { pull, row } from "../testing/fixtures";
import { pullIndex } from "./queue";
import { rivalsAmong, withoutRivals } from "./rivals";

const replacing = (line, text) => [
  {
    path: "a.js",
    hunks: [
      [
        { old: line, new: null, text: "old" },
        { old: null, new: line, text },
      ],
    ],
  },
];

test("fixes are rivals if they change a line differently, or if their reviewers disagree", () => {
  const rows = [..."abcde"].map((id) => row(id, { disagrees_with: { d: ["e"], e: ["d"] }[id] ?? [] }));
  const { items } = pullIndex(pull(1, rows));
  const diffs = [replacing(2, "x"), replacing(2, "y"), replacing(2, "x"), replacing(3, "x"), undefined];
  const rivals = rivalsAmong(items.map((item, index) => ({ item, diff: diffs[index] })));
  const named = items.map(({ key }) =>
    rivals
      .get(key)
      .map((rival) => rival.row.id)
      .join(""),
  );
  expect(named).toEqual(["b", "ac", "b", "e", "d"]);
  const keys = items.map(({ key }) => key);
  expect([...withoutRivals(keys, rivals)]).toEqual([keys[0], keys[2], keys[3]]);
});
