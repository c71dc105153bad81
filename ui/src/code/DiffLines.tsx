// The lines of one file's diff. Every diff in the window is drawn here.

import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from "lucide-react";
import { Fragment, memo, type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { DiffLine, LineRange } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { count } from "../words";
import { CodeText, useColours } from "./Code";
import { Passing } from "./Passing";
import { Piece } from "./Piece";
import {
  columnsOf,
  type Gap,
  isGap,
  kindOf,
  type Layout,
  LONGEST_LINE,
  linesOf,
  type Pair,
  type Row,
  type Side,
  toRows,
} from "./rows";
import type { Token } from "./syntax";
import type { ShownFile } from "./useFile";

const PIECE_ROWS = 60;
/** As in the style sheet. */
const [LINE_HEIGHT, GAP_HEIGHT] = [20, 26];
/** How many unchanged lines one press shows. */
const STEP = 20;

/** What a review adds to the lines. */
export type Margin = {
  numbers: (line: DiffLine, cells: ReactNode) => ReactNode;
  hasNotes: (line: DiffLine) => boolean;
  notes: (lines: DiffLine[]) => ReactNode;
};

type Props = { file: ShownFile; layout: Layout; margin?: Margin };

const below = (gap: Gap): LineRange => ({ start: gap.start, end: Math.min(gap.end, gap.start + STEP - 1) });
const above = (gap: Gap): LineRange => ({ start: Math.max(gap.start, gap.end - STEP + 1), end: gap.end });

export function DiffLines({ file, layout: wanted, margin }: Props): ReactNode {
  // A file that is all new or all gone would leave one side empty.
  const isOneSided = useMemo(
    () => (["old", "new"] as const).some((side) => file.lines.every((line) => !isGap(line) && !line[side])),
    [file.lines],
  );
  const layout = wanted === "split" && isOneSided ? "unified" : wanted;
  const pieces = useMemo(() => {
    const rows = toRows(file.lines, layout);
    const starts = Array.from({ length: Math.ceil(rows.length / PIECE_ROWS) }, (_, n) => n * PIECE_ROWS);
    return starts.map((start) => {
      const own = rows.slice(start, start + PIECE_ROWS);
      const height = own.reduce((sum, row) => sum + (isGap(row) ? GAP_HEIGHT : LINE_HEIGHT), 0);
      return { start, height, runs: runsOf(own) };
    });
  }, [file.lines, layout]);
  const gaps = useMemo(() => file.lines.filter(isGap), [file.lines]);

  const box = useRef<HTMLDivElement>(null);
  const expand = useEffectEvent((event: Event) => {
    if ((event as CustomEvent).detail === "all") return file.open({ start: 1, end: Infinity });
    for (const gap of gaps) {
      if (!gap.isFirst) file.open(below(gap));
      if (!gap.isLast) file.open(above(gap));
    }
  });
  useEffect(() => {
    const [element, listener] = [box.current, (event: Event): void => expand(event)];
    element?.addEventListener("expand", listener);
    return () => element?.removeEventListener("expand", listener);
  }, []);

  const isNoted = (run: Pair[] | Gap): boolean =>
    Array.isArray(run) && run.some((pair) => linesOf(pair).some((line) => margin?.hasNotes(line)));
  function draw(run: Pair[] | Gap): ReactNode {
    if (!Array.isArray(run)) return <GapRow key={`gap ${run.start}`} gap={run} onOpen={file.open} />;
    return (
      <Passing key={keyOf(run[0])} pairs={run} layout={layout} needsRows={isNoted(run)}>
        <Run pairs={run} path={file.path} layout={layout} margin={margin} />
      </Passing>
    );
  }
  const digits = String(file.lines.findLast((line): line is DiffLine => !isGap(line))?.new ?? 0).length;
  return (
    <div
      ref={box}
      className={`code diff-lines is-${layout} ${digits > 4 ? "is-long" : ""}`}
      tabIndex={layout === "split" ? undefined : 0}
      data-has-gaps={gaps.length > 0}
    >
      <ProblemNote problem={file.problem} tone="warn" />
      <div className="code-lines">
        {pieces.map(({ start, height, runs }) => (
          <Piece key={start} estimate={height} isPinned={margin !== undefined && runs.some(isNoted)}>
            {() => runs.map(draw)}
          </Piece>
        ))}
      </div>
    </div>
  );
}

const keyOf = (pair: Pair | undefined): string => `${pair?.left?.old} ${pair?.right?.new}`;

/** Lines are coloured a run at a time, because what a gap hides may close a string or a comment. */
function runsOf(rows: Row[]): (Pair[] | Gap)[] {
  const found: (Pair[] | Gap)[] = [];
  for (const row of rows) {
    const last = found.at(-1);
    if (isGap(row)) found.push(row);
    else if (Array.isArray(last)) last.push(row);
    else found.push([row]);
  }
  return found;
}

type RunProps = { pairs: Pair[]; path: string; layout: Layout; margin: Margin | undefined };

const Run = memo(function Run({ pairs, path, layout, margin }: RunProps): ReactNode {
  // Each side is parsed by itself, because the two interleaved are not a program.
  const side = (line: DiffLine | undefined, name: Side): string =>
    line?.[name] && line.text.length <= LONGEST_LINE ? line.text : "";
  const before = useColours(
    pairs.map(({ left }) => side(left, "old")),
    path,
  );
  const after = useColours(
    pairs.map(({ right }) => side(right, "new")),
    path,
  );

  function draw(line: DiffLine | undefined, index: number, columns: Side[]): ReactNode {
    if (!line) return <div className="code-line is-absent" />;
    const cells = columns.map((name) => (
      <span key={name} className="code-number">
        {line[name]}
      </span>
    ));
    const { className, sign } = kindOf(line);
    return (
      <div className={`code-line ${className}`}>
        {margin ? margin.numbers(line, cells) : cells}
        <span className="code-sign">{sign}</span>
        <LineText line={line} tokens={(line.new === null ? before : after)?.[index]} />
      </div>
    );
  }

  return pairs.map((pair, index) => (
    <Fragment key={keyOf(pair)}>
      {layout === "split" ? (
        <div className="line-pair">
          {draw(pair.left, index, ["old"])}
          {draw(pair.right, index, ["new"])}
        </div>
      ) : (
        draw(pair.left, index, columnsOf(layout))
      )}
      {margin && linesOf(pair).some(margin.hasNotes) && margin.notes(linesOf(pair))}
    </Fragment>
  ));
});

function LineText({ line, tokens }: { line: DiffLine; tokens: Token[] | undefined }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const { text, marks } = line;
  if (text.length <= LONGEST_LINE) return <CodeText text={text} tokens={tokens} marks={marks} />;
  return (
    <span className="long-line">
      <CodeText text={isWhole ? text : text.slice(0, LONGEST_LINE)} tokens={undefined} marks={marks} />
      {!isWhole && (
        <Button look="link" onClick={() => setIsWhole(true)}>
          Show {count(text.length - LONGEST_LINE, "more character")}
        </Button>
      )}
    </span>
  );
}

function GapRow({ gap, onOpen }: { gap: Gap; onOpen: (range: LineRange) => void }): ReactNode {
  const hidden = gap.end - gap.start + 1;
  const step = (range: LineRange, Icon: typeof UnfoldVertical): ReactNode => (
    <button
      type="button"
      className="row"
      aria-label={`Show lines ${range.start} to ${range.end}`}
      onClick={() => onOpen(range)}
    >
      <Icon />
      {STEP}
    </button>
  );
  return (
    <div className="diff-gap meta">
      <button type="button" className="row" title="Show them all" onClick={() => onOpen(gap)}>
        <UnfoldVertical />
        {count(hidden, "unchanged line")}
      </button>
      {hidden > STEP && !gap.isFirst && step(below(gap), ArrowDownFromLine)}
      {hidden > STEP && !gap.isLast && step(above(gap), ArrowUpFromLine)}
    </div>
  );
}
