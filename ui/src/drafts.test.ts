import { act } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import { forgetDrafts, saveDraftFor, typeDraft, useDrafts } from "./drafts";
import { load } from "./stored";
import { core, settle } from "./testing/fakeCore";
import { keyOf, problem } from "./testing/fixtures";
import { mount } from "./testing/render";

const at = { pull: keyOf(1), id: "a" };
const draft = (text, id = "a") => ({ ...at, id, decision: "decline", text });
afterEach(() => forgetDrafts(at.pull));

test("typing shows at once, and a burst of it is saved once", async () => {
  const { result } = mount(() => useDrafts(at));
  for (const text of ["N", "No", "No."]) act(() => typeDraft(draft(text)));
  expect(result.current.decline.text).toBe("No.");
  await settle();
  expect(core.requests("save_draft")).toEqual([draft("No.")]);
});

test("a draft shows only on the item that it was typed on", () => {
  const { result } = mount(() => useDrafts(at));
  act(() => typeDraft(draft("For another item.", "b")));
  expect(result.current).toEqual({});
});

test("a draft that is unsaved when the page goes away is stored until the core has it", async () => {
  typeDraft(draft("Half a"));
  window.dispatchEvent(new Event("pagehide"));
  expect(load(`${at.pull} drafts`)).toEqual([draft("Half a")]);
  await settle();
  expect(load(`${at.pull} drafts`)).toBeUndefined();
});

test("a refused draft stops only the decision that would send it", async () => {
  const tooLong = problem("usage");
  core.answer({ save_draft: () => Promise.reject(tooLong) });
  typeDraft(draft("A long reason."));
  await expect(saveDraftFor(at, "decline")).rejects.toBe(tooLong);
  await expect(saveDraftFor(at, "implement")).resolves.toBeUndefined();
  await expect(saveDraftFor({ ...at, id: "b" }, "decline")).resolves.toBeUndefined();
});
