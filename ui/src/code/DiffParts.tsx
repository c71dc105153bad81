// What every view of a hunk shares: a line's look, its signed and coloured text, and the way to the rest.

import type { ReactNode } from "react";
import type { DiffLine } from "../generated/wire";
import { Button } from "../parts/Button";
import { count } from "../words";
import { CodeText, useColours } from "./Code";

export function kindOf(line: DiffLine): string {
  return line.old === null ? "is-added" : line.new === null ? "is-removed" : "";
}

/** Returns what draws one of `lines`, given with its index. */
export function useDiffText(lines: DiffLine[], path: string): (line: DiffLine, index: number) => ReactNode {
  // Each side is parsed by itself, because the two interleaved are not a program.
  const side = (name: "old" | "new"): string[] => lines.map((line) => (line[name] === null ? "" : line.text));
  const before = useColours(side("old"), path);
  const after = useColours(side("new"), path);
  return (line, index) => (
    <>
      <span className="code-sign">{line.old === null ? "+" : line.new === null ? "-" : ""}</span>
      <CodeText text={line.text} tokens={(line.new === null ? before : after)?.[index]} marks={line.marks} />
    </>
  );
}

export function MoreLines({ hidden, onShow }: { hidden: number; onShow: () => void }): ReactNode {
  if (hidden === 0) return null;
  return (
    <Button look="quiet" onClick={onShow}>
      Show {count(hidden, "more line")}
    </Button>
  );
}
