import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { core, settle } from "../testing/fakeCore";
import { keyOf, problem, roundView } from "../testing/fixtures";
import { mount } from "../testing/render";
import { useRound } from "./useRound";

/** Adjusts an item that the core no longer has, after which the preview holds `overtaken`. */
async function adjustMissing(overtaken) {
  core.answer({ preview: () => roundView(), adjust: () => Promise.reject(problem("not_found")) });
  const { result } = mount(() => useRound(keyOf(1), { fold: false, canPreview: true, changeToken: "" }));
  await settle();
  core.answer({ preview: () => roundView({ entries: [], overtaken }) });
  act(() => result.current.adjust("a", { kind: "choice", choice: "accept" }));
  await settle();
  return result.current;
}

test("adjusting an item that a follow-up has overtaken shows who wrote, and no error", async () => {
  const overtaken = [{ id: "b", text: "reviewer-a wrote again." }];
  expect(await adjustMissing(overtaken)).toMatchObject({ problem: undefined, view: { overtaken } });
});

test("an item that is missing for another reason is still an error", async () => {
  expect((await adjustMissing([])).problem.code).toBe("not_found");
});
