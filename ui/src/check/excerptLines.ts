// Finds the lines of an excerpt that its title was made from, so that the eye lands on them.

/** A shorter line, such as "Error", could be part of any title. */
const SHORTEST = 8;
/** With more lines than this before the cause, only `CONTEXT` of them show at first. */
const MOST_BEFORE = 8;
const CONTEXT = 3;

type Line = { text: string; isCause: boolean };

const wordsOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();

/** `start` is the first line to show while the excerpt is folded. */
export function excerptLines(title: string, excerpt: string): { lines: Line[]; start: number } {
  const named = wordsOf(title);
  const lines = excerpt.split("\n").map((text) => {
    const own = wordsOf(text);
    const isCause =
      Math.min(own.length, named.length) >= SHORTEST && (named.includes(own) || own.includes(named));
    return { text, isCause };
  });
  const first = lines.findIndex(({ isCause }) => isCause);
  return { lines, start: first > MOST_BEFORE ? first - CONTEXT : 0 };
}
