import { act, render } from "@testing-library/react";
import { createElement } from "react";
import { expect, test } from "vitest";
import { store } from "../stored";
import { core, delayed, settle } from "../testing/fakeCore";
import { keyOf, problem, pull, row } from "../testing/fixtures";
import { mount } from "../testing/render";
import { AfterDeciding } from "./AfterDeciding";
import { useDecisions } from "./useDecisions";

const at = (id) => ({ pull: keyOf(1), id });
const decided = (id, outcome, fields = {}) => ({ at: at(id), title: id, outcome, ...fields });
const stored = (id, decision) => row(id, { decision, view: "decided", in_round: true });
const sent = async () => {};

function inbox(...rows) {
  const { result, rerender } = mount(useDecisions, [pull(1, rows)]);
  return {
    result,
    shown: () => result.current.pulls[0].items.map(({ decision }) => decision),
    /** Lets the calls end, and gives the hook the rows as the core has them then. */
    async coreHas(...now) {
      rerender([pull(1, now)]);
      await settle();
    },
  };
}

test("a decision shows on the item and its duplicate before the core answers", () => {
  const duplicates = [row("a", { duplicates: ["b"] }), row("b", { lead: "a", duplicates: ["a"] })];
  const { result, shown } = inbox(...duplicates, row("c"));
  act(() => result.current.decide(decided("a", "decline"), sent));
  expect(shown()).toEqual(["decline", "decline", null]);
  expect(result.current.pulls[0].has_round).toBe(true);
});

test("a decision that fails is taken back with its cause, and leaves nothing to undo", async () => {
  const { result, shown } = inbox(row("a"));
  act(() => result.current.decide(decided("a", "decline"), () => Promise.reject(problem("not_found"))));
  await settle();
  expect(shown()).toEqual([null]);
  expect(result.current.last).toBeUndefined();
  expect(result.current.failures).toMatchObject([
    { about: "“Title of a” was not decided.", problem: { cause: expect.stringContaining("written again") } },
  ]);
});

test("an undo shows at once, and reaches the core only after its decision", async () => {
  const { result, shown } = inbox(row("a"));
  const slow = delayed();
  act(() => result.current.decide(decided("a", "defer"), () => slow.promise));
  act(() => result.current.undo(at("a")));
  await settle();
  expect([shown(), core.requests("undo")]).toEqual([[null], []]);
  slow.resolve();
  await settle();
  expect(core.requests("undo")).toEqual([at("a")]);
});

test("fixes that were saved together are undone alone or together, each with the fix that it replaced", async () => {
  core.answer({ save_fix: ({ id }) => id !== "a" });
  const { result, coreHas } = inbox(row("a"), stored("b", "implement"), stored("c", "implement"));
  const steps = [];
  for (const id of "abc") steps.push(await result.current.saveFix({ ...at(id), fix: { kind: "checkout" } }));
  act(() => result.current.remember(steps, undefined));
  await coreHas(...[..."abc"].map((id) => stored(id, "implement")));
  act(() => result.current.undo(at("b")));
  act(() => result.current.undoStep(result.current.last));
  await settle();
  const restored = core.requests("save_fix").filter(({ fix }) => fix.kind === "previous");
  expect([restored.map(({ id }) => id), core.requests("undo")]).toEqual([["b", "c"], [at("a")]]);
  expect(result.current.last).toBeUndefined();
});

test("Undo goes back through the decisions, newest first, and skips one that is published", async () => {
  const { result, coreHas } = inbox(row("a"), row("b"), row("c"));
  for (const id of "abc") act(() => result.current.decide(decided(id, "decline"), sent));
  await coreHas(
    stored("a", "decline"),
    row("b", { decision: "decline", view: "done" }),
    stored("c", "decline"),
  );
  act(() => result.current.undoStep(result.current.last));
  act(() => result.current.undoStep(result.current.last));
  expect(result.current.last).toBeUndefined();
  await settle();
  expect(core.requests("undo")).toEqual([at("c"), at("a")]);
});

test("undoing a changed decision restores the one before it", async () => {
  const replaced = [{ at: at("a"), by: "defer", before: "the decline" }];
  core.answer({ replaced_by: () => replaced, restore_decisions: () => [] });
  const { result, shown } = inbox(stored("a", "decline"));
  act(() => result.current.decide(decided("a", "defer"), sent));
  act(() => result.current.undo(at("a")));
  expect(shown()).toEqual(["decline"]);
  await settle();
  expect(core.requests("restore_decisions")).toEqual([{ items: replaced }]);
  expect(core.requests("undo")).toEqual([]);
});

test("undoing an edit of a decided fix brings the earlier fix back, and keeps the decision", async () => {
  const { result } = inbox(stored("a", "implement"));
  act(() => result.current.decide(decided("a", "implement", { replacedFix: { wasDecided: true } }), sent));
  act(() => result.current.undo(at("a")));
  await settle();
  expect(core.requests("save_fix")).toEqual([{ ...at("a"), fix: { kind: "previous" } }]);
  expect(core.order("undo", "restore_decisions")).toEqual([]);
});

async function bulkOfTwo() {
  const replaced = ["a", "b"].map((id) => ({ at: at(id), by: "implement", before: null }));
  core.answer({ decide_many: () => ({ replaced, failed: [] }), restore_decisions: () => [] });
  const { result, coreHas } = inbox(row("a"), row("b"));
  act(() => result.current.decideMany([decided("a", "implement"), decided("b", "implement")]));
  await coreHas(stored("a", "implement"), stored("b", "implement"));
  return { result, replaced };
}

test("one Undo takes back a whole bulk action", async () => {
  const { result, replaced } = await bulkOfTwo();
  act(() => result.current.undoStep(result.current.last));
  await settle();
  expect(core.requests("restore_decisions")).toEqual([{ items: replaced }]);
  expect(result.current.last).toBeUndefined();
});

test("one item of a bulk action can be undone alone", async () => {
  const { result, replaced } = await bulkOfTwo();
  act(() => result.current.undo(at("b")));
  await settle();
  expect(core.requests("restore_decisions")).toEqual([{ items: [replaced[1]] }]);
});

test("a bulk action leaves out an item with an unsaved edit, and counts only what was decided", async () => {
  store(`${keyOf(1)} b edits`, []);
  core.answer({
    decide_many: () => ({ replaced: [], failed: [{ at: at("c"), problem: problem("blocked") }] }),
  });
  const { result, coreHas } = inbox(row("a"), row("b"), row("c"));
  act(() => result.current.decideMany([..."abc"].map((id) => decided(id, "implement"))));
  await coreHas(stored("a", "implement"), row("b"), row("c"));
  expect(core.requests("decide_many")[0].items.map(({ id }) => id)).toEqual(["a", "c"]);
  expect(result.current.failures.map((failure) => failure.at.id)).toEqual(["c", "b"]);
  expect(result.current.last.decided).toEqual([decided("a", "implement")]);
});

test("a deferral is no longer the step to undo once it is published", async () => {
  const { result, coreHas } = inbox(row("a"));
  act(() => result.current.decide(decided("a", "defer"), sent));
  await coreHas(row("a", { decision: "defer", view: "deferred", in_round: true }));
  expect(result.current.last).toBeDefined();
  await coreHas(row("a", { decision: "defer", view: "deferred" }));
  expect(result.current.last).toBeUndefined();
});

test("a refused undo is shown only on its own pull request", async () => {
  const { result } = inbox(stored("a", "decline"));
  core.answer({ undo: () => Promise.reject(problem("blocked", "It is published.")) });
  act(() => result.current.undo(at("a")));
  await settle();
  const shownAt = (cursor) =>
    render(createElement(AfterDeciding, { decisions: result.current, cursor })).container.textContent;
  expect(shownAt(at("b"))).toContain("It is published.");
  expect(shownAt({ pull: keyOf(2), id: "c" })).toBe("");
});
