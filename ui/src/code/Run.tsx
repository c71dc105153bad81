// Neighbouring lines of a diff, coloured together and drawn as rows.

import { Fragment, memo, type ReactNode, useState } from "react";
import type { DiffLine } from "../generated/wire";
import { Button } from "../parts/Button";
import { count } from "../words";
import { CodeText, useColours } from "./Code";
import { columnsOf, keyOf, kindOf, type Layout, LONGEST_LINE, linesOf, type Pair, type Side } from "./rows";
import type { Token } from "./syntax";

/** What a review adds to the lines. */
export type Margin = {
  numbers: (line: DiffLine, cells: ReactNode) => ReactNode;
  hasNotes: (line: DiffLine) => boolean;
  notes: (lines: DiffLine[]) => ReactNode;
};

export type RunProps = { pairs: Pair[]; path: string; layout: Layout; margin: Margin | undefined };

export const Run = memo(function Run({ pairs, path, layout, margin }: RunProps): ReactNode {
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
