import { expect, test } from "vitest";
import { deferral } from "./deferral";

const DAY = "2031-01-31";
const open = { until: null, follow_up: false, row: { in_round: false } };
const withIssue = { until: DAY, follow_up: true, row: { in_round: true } };

test.for([
  ["a bare Defer is silent", open, " ", {}, {}],
  ["a bare Defer takes away a day and an issue", withIssue, undefined, {}, {}],
  ["Defer takes the reply", open, "Later. ", {}, { reply: "Later.", follow_up: false }],
  ["a day keeps the question", open, "Why?", { until: DAY }, { reply: "Why?", until: DAY, follow_up: false }],
  [
    "a reply keeps the day and the issue",
    withIssue,
    "In {issue}.",
    {},
    { reply: "In {issue}.", until: DAY, follow_up: true },
  ],
  ["a reply does not name an issue that nobody files", open, "In {issue}.", {}, { follow_up: false }],
  [
    "a filed issue is not asked for again",
    { ...withIssue, row: open.row },
    undefined,
    { until: DAY },
    { until: DAY, follow_up: false },
  ],
] as const)("%s", ([, item, reply, added, expected]) => {
  expect(deferral(item, reply, added)).toEqual(expected);
});
