import { expect, test } from "vitest";
import { colour } from "./syntax";

const Q = "'''";

/** `s` for each line that is all string, and `.` for any other. */
async function strings(path, lines) {
  const tokens = await colour(lines.join("\n"), path);
  expect(tokens.map((line) => line.map(({ text }) => text).join(""))).toEqual(lines);
  const isString = ({ text, className }) => className === "syn-string" || text.trim() === "";
  return tokens.map((line) => (line.every(isString) ? "s" : ".")).join("");
}

test.each([
  ["begins at the closing quotes", "a.py", [`    ${Q}`, "    total = 1", "    return total"], "s.."],
  ["begins inside the string", "a.py", ["    Adds it all up.", '    """', "    return total"], "ss."],
  [
    "closes one and opens the next",
    "a.py",
    [`    ${Q}`, "    return 1", "def two():", `    ${Q}`, "    Gives a two."],
    "s..ss",
  ],
  [
    "holds a whole string",
    "a.py",
    ["def one():", `    ${Q}`, "    Gives a one.", `    ${Q}`, "    return 1"],
    ".sss.",
  ],
  [
    "begins at the opening quotes",
    "a.py",
    [`    ${Q}`, "    Gives a one.", `    ${Q}`, "    return 1"],
    "sss.",
  ],
  ["ends inside the string", "a.py", ["def one():", `    ${Q}`, "    Gives a one."], ".ss"],
  ["begins at the end of a template", "a.js", ["the last words`;", "const total = 1;"], ".."],
  ["holds a template and an open brace", "a.js", ["if (a) {", "  say(`one`);", "  const total = 1;"], "..."],
])("an excerpt that %s is coloured as in its file", async (_, path, lines, expected) => {
  expect(await strings(path, lines)).toBe(expected);
});
