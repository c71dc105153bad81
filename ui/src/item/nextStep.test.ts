import { expect, test } from "vitest";
import { outcomeOfReply } from "../outcomes";
import { itemView, problem, row } from "../testing/fixtures";
import { nextStep } from "./nextStep";

function step(command, given = {}) {
  const own = row("a", given.row);
  return nextStep(command, {
    row: own,
    item: given.isLoading ? undefined : itemView(own, given.item),
    code: { isPending: given.code === "loading", data: given.code === "loading" ? undefined : given.code },
    reply: { shown: given.shown ?? "decline", textOf: () => given.text ?? "", deferring: given.deferring },
    hasUnsavedEdits: given.hasUnsavedEdits ?? false,
  });
}

const suggested = { has_fix: true };
const fix = (fields = {}) => ({ fix: { source: "proposal", held: null, ...fields } });
const IMPLEMENT = { kind: "decide", outcome: "implement" };
const DECLINE = { kind: "decide", outcome: "decline" };
const EDIT = { kind: "edit_fix" };
const NOTHING = { kind: "nothing" };

test.each([
  ["a suggestion that applies", { row: suggested, code: fix() }, IMPLEMENT],
  ["a suggestion that conflicts", { row: suggested, code: fix({ held: { reason: "conflict" } }) }, EDIT],
  ["a suggestion that gives no fix", { row: suggested, code: fix({ held: { reason: "no_fix" } }) }, EDIT],
  ["a branch that cannot be fetched", { row: suggested, code: { problem: problem("network") } }, IMPLEMENT],
  ["an edit that is not saved", { row: suggested, code: fix(), hasUnsavedEdits: true }, EDIT],
  ["no suggestion", { code: "loading" }, EDIT],
  ["no suggestion and an agent", { item: { agent: {} } }, IMPLEMENT],
  [
    "an agent, and my own edit in conflict",
    { row: suggested, item: { agent: {} }, code: fix({ source: "edit", held: { reason: "conflict" } }) },
    EDIT,
  ],
  [
    "a suggestion that is loading",
    { row: suggested, code: "loading" },
    { kind: "wait", command: "implement" },
  ],
])("Implement with %s", (_, given, expected) => {
  expect(step("implement", given)).toEqual(expected);
});

test.each([
  ["a reason", { text: "By design." }, DECLINE],
  ["a blank reason", { text: " \n" }, { kind: "write_reason" }],
  ["no reason, where no reply can be sent", { item: { route: "nowhere" } }, DECLINE],
])("Decline with %s", (_, given, expected) => {
  expect(step("decline", given)).toEqual(expected);
});

test.each([
  ["already fixed", { row: { advice: "already_fixed" }, text: "Done before." }, DECLINE],
  ["a request that was taken back", { row: { advice: "done" } }, { kind: "decide", outcome: "done" }],
  ["stale", { row: { advice: "decline" }, text: "No.", item: { analysis: { is_stale: true } } }, NOTHING],
  ["for a decided item", { row: { advice: "decline", decision: "defer" }, text: "No." }, NOTHING],
  ["only that a suggestion applies", { row: { advice: "applies", has_fix: true } }, NOTHING],
  ["not loaded", { row: { advice: "decline" }, isLoading: true }, { kind: "wait", command: "accept" }],
  [
    "for code that is loading",
    { row: { advice: "implement", has_fix: true }, code: "loading" },
    { kind: "wait", command: "implement" },
  ],
])("accepting advice that is %s", (_, given, expected) => {
  expect(step("accept", given)).toEqual(expected);
});

test("Defer sends only a reply that the person chose", () => {
  expect(step("defer", { text: "Generated." }).extra).toEqual({});
  expect(step("defer", { deferring: "Later." }).extra.reply).toBe("Later.");
});

test("where no reply can be sent, nothing passes for an answer", () => {
  const given = { text: "Why?", shown: "defer", item: { route: "nowhere" } };
  expect([step("reply", given), step("ask", given).outcome]).toEqual([NOTHING, "defer"]);
});

test("Ask sends a question only if it is in view", () => {
  expect(step("ask", { text: "Why?" })).toEqual({ kind: "write_reply" });
  expect(step("ask", { text: "Why?", shown: "defer" })).toMatchObject({
    outcome: "ask",
    extra: { reply: "Why?" },
  });
});

test("Reply opens the box even where a draft is in view", () => {
  expect(step("reply", { text: "Half a thought", shown: "defer" })).toEqual({ kind: "write_reply" });
});

test("a reply asks only if it ends in a question", () => {
  const texts = ["It is for the retry.", "Which one do you mean? 🙂", "Why? Because of the retry."];
  expect(texts.map(outcomeOfReply)).toEqual(["answer", "ask", "answer"]);
});

test.each([
  ["answer", "Isn't it neat?", "answer"],
  ["ask", "Tell me more.", "ask"],
  ["done", "Half a thought", "done"],
])("%s with “%s” is %s", (command, text, outcome) => {
  const { outcome: found, extra } = step(command, { text, shown: "defer" });
  expect([found, extra?.reply]).toEqual([outcome, outcome === "done" ? undefined : text]);
});

test.each(["implement", "decline", "defer", "ask", "reply", "done"])(
  "%s does nothing to a published or broken item",
  (verb) => {
    expect(step(verb, { row: { view: "done", decision: "decline" }, text: "No." })).toEqual(NOTHING);
    expect(step(verb, { row: { is_broken: true }, isLoading: true })).toEqual(NOTHING);
  },
);
