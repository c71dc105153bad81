import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { useMoves } from "../actions";
import { forgetDrafts } from "../drafts";
import { useDecisions } from "../inbox/useDecisions";
import { core, delayed, settle } from "../testing/fakeCore";
import { itemView, keyOf, problem, pull, row } from "../testing/fixtures";
import { mount, press } from "../testing/render";
import { useDecide } from "./useDecide";
import { useItem } from "./useItem";
import { useReply } from "./useReply";

const at = { pull: keyOf(1), id: "a" };
const suggested = row("a", { has_fix: true });

/** Opens an item with a suggestion. Its code loads when the test calls `loadCode`. */
async function openItem() {
  const code = delayed();
  core.answer({ item: () => itemView(suggested), item_code: () => code.promise });
  const pulls = [pull(1, [suggested])];
  const moves = [];
  const { result } = mount(() => {
    const decisions = useDecisions(pulls);
    const open = useItem(at, decisions.pulls[0]);
    const reply = useReply(at, open.item, undefined);
    useMoves((by) => moves.push(by));
    const handlers = { onDecide: decisions.decide, onSnapshot: decisions.takeSnapshot };
    return { ...useDecide(at, open, reply, handlers), reply, decisions };
  });
  await settle();
  return {
    result,
    moves,
    async run(command) {
      act(() => result.current.run(command));
      await settle();
    },
    async loadCode(held = null) {
      code.resolve({ fix: { source: "proposal", held } });
      await settle();
    },
  };
}

test("Implement waits for the code, and the keys after it wait too", async () => {
  const { result, moves, run, loadCode } = await openItem();
  await run("implement");
  press("j");
  expect([result.current.waiting, moves, core.requests("decide")]).toEqual(["implement", [], []]);
  await loadCode();
  expect(core.requests("decide")).toEqual([{ ...at, outcome: "implement", read: suggested.request }]);
  expect(moves).toEqual([1]);
});

test("if the code shows a conflict, the editor opens and the keys after Implement are dropped", async () => {
  const { result, moves, run, loadCode } = await openItem();
  await run("implement");
  press("j");
  await loadCode({ reason: "conflict" });
  expect([result.current.dialog, moves, core.requests("decide")]).toEqual(["fix", [], []]);
});

test("Escape gives up a decision that waits", async () => {
  const { result, run, loadCode } = await openItem();
  await run("implement");
  press("Escape");
  await loadCode();
  expect([result.current.waiting, core.requests("decide")]).toEqual([undefined, []]);
});

test("a reason that was just typed is saved before the decline", async () => {
  const { result, run } = await openItem();
  act(() => result.current.reply.type("decline", "By design."));
  await run("decline");
  expect(core.requests("save_draft")).toEqual([{ ...at, decision: "decline", text: "By design." }]);
  expect(core.order("save_draft", "decide")).toEqual(["save_draft", "decide"]);
});

test("a reason that cannot be saved stops the decline, and stays in its field", async ({
  onTestFinished,
}) => {
  onTestFinished(() => forgetDrafts(at.pull));
  const { result, run } = await openItem();
  const tooLong = problem("usage", "Too long.");
  core.answer({ save_draft: () => Promise.reject(tooLong) });
  act(() => result.current.reply.type("decline", "A long reason."));
  await run("decline");
  expect(core.requests("decide")).toEqual([]);
  expect(result.current.decisions.failures).toMatchObject([{ at, problem: tooLong }]);
  expect(result.current.reply.textOf("decline")).toBe("A long reason.");
});

test("after the reviewer edits the comment, only the second press decides", async () => {
  const { run, loadCode } = await openItem();
  await loadCode();
  core.answer({ item: () => itemView({ ...suggested, request: "edited" }) });
  core.emit({ kind: "changed", pull: at.pull });
  await settle();
  await run("implement");
  expect(core.requests("decide")).toEqual([]);
  await run("implement");
  expect(core.requests("decide")).toMatchObject([{ read: "edited" }]);
});
