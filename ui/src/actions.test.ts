import { afterEach, expect, test } from "vitest";
import { declareActions, useActions, useEscape, useHeldKeys, useMoves } from "./actions";
import { settle } from "./testing/fakeCore";
import { mount, press } from "./testing/render";

const ACTIONS = declareActions("Test", { decline: { name: "Decline", keys: ["x"] } });

function screen() {
  const done = [];
  const { rerender } = mount(({ isWaiting = false, wasDone = false }) => {
    useMoves((by) => done.push(by > 0 ? "next" : "previous"));
    useActions(ACTIONS, { decline: () => done.push("decline") });
    useEscape(() => done.push("escape"));
    useHeldKeys(isWaiting, () => wasDone);
  }, {});
  return {
    done,
    wait: () => rerender({ isWaiting: true }),
    async endWait(wasDone) {
      rerender({ wasDone });
      await settle();
    },
  };
}

const add = (tag) => document.body.appendChild(document.createElement(tag));
afterEach(() => document.body.replaceChildren());

test("keys that are pressed during a wait are replayed in order once it ends well", async () => {
  const { done, wait, endWait } = screen();
  wait();
  for (const key of "xjk") press(key);
  expect(done).toEqual([]);
  await endWait(true);
  expect(done).toEqual(["decline", "next", "previous"]);
});

test("held keys are dropped if the key before them had no effect", async () => {
  const { done, wait, endWait } = screen();
  wait();
  press("x");
  await endWait(false);
  press("j");
  expect(done).toEqual(["next"]);
});

test.each([
  ["a dialog has opened", () => add("div").setAttribute("role", "dialog")],
  ["a field has the focus", () => add("textarea").focus()],
])("held keys are dropped if %s", async (_, interrupt) => {
  const { done, wait, endWait } = screen();
  wait();
  press("x");
  interrupt();
  await endWait(true);
  expect(done).toEqual([]);
});

test("Escape is never held, and a key that stays down is held once", async () => {
  const { done, wait, endWait } = screen();
  wait();
  press("x");
  press("x", { repeat: true });
  press("Escape");
  expect(done).toEqual(["escape"]);
  await endWait(true);
  expect(done).toEqual(["escape", "decline"]);
});

test("a key that stays down repeats a move and never a decision", () => {
  const { done } = screen();
  for (const key of "jx") for (const repeat of [false, true]) press(key, { repeat });
  expect(done).toEqual(["next", "next", "decline"]);
});

test("typing in a field runs no action, and Escape only leaves the field", () => {
  const { done } = screen();
  add("textarea").focus();
  press("x");
  press("Escape");
  expect(done).toEqual([]);
  press("x");
  expect(done).toEqual(["decline"]);
});

test("the later of two components gets a shared key, until it is gone", () => {
  const { done } = screen();
  const later = mount(() => useActions(ACTIONS, { decline: () => done.push("later") }));
  press("x");
  later.unmount();
  press("x");
  expect(done).toEqual(["later", "decline"]);
});
