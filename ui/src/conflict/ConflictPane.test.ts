import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import { createElement } from "react";
import { expect, test, vi } from "vitest";
import { client } from "../queries";
import { core, delayed, settle } from "../testing/fakeCore";
import { itemView, keyOf, pull, row } from "../testing/fixtures";
import { press } from "../testing/render";
import { ConflictPane } from "./ConflictPane";

vi.mock("./ResolveDialog", () => ({ ResolveDialog: () => "The editor" }));

test("a conflict shows only once its keys work", async () => {
  const [own, item] = [row("conflict-1", { kind: "conflict" }), delayed()];
  const side = { path: "a.txt", commits: [] };
  core.answer({
    item: () => item.promise,
    conflict: () => ({ path: "a.txt", kind: "text", mine: side, theirs: side, hunks: [] }),
  });
  const props = { at: { pull: keyOf(1), id: own.id }, pull: pull(1, [own]), onSnapshot: () => {} };
  render(createElement(QueryClientProvider, { client }, createElement(ConflictPane, props)));
  await settle();
  expect(screen.queryByRole("article")).toBeNull();
  item.resolve(itemView(own));
  await settle();
  expect(screen.queryByRole("article")).not.toBeNull();
  press("i");
  expect(document.body.textContent).toContain("The editor");
});
