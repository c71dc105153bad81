// A file's hunks as the rows that are drawn: lines, alone or side by side, and the gaps between them.

import type { DiffLine, FileDiff, LineRange } from "../generated/wire";

/** The rest of a longer line waits for a click, because laying out a generated file stalls the window. */
export const LONGEST_LINE = 2000;

export type Side = "old" | "new";

/** `plain` is for a file that is no change, and has one column of numbers. */
export type Layout = "unified" | "split" | "plain";

/** Unchanged lines that are hidden, by their new numbers. */
export type Gap = LineRange & { isFirst: boolean; isLast: boolean };

/** Both are one line, but in a split diff, where either can be absent. */
export type Pair = { left?: DiffLine; right?: DiffLine };
export type Row = Pair | Gap;

export const isGap = (row: DiffLine | Row): row is Gap => "start" in row;

/** The file from top to bottom. `text` holds its lines, of which `opened` are to be shown. */
export function withGaps(file: FileDiff, opened: LineRange[], text: string[] = []): (DiffLine | Gap)[] {
  const all: (DiffLine | Gap)[] = [];
  let [old, now] = [0, 0];
  function fillTo(end: number): void {
    const shift = old - now;
    const hide = (to: number): void => {
      if (to > now) all.push({ start: now + 1, end: to, isFirst: now === 0, isLast: to === file.length });
      now = Math.max(now, to);
    };
    for (const range of ranges) {
      const last = Math.min(range.end, end, text.length);
      if (range.start > last) continue;
      hide(range.start - 1);
      for (; now < last; now++)
        all.push({ old: now + 1 + shift, new: now + 1, text: text[now] ?? "", marks: [] });
    }
    hide(end);
    old = now + shift;
  }
  const ranges = [...opened].sort((a, b) => a.start - b.start);
  for (const hunk of file.hunks) {
    fillTo((hunk[0]?.new ?? 0) - 1);
    for (const line of hunk) {
      all.push(line);
      [old, now] = [line.old ?? old, line.new ?? now];
    }
  }
  if (file.hunks.length > 0) fillTo(file.length);
  return all;
}

export function toRows(lines: (DiffLine | Gap)[], layout: Layout): Row[] {
  const rows: Row[] = [];
  // The removed lines from this row on still wait for an added one to stand beside them.
  let alone = 0;
  for (const line of lines) {
    const partner = rows[alone];
    if (isGap(line)) {
      alone = rows.push(line);
    } else if (layout !== "split" || (line.old !== null && line.new !== null)) {
      alone = rows.push({ left: line, right: line });
    } else if (line.new === null) {
      rows.push({ left: line });
    } else if (partner && !isGap(partner)) {
      partner.right = line;
      alone++;
    } else {
      alone = rows.push({ right: line });
    }
  }
  return rows;
}

export const linesOf = ({ left, right }: Pair): DiffLine[] =>
  [...new Set([left, right])].filter((line) => line !== undefined);

export const columnsOf = (layout: Layout): Side[] => (layout === "plain" ? ["new"] : ["old", "new"]);

const ADDED = { className: "is-added", sign: "+" };
const REMOVED = { className: "is-removed", sign: "-" };
const UNCHANGED = { className: "", sign: "" };

export const kindOf = (line: DiffLine): typeof UNCHANGED =>
  line.old === null ? ADDED : line.new === null ? REMOVED : UNCHANGED;

type Block = [DiffLine, ...DiffLine[]];

/** The lines of a unified diff, with neighbours of one kind together. */
export function blocksOf(pairs: Pair[]): Block[] {
  const blocks: Block[] = [];
  for (const { left: line } of pairs) {
    if (!line) continue;
    const last = blocks.at(-1);
    if (last && kindOf(last[0]) === kindOf(line)) last.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

export const keyOf = (pair: Pair | undefined): string => `${pair?.left?.old} ${pair?.right?.new}`;

/** Lines are coloured a run at a time, because what a gap hides may close a string or a comment. */
export function runsOf(rows: Row[]): (Pair[] | Gap)[] {
  const found: (Pair[] | Gap)[] = [];
  for (const row of rows) {
    const last = found.at(-1);
    if (isGap(row)) found.push(row);
    else if (Array.isArray(last)) last.push(row);
    else found.push([row]);
  }
  return found;
}
