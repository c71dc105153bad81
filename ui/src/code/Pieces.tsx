// Cuts a file's diff into chapters, and those into pieces, so that only what is near the screen takes memory.

import { memo, type ReactNode, useMemo } from "react";
import type { DiffLine } from "../generated/wire";
import { GapRow } from "./GapRow";
import { Passing } from "./Passing";
import { Piece } from "./Piece";
import { Run, type RunProps } from "./Run";
import { type Gap, isGap, keyOf, linesOf, type Pair, type Row, runsOf, toRows } from "./rows";
import type { ShownFile } from "./useFile";

const PIECE_ROWS = 60;
const CHAPTER_LINES = 15 * PIECE_ROWS;
/** As in the style sheet. */
const [LINE_HEIGHT, GAP_HEIGHT] = [20, 26];

type Props = Omit<RunProps, "pairs"> & { lines: ShownFile["lines"]; onOpen: ShownFile["open"] };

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

/** It is not drawn again for each key in the reply below it. */
export const Pieces = memo(function Pieces({ lines, ...shared }: Props): ReactNode {
  const { layout, margin } = shared;
  // A split diff is one chapter, because a cut could part a removed line from the added one beside it.
  const chapters = useMemo(() => cut(lines, layout === "split" ? Infinity : CHAPTER_LINES), [lines, layout]);
  const isNoted = (line: DiffLine | Gap): boolean => !isGap(line) && Boolean(margin?.hasNotes(line));
  return (
    <div className="code-lines">
      {chapters.map(({ start, height, own }) => (
        <Piece
          key={start}
          estimate={height}
          isPinned={start === 0 || (margin !== undefined && own.some(isNoted))}
        >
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
    return (
      <Passing key={keyOf(run[0])} pairs={run} layout={layout} needsRows={isNoted(run)}>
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
