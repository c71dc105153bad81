import { expect, test } from "vitest";
import { latestId, recordIdChanges } from "./followUps";

const pull = "acme/app#1";
const row = (id: string, ...earlier_ids: string[]) => ({ id, earlier_ids });
const latest = (...ids: string[]): string[] => ids.map((id) => latestId({ pull, id }));

test("an id leads to its thread's item as follow-ups come and are deleted", () => {
  expect(recordIdChanges(pull, [row("a")], [row("b", "a"), row("other")])).toEqual([["a", "b"]]);
  recordIdChanges(pull, [row("b", "a")], [row("c", "b", "a"), row("other")]);
  expect(latest("a", "b", "c", "other")).toEqual(["c", "c", "c", "other"]);
  expect(latestId({ pull: "acme/app#2", id: "a" })).toBe("a");

  expect(recordIdChanges(pull, [row("c", "b", "a")], [row("a")])).toEqual([["c", "a"]]);
  expect(latest("a", "b", "c")).toEqual(["a", "a", "a"]);
});
