import { act } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { useDecisions } from "../inbox/useDecisions";
import { core, delayed, settle } from "../testing/fakeCore";
import { keyOf, pull, row } from "../testing/fixtures";
import { mount } from "../testing/render";
import { useProposal } from "./useProposal";

const at = { pull: keyOf(1), id: "a" };
const proposal = { source: "agent", outcome: "implement", state: "open" };
const view = { ...proposal, version: "v", digest: "shown", others: [], revises: [], obstacle: null };

/** The card is 300 pixels high, and its top is at `top` in a pane of 600. */
const cardAt = (top, overview = 40) => ({
  querySelector: () => ({ getBoundingClientRect: () => ({ top, bottom: top + overview }) }),
  getBoundingClientRect: () => ({ top, bottom: top + 300, height: 300 }),
  closest: () => ({
    getBoundingClientRect: () => ({ top: 0, bottom: 600, height: 600 }),
    scrollIntoView() {},
  }),
});

function open(fields, answer) {
  core.answer({ proposal: answer });
  const rows = ["a", "b"].map((id) => row(id, { proposal, ...fields }));
  const pulls = [pull(1, rows)];
  const { result } = mount(() => {
    const decisions = useDecisions(pulls);
    const options = { hasAdvice: false, mayDecide: () => true, onAccept: decisions.decideTogether };
    return { ...useProposal(at, rows[0], options), decisions };
  });
  const show = (...place) => act(() => result.current.card(cardAt(...place)));
  async function accept(...place) {
    show(...place);
    await settle();
    act(() => result.current.accept());
    await settle();
  }
  async function pressAfter(millis) {
    await act(() => vi.advanceTimersByTimeAsync(millis));
    act(() => result.current.accept());
  }
  return { result, show, accept, pressAfter };
}

test("a proposal is accepted only once it has loaded and is in view", async () => {
  const loading = delayed();
  const { result, accept } = open({}, () => loading.promise);
  await settle();
  expect(result.current.accept).toBeUndefined();
  loading.resolve(view);
  await settle();
  await accept(550);
  // Its top is in view, but not the end of its list of files.
  await accept(400, 250);
  expect(core.requests("accept_proposal")).toEqual([]);
  await accept(0);
  expect(core.requests("accept_proposal")).toEqual([{ ...at, digest: "shown" }]);
});

test("the second press of a double one accepts neither a proposal that appears nor one that the first has shown", async () => {
  const { result, show, pressAfter } = open({}, () => view);
  await settle();
  show(0);
  await pressAfter(0);
  await pressAfter(250);
  show(550);
  await settle();
  expect(result.current.isReady).toBe(true);
  await pressAfter(0);
  show(0);
  await pressAfter(250);
  await settle();
  expect(core.requests("accept_proposal")).toEqual([]);
  await pressAfter(0);
  await settle();
  expect(core.requests("accept_proposal")).toHaveLength(1);
});

test("Undo of a new version of a shared fix brings the old one back once, and decides nothing", async () => {
  const revision = { ...view, others: [{ id: "b", title: "b", is_included: true }], revises: [["a", "b"]] };
  const { result, accept } = open({ decision: "implement", in_round: true, view: "decided" }, () => revision);
  await settle();
  await accept(0);
  act(() => result.current.decisions.undoStep(result.current.decisions.last));
  await settle();
  expect([core.requests("save_fix"), core.requests("undo")]).toEqual([
    [{ ...at, fix: { kind: "previous" } }],
    [],
  ]);
});
