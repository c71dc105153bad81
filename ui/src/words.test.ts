import { expect, test } from "vitest";
import { forWindow } from "./words";

test("the window leaves out the advice that is for a terminal", () => {
  expect(forWindow("Sync it first. In a terminal, run `redress sync`.")).toBe("Sync it first.");
  expect(forWindow("Sync it first.")).toBe("Sync it first.");
});
