import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { core, delayed, settle } from "../testing/fakeCore";
import { keyOf, roundView } from "../testing/fixtures";
import { mount } from "../testing/render";
import { controlsOf } from "./roundState";
import { useRound } from "./useRound";

const view = (fields) => roundView({ commits: [], reviewers: [], ...fields });
const refreshes = () => core.requests("preview").map(({ refresh }) => refresh);
const canPublish = (round) => controlsOf(round, undefined, undefined).canPublish;

async function open(isUpdate) {
  const { result } = mount(() =>
    useRound(keyOf(1), { fold: false, isUpdate, canPreview: true, changeToken: "" }),
  );
  await settle();
  return result;
}

test.each([
  ["a base that has moved is taken in", {}, true],
  ["a new head waits to be seen", { head: "head-2" }, false],
  ["a new restack waits to be seen", { restacks: [{ number: 2, head: "child" }] }, false],
])("an update shows at once, and Publish waits for the remote: %s", async (_, news, isTaken) => {
  const remote = delayed();
  core.answer({ preview: ({ refresh }) => (refresh === "no" ? view() : remote.promise) });
  const round = await open(true);
  expect(round.current).toMatchObject({ busy: "checking", view: { fingerprint: "plan-1" } });
  expect(canPublish(round.current)).toBe(false);
  remote.resolve(view({ fingerprint: "plan-2", ...news }));
  await settle();
  expect(round.current.view.fingerprint).toBe(isTaken ? "plan-2" : "plan-1");
  expect([canPublish(round.current), round.current.isOutdated]).toEqual([isTaken, !isTaken]);
});

test("a change to an offline preview asks the remote, until that has answered", async () => {
  core.answer({ preview: () => view({ offline: "This preview comes from the last sync." }) });
  const round = await open(false);
  core.answer({ preview: () => view() });
  for (const request of [true, false]) {
    act(() => round.current.adjustRound({ kind: "request_review", request }));
    await settle();
  }
  expect(refreshes()).toEqual(["remote", "remote", "no"]);
});
