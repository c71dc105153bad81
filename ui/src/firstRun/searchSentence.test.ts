import { expect, test } from "vitest";
import { searchSentence } from "./searchSentence";

test("it accounts for each pull request that was found and is not listed", () => {
  const search = { host: "github.com", login: "me", found: 3, drafts: 2, removed: 1, token_problem: null };
  expect(searchSentence(search)).toBe(
    "Redress looked on github.com for open pull requests that me opened or is assigned to, and found 3. " +
      "Your settings leave out 2 drafts. You removed 1 from the inbox.",
  );
  expect(searchSentence({ ...search, login: null, found: 0, drafts: 0, removed: 0 })).toMatch(
    /that you opened or are assigned to, and found none\.$/,
  );
});
