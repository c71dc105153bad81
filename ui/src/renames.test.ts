import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { saveDrafts, typeDraft, useDrafts } from "./drafts";
import { hasUnsavedEdits } from "./editor/useFiles";
import { useDecisions } from "./inbox/useDecisions";
import { itemKey, storedKey } from "./place";
import { latestKey, recordRenames, stableKey } from "./renames";
import { load, store } from "./stored";
import { core, settle } from "./testing/fakeCore";
import { keyOf, pull, row } from "./testing/fixtures";
import { mount } from "./testing/render";

/** Pull request `number`, listed under one name and then under another. */
function scene(number) {
  const [before, after] = ["acme/app", "acme/shop"].map((repo) => ({ pull: keyOf(number, repo), id: "a" }));
  const listed = (at, rows = []) => [pull(number, rows, { id: `PR_${number}`, key: at.pull })];
  recordRenames(listed(before));
  return { before, after, listed, rename: () => recordRenames(listed(after)) };
}

test("an item keeps its React key and its unsaved edit", () => {
  const { before, after, rename } = scene(1);
  const key = itemKey(before);
  store(storedKey(before, "edits"), [{ path: "cart.txt", text: "mine" }]);
  rename();
  expect([itemKey(after), hasUnsavedEdits(after)]).toEqual([key, true]);
});

test("a field keeps its text to the last space, and saves under the new name", async () => {
  const { before, after, rename } = scene(2);
  const { result, rerender } = mount((at) => useDrafts(at), before);
  act(() => typeDraft({ ...before, decision: "decline", text: "No, because " }));
  await settle();
  rename();
  rerender(after);
  expect(result.current.decline.text).toBe("No, because ");
  act(() => typeDraft({ ...before, decision: "decline", text: "No, because it" }));
  await act(() => saveDrafts(after.pull));
  expect(core.requests("save_draft").at(-1)).toMatchObject({ ...after, text: "No, because it" });
});

test("a decision from before the rename can be undone", async () => {
  const { before, after, listed, rename } = scene(3);
  const { result, rerender } = mount(useDecisions, listed(before, [row("a")]));
  act(() => result.current.decide({ at: before, title: "a", outcome: "decline" }, async () => {}));
  await settle();
  rename();
  rerender(listed(after, [row("a", { decision: "decline", view: "decided", in_round: true })]));
  act(() => result.current.undoStep(result.current.last));
  expect(result.current.pulls[0].items[0].decision).toBeNull();
  await settle();
  expect(core.requests("undo")).toEqual([after]);
});

test("a repository that takes the free name is another one", () => {
  const { before, after, listed, rename } = scene(4);
  rename();
  recordRenames([...listed(after), { id: "newcomer", key: before.pull }]);
  expect(stableKey(before.pull)).not.toBe(stableKey(after.pull));
  expect([latestKey(before.pull), latestKey(after.pull)]).toEqual([before.pull, after.pull]);
});

test("repositories that swap names keep their own text", () => {
  const { before, after, listed } = scene(5);
  recordRenames([{ id: "other", key: after.pull }]);
  store(storedKey(before, "remark"), "first");
  store(storedKey(after, "remark"), "second");
  recordRenames([...listed(after), { id: "other", key: before.pull }]);
  expect([after, before].map((at) => load(storedKey(at, "remark")))).toEqual(["first", "second"]);
});
