import { expect, test } from "vitest";
import { useAnswer, useInbox } from "./queries";
import { core, settle } from "./testing/fakeCore";
import { keyOf } from "./testing/fixtures";
import { mount } from "./testing/render";

const [ONE, TWO, ELSEWHERE] = [keyOf(1), keyOf(12), keyOf(1, "acme/shop")];
const PULLS = [ONE, TWO, ELSEWHERE];

/** Shows three views of each pull request and two lists, and then reports that `changed` have changed. */
async function change(...changed) {
  const answerInbox = () => core.answer({ inbox_changes: () => ({ versions: [], changed: [] }) });
  answerInbox();
  mount(() => [useInbox(), useAnswer("history", { text: "" })]);
  for (const pull of PULLS)
    mount(() => [
      useAnswer("overview", { pull }),
      useAnswer("item", { pull, id: "a" }),
      useAnswer("diff_lines", { source: { fix: { pull, id: "a" } }, path: "a.js" }),
    ]);
  await settle();
  core.reset();
  answerInbox();
  for (const pull of changed) core.emit({ kind: "changed", pull });
  await settle();
}

const renewed = (name) => core.requests(name).map((request) => request.pull ?? request.source.fix.pull);

test("a change to one pull request renews its views and the lists, and no other's", async () => {
  await change(ONE);
  expect([renewed("overview"), renewed("diff_lines")]).toEqual([[ONE], [ONE]]);
  expect(core.order("inbox_changes", "history").sort()).toEqual(["history", "inbox_changes"]);
});

test("items are renewed across the repository, since they show its earlier declines", async () => {
  await change(ONE);
  expect(renewed("item")).toEqual([ONE, TWO]);
});

test("a key in another letter case names the same pull request", async () => {
  await change(keyOf(1, "Acme/App"));
  expect(renewed("overview")).toEqual([ONE]);
});

test("a burst of changes renews each affected view once", async () => {
  await change(ONE, ELSEWHERE, ONE);
  expect(renewed("overview")).toEqual([ONE, ELSEWHERE]);
  expect(core.requests("inbox_changes")).toHaveLength(1);
});

test("a change that names no pull request renews everything, whatever came with it", async () => {
  await change(ONE, null, TWO);
  expect(renewed("overview")).toEqual(PULLS);
});

test("a view that was closed during a change asks again when it opens, if it was affected", async () => {
  const open = () => [ONE, TWO].map((pull) => mount(() => useAnswer("overview", { pull })));
  const views = open();
  await settle();
  for (const view of views) view.unmount();
  core.reset();
  core.emit({ kind: "changed", pull: TWO });
  open();
  await settle();
  expect(new Set(renewed("overview"))).toEqual(new Set([TWO]));
});
