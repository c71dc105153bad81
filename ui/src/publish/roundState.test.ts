import { expect, test } from "vitest";
import { problem, pull, roundView } from "../testing/fixtures";
import { controlsOf, hasOutsideChanges, NO_PREVIEW, nextState } from "./roundState";

const READY = pull(1, [], { has_round: true });
const job = (kind, ...events) => [{ kind: "queued", job: kind }, ...events, { kind: "ended" }];
const previewed = (fields) => job("preparing", { kind: "previewed", view: roundView(fields) });
const after = (...events) => events.flat().reduce(nextState, NO_PREVIEW);

test("a preview can be published, and says what that does", () => {
  const controls = controlsOf(after(previewed()), READY);
  expect(controls).toMatchObject({
    canPublish: true,
    canAbort: true,
    canRenew: false,
    actions: ["post 1 reply"],
  });
});

test.each([
  ["there is no preview", after(), READY],
  ["a change is being prepared", after(previewed(), { kind: "queued", job: "preparing" }), READY],
  ["the round has changed", after(previewed(), { kind: "outdated" }), READY],
  ["the branch has moved", after(previewed({ moved_from: "head-0" })), READY],
  ["a reply is being edited", after(previewed()), READY, "a"],
  ["a run is going on", after(previewed()), { ...READY, activity: "publishing" }],
  ["a run was interrupted", after(previewed()), { ...READY, activity: "interrupted" }],
  ["it is published", after(previewed(), job("publishing", { kind: "published", run: {} })), READY],
])("nothing can be published when %s", (_, state, own, editing = undefined) => {
  expect(controlsOf(state, own, editing).canPublish).toBe(false);
});

test.each(["preview_changed", "branch_moved"])("after %s, publishing needs a new preview", (code) => {
  const refused = [...previewed(), ...job("publishing", { kind: "failed", problem: problem(code) })];
  expect(controlsOf(after(refused), READY)).toMatchObject({ canPublish: false, canRenew: true });
  expect(controlsOf(after(refused, previewed()), READY)).toMatchObject({ canPublish: true, canRenew: false });
});

test("after a network failure the same preview can be published again", () => {
  const state = after(previewed(), job("publishing", { kind: "failed", problem: problem("network") }));
  expect(controlsOf(state, READY).canPublish).toBe(true);
});

test("a new head or decision comes from outside the preview, and leaving an item out does not", () => {
  const shown = roundView();
  expect(hasOutsideChanges(shown, roundView({ head: "head-2" }))).toBe(true);
  expect(hasOutsideChanges(shown, roundView({ entries: [{ id: "a", outcome: "implement" }] }))).toBe(true);
  expect(hasOutsideChanges(shown, roundView({ entries: [], left_out: shown.entries }))).toBe(false);
});
