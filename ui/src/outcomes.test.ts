import { expect, test } from "vitest";
import { earlierWords } from "./outcomes";

test.each([
  ["answer", false, "You answered this earlier."],
  ["answer", true, "You wrote a reply earlier, but it was not sent."],
  ["decline", true, "You chose to decline this earlier. That was not published."],
])("an earlier %s, unsent: %s", (outcome, is_unsent, expected) => {
  expect(earlierWords({ outcome, is_unsent, when: "earlier" })).toBe(expected);
});
