import { expect, test } from "vitest";
import { client } from "../queries";
import { core } from "../testing/fakeCore";
import { keyOf } from "../testing/fixtures";
import { codeQuery } from "./useItem";

test("a fix's diff is sent once, and again only when it has changed", async () => {
  let version = "first";
  core.answer({
    item_code: ({ known_diff }) => ({
      fix: { diff_version: version, diff: known_diff === version ? [] : [{ path: version }] },
    }),
  });
  const query = { ...codeQuery({ pull: keyOf(1), id: "a" }, 2), staleTime: 0 };
  const shown = async () => (await client.fetchQuery(query)).fix.diff;

  const first = await shown();
  expect(first).toEqual([{ path: "first" }]);
  expect(await shown()).toBe(first);
  version = "second";
  expect(await shown()).toEqual([{ path: "second" }]);
  expect(core.requests("item_code").map(({ known_diff }) => known_diff)).toEqual([
    undefined,
    "first",
    "first",
  ]);
});
