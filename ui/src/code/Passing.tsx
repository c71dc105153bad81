// Lines that fly past while the scroll bar is dragged. Drawing each as a row would make megabytes of garbage a jump.

import { type ReactNode, useEffect, useState } from "react";
import { afterJumps, isJumping } from "../pauses";
import { blocksOf, columnsOf, kindOf, type Layout, LONGEST_LINE, type Pair } from "./rows";

type Props = {
  pairs: Pair[];
  layout: Layout;
  /** Something stands between the lines, such as a note. */
  needsRows: boolean;
  children: ReactNode;
};

/** Draws neighbours of one kind as a single tall row, which looks the same, and `children` once the jumps end. */
export function Passing({ pairs, layout, needsRows, children }: Props): ReactNode {
  const [isPassing, setIsPassing] = useState(isJumping);
  useEffect(() => {
    if (isPassing) void afterJumps().then(() => setIsPassing(false));
  }, [isPassing]);
  // The lines of a split diff wrap, each to a height of its own.
  if (!isPassing || needsRows || layout === "split") return children;
  return blocksOf(pairs).map((lines) => {
    const { className, sign } = kindOf(lines[0]);
    return (
      <div key={`${lines[0].old} ${lines[0].new}`} className={`code-line is-block ${className}`}>
        {columnsOf(layout).map((name) => (
          <span key={name} className="code-number">
            {lines.map((line) => line[name]).join("\n")}
          </span>
        ))}
        <span className="code-sign">{`${sign}\n`.repeat(lines.length)}</span>
        <code className="code-text">{lines.map(({ text }) => text.slice(0, LONGEST_LINE)).join("\n")}</code>
      </div>
    );
  });
}
