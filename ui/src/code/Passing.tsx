// Lines that fly past in a fast scroll. Drawing each as a row would make megabytes of garbage a jump.

import { type ReactNode, useEffect, useState } from "react";
import { afterJumps, isJumping } from "../pauses";
import { blocksOf, columnsOf, kindOf, type Layout, type Pair } from "./rows";

type Props = {
  pairs: Pair[];
  layout: Layout;
  /** The lines differ in height, so a block could not stand in for them. */
  needsRows: boolean;
  children: ReactNode;
};

/** Draws neighbours of one kind as one block with no colours or marks, and `children` once the jumps end. */
export function Passing({ pairs, layout, needsRows, children }: Props): ReactNode {
  const [isPassing, setIsPassing] = useState(isJumping);
  useEffect(() => {
    if (isPassing) void afterJumps().then(() => setIsPassing(false));
  }, [isPassing]);
  if (!isPassing || needsRows) return children;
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
        <code className="code-text">{lines.map(({ text }) => text).join("\n")}</code>
      </div>
    );
  });
}
