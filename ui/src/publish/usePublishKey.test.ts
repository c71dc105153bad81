import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { core, settle } from "../testing/fakeCore";
import { keyOf, problem, roundView } from "../testing/fixtures";
import { mount, press } from "../testing/render";
import { controlsOf } from "./roundState";
import { usePublishKey } from "./usePublishKey";
import { useRound } from "./useRound";

const SKIP = { kind: "choice", choice: "skip" };
const skipped = (more) =>
  roundView({ fingerprint: "plan-2", entries: [{ ...roundView().entries[0], choice: "skip" }], ...more });

test.each([
  ["publishes what the skip leaves", SKIP, { preview: () => skipped() }, ["plan-2"]],
  ["is dropped if a commit has joined", SKIP, { preview: () => skipped({ commits: [{ id: "c" }] }) }, []],
  ["is dropped if the skip fails", SKIP, { adjust: () => Promise.reject(problem("storage")) }, []],
  ["is dropped after any other change", { kind: "anyway" }, { preview: () => skipped() }, []],
])("the key straight after a change %s", async (_, change, answers, published) => {
  core.answer({ preview: () => roundView(), publish: () => ({ status: "done" }) });
  const { result } = mount(() => {
    const round = useRound(keyOf(1), { fold: false, canPreview: true, changeToken: "" });
    usePublishKey(round, controlsOf(round, undefined, undefined));
    return round;
  });
  await settle();
  core.answer(answers);
  act(() => result.current.adjust("a", change));
  press("Enter", { ctrlKey: true });
  await settle();
  expect(core.requests("publish").map(({ fingerprint }) => fingerprint)).toEqual(published);
});
