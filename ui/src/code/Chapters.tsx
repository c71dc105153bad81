// Cuts a file's diff into chapters, so that rows are worked out only near the screen, and each chapter into
// pieces, so that even fewer are drawn. A piece holds runs of lines, and the gaps between them.

import { memo, type ReactNode, useMemo } from "react";
import type { DiffLine } from "../generated/wire";
import { GapRow } from "./GapRow";
import { Passing } from "./Passing";
import { Piece } from "./Piece";
import { Run, type RunProps } from "./Run";
import { type Gap, isGap, keyOf, LONGEST_LINE, linesOf, type Pair, type Row, runsOf, toRows } from "./rows";
import type { ShownFile } from "./useFile";

const PIECE_ROWS = 60;
const CHAPTER_LINES = 15 * PIECE_ROWS;
/** As in the style sheet. */
const [LINE_HEIGHT, GAP_HEIGHT] = [20, 26];

type Props = Omit<RunProps, "pairs"> & { lines: ShownFile["lines"]; onOpen: ShownFile["open"] };

/** It wraps, or has a note below it. In a split diff, any line may wrap. */
const isTall = (line: DiffLine, margin: Props["margin"]): boolean =>
  line.text.length > LONGEST_LINE || Boolean(margin?.hasNotes(line));

function cut<T extends DiffLine | Row>(
  all: T[],
  most: number,
): { start: number; height: number; own: T[] }[] {
  const parts = [];
  for (let start = 0; start < all.length; start += most) {
    const own = all.slice(start, start + most);
    const height = own.reduce((sum, row) => sum + (isGap(row) ? GAP_HEIGHT : LINE_HEIGHT), 0);
    parts.push({ start, height, own });
  }
  return parts;
}

/** Memoised, because each key in the reply below a fix draws its diff's parent again. */
export const Chapters = memo(function Chapters({ lines, ...shared }: Props): ReactNode {
  const { layout, margin } = shared;
  // A split diff is one chapter, because a cut could part a removed line from the added one beside it.
  const chapters = useMemo(() => cut(lines, layout === "split" ? Infinity : CHAPTER_LINES), [lines, layout]);
  // A chapter that is dropped forgets how high its pieces are, so it must be one whose height can be counted.
  const mustStay = (own: Props["lines"]): boolean =>
    chapters.length === 1 || own.some((line) => !isGap(line) && isTall(line, margin));
  return (
    <div className="code-lines">
      {chapters.map(({ start, height, own }) => (
        <Piece key={start} estimate={height} isPinned={mustStay(own)}>
          {() => <Chapter lines={own} {...shared} />}
        </Piece>
      ))}
    </div>
  );
});

function Chapter({ lines, path, layout, margin, onOpen }: Props): ReactNode {
  const pieces = useMemo(
    () =>
      cut(toRows(lines, layout), PIECE_ROWS).map(({ own, ...place }) => ({ ...place, runs: runsOf(own) })),
    [lines, layout],
  );
  const isNoted = (run: Pair[] | Gap): boolean =>
    margin !== undefined && Array.isArray(run) && run.some((pair) => linesOf(pair).some(margin.hasNotes));
  function draw(run: Pair[] | Gap): ReactNode {
    if (!Array.isArray(run)) return <GapRow key={`gap ${run.start}`} gap={run} onOpen={onOpen} />;
    const needsRows = layout === "split" || run.some(({ left }) => left && isTall(left, margin));
    return (
      <Passing key={keyOf(run[0])} pairs={run} layout={layout} needsRows={needsRows}>
        <Run pairs={run} path={path} layout={layout} margin={margin} />
      </Passing>
    );
  }
  return pieces.map(({ start, height, runs }) => (
    <Piece key={start} estimate={height} isPinned={runs.some(isNoted)}>
      {() => runs.map(draw)}
    </Piece>
  ));
}
