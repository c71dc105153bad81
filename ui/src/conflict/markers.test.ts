import { expect, test } from "vitest";
import { conflictsLeft, markedIn, taken } from "./markers";

const marked = (size: number, mine: string, theirs: string): string =>
  `${"<".repeat(size)} mine\n${mine}${"|".repeat(size)} ancestor\nold\n${"=".repeat(size)}\n${theirs}${">".repeat(size)} theirs\n`;

test("each conflict is found with its two sides", () => {
  const text = `top\n${marked(7, "a\n", "b\n")}middle\n${marked(7, "", "c\n")}`;
  const [first, second] = markedIn(text, 7);
  expect(first && text.slice(first.from, first.to)).toBe(marked(7, "a\n", "b\n"));
  expect(first && taken(first, "both")).toBe("a\nb\n");
  expect(second && [taken(second, "mine"), taken(second, "theirs")]).toEqual(["", "c\n"]);
});

test("a heading's underline is no marker of another size", () => {
  expect(markedIn(marked(8, "a\n", "Title\n=======\n"), 8)[0]?.theirs).toBe("Title\n=======\n");
});

test("a conflict that was edited half does not swallow the next", () => {
  const found = markedIn(`<<<<<<< mine\nkept\n${marked(7, "a\n", "b\n")}`, 7);
  expect(found.map(({ mine }) => mine)).toEqual(["a\n"]);
});

test("a conflict with a damaged marker is still left", () => {
  const whole = marked(7, "a\n", "b\n");
  expect([whole + whole, `x${whole}`, "a\nb\n"].map((text) => conflictsLeft(text, 7))).toEqual([2, 1, 0]);
});
