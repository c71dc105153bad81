import { expect, test } from "vitest";
import { useSearch } from "./search";
import { core, delayed, settle } from "./testing/fakeCore";
import { keyOf } from "./testing/fixtures";
import { mount } from "./testing/render";

const ONE = keyOf(1);
const inbox = { versions: [], changed: [] };

test("a search is made again once the inbox has been read again, since the core searches that reading", async () => {
  let ids = ["a"];
  const matches = () => [{ pull: ONE, ids }];
  core.answer({ inbox_changes: () => inbox, matches });
  const { result } = mount(() => useSearch("typo"));
  await settle();
  core.reset();
  const reading = delayed();
  core.answer({ inbox_changes: () => reading.promise, matches });
  core.emit({ kind: "changed", pull: ONE });
  await settle();
  expect(result.current.found.get(ONE)).toEqual(new Set(["a"]));

  ids = ["a", "b"];
  reading.resolve(inbox);
  await settle();
  expect(result.current.found.get(ONE)).toEqual(new Set(["a", "b"]));
  expect(core.requests("matches")).toHaveLength(1);
});

test("a search that begins in an empty field never shows the matches of the last one", async () => {
  core.answer({ inbox_changes: () => inbox, matches: () => [{ pull: ONE, ids: ["a"] }] });
  const { result, rerender } = mount(useSearch, "typo");
  await settle();
  core.answer({ matches: () => delayed().promise });
  rerender("");
  rerender("race");
  await settle();
  expect(result.current).toEqual({ found: undefined, isSearching: true, error: null });
});
