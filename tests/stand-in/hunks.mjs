// Reads unified diffs: the hunk that GitHub attaches to a comment, and where lines are after later commits.

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The hunks of one file's diff. Each row knows its number on the LEFT and on the RIGHT, where it has one. */
export function parseHunks(diff) {
  const hunks = [];
  let left = 0;
  let right = 0;
  for (const text of diff.replace(/\n$/, "").split("\n")) {
    const header = HEADER.exec(text);
    if (header) {
      const [oldStart, oldCount, newStart, newCount] = header.slice(1).map((count) => Number(count ?? 1));
      hunks.push({ header: text, oldStart, oldCount, newCount, rows: [] });
      [left, right] = [oldStart, newStart];
    } else if (hunks.length > 0) {
      const has = (absentWhen) => text[0] !== absentWhen && text[0] !== "\\";
      hunks.at(-1).rows.push({ text, LEFT: has("+") ? left++ : null, RIGHT: has("-") ? right++ : null });
    }
  }
  return hunks;
}

/** The hunk cut off at the commented line, with its header's counts left as they were. Null outside the diff. */
export function hunkUpTo(diff, side, line) {
  for (const { header, rows } of parseHunks(diff)) {
    const last = rows.findIndex((row) => row[side] === line);
    if (last >= 0) return [header, ...rows.slice(0, last + 1).map((row) => row.text)].join("\n");
  }
  return null;
}

/** How far a diff with no context moves the lines `start..=end`, or null if it changes them. */
export function shiftOf(diff, start, end) {
  let shift = 0;
  for (const { oldStart, oldCount, newCount } of parseHunks(diff)) {
    // A hunk that only inserts names the line before the insertion.
    const first = oldCount === 0 ? oldStart + 1 : oldStart;
    if (first + oldCount <= start) shift += newCount - oldCount;
    else if (first <= end) return null;
  }
  return shift;
}
