import { expect, test } from "vitest";
import { keyOf, pull, row } from "../testing/fixtures";
import { arranger } from "./arrange";
import { pullIndex } from "./queue";

const LISTING = { scope: { view: "waiting" }, grouping: "none", sorting: "priority", filters: [] };
const STATE = { found: undefined, closed: new Set(), pin: undefined };
const arrange = (pulls, listing, state) =>
  arranger({ ...LISTING, ...listing })(pulls, { ...STATE, ...state });

/** An item as its id, a group as "title (open items)", and a section as "[view]". */
const outline = ({ lines }) =>
  lines.map((line) => {
    if (line.kind === "item") return line.at.id;
    return line.kind === "group" ? `${line.title} (${line.count})` : `[${line.view}]`;
  });

const BOT = { login: "a-bot", is_bot: true };
const PULLS = [
  pull(1, [
    row("a", { rank: 2, severity: "minor", path: "src/z.js", line: 10 }),
    row("b", { rank: 0, author: BOT }),
  ]),
  pull(2, [
    row("c", { rank: 3, severity: "critical", path: "src/z.js", line: 9, author: BOT }),
    row("d", { rank: 1, severity: "major", path: "src/m.js", line: 20 }),
  ]),
];

test.each([
  ["priority", "bdac"],
  ["severity", "cdba"],
  ["file", "dcab"],
  ["reviewer", "bcda"],
])("sorting by %s", (sorting, expected) => {
  expect(outline(arrange(PULLS, { sorting }))).toEqual([...expected]);
});

test.each([
  ["pull", ["Pull request 2 (2)", "d", "c", "Pull request 1 (2)", "b", "a"]],
  ["file", ["m.js (1)", "d", "z.js (2)", "a", "c", "Not on a file (1)", "b"]],
  ["reviewer", ["reviewer-a (2)", "d", "a", "a-bot (2)", "b", "c"]],
])("grouping by %s", (grouping, expected) => {
  expect(outline(arrange(PULLS, { grouping }))).toEqual(expected);
});

test("deciding the most severe item moves it to its section, and leaves its group in place", () => {
  const [c, d] = PULLS[1].items;
  const after = pull(2, [
    { ...c, view: "decided", decision: "decline" },
    { ...d, severity: "nitpick" },
  ]);
  expect(outline(arrange([PULLS[0], after], { grouping: "pull" })).slice(0, 4)).toEqual([
    "Pull request 2 (1)",
    "d",
    "[decided]",
    "c",
  ]);
});

test("a folded group lists no items, and still counts them as open", () => {
  const queue = arrange(PULLS, { grouping: "pull" }, { closed: new Set([`pull ${keyOf(2)}`]) });
  expect(outline(queue)).toEqual(["Pull request 2 (2)", "Pull request 1 (2)", "b", "a"]);
  expect(queue.open).toHaveLength(4);
});

test("values of one filter are alternatives, every filter must hold, and the rest is counted", () => {
  const filters = [
    { facet: "severity", value: "critical" },
    { facet: "severity", value: "major" },
  ];
  expect(outline(arrange(PULLS, { filters }))).toEqual(["d", "c"]);
  const queue = arrange(PULLS, { filters: [...filters, { facet: "from", value: "bots" }] });
  expect([outline(queue), queue.hidden]).toEqual([["c"], 3]);
});

test("a duplicate has no line of its own, and a filter or a search finds it through its lead", () => {
  const pulls = [pull(1, [row("lead"), row("copy", { lead: "lead", author: BOT }), row("other")])];
  expect(outline(arrange(pulls))).toEqual(["lead", "other"]);
  expect(outline(arrange(pulls, { filters: [{ facet: "from", value: "bots" }] }))).toEqual(["lead"]);
  expect(outline(arrange(pulls, {}, { found: new Map([[keyOf(1), new Set(["copy"])]]) }))).toEqual(["lead"]);
});

test("the cursor's item keeps its place when a sync removes it", () => {
  const pin = { item: pullIndex(PULLS[1]).byId.get("d"), section: "waiting" };
  const after = [PULLS[0], pull(2, [PULLS[1].items[0]])];
  expect(outline(arrange(after, {}, { pin }))).toEqual([..."bdac"]);
});

test("one pull request's scope lists all its views, and no other pull request", () => {
  const pulls = [pull(1, [row("a", { view: "done" }), row("b", { view: "deferred" }), row("e")]), PULLS[1]];
  const queue = arrange(pulls, { scope: { pull: keyOf(1) }, grouping: "pull" });
  expect(outline(queue)).toEqual(["e", "[deferred]", "b", "[done]", "a"]);
});

test("an arranger that is used again follows a pull request that changes or leaves", () => {
  const again = arranger(LISTING);
  again(PULLS, STATE);
  const changed = pull(2, [row("new", { rank: 1 })]);
  expect(outline(again([PULLS[0], changed], STATE))).toEqual(["b", "new", "a"]);
  expect(outline(again([changed], STATE))).toEqual(["new"]);
});
