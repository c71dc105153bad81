// Lines of code: coloured, with the words that changed marked.

import { type ReactNode, startTransition, useEffect, useState } from "react";
import { fileName } from "../words";
import { loadSyntax } from "./loadSyntax";
import type { Token } from "./syntax";
import "./code.css";

/** The tokens of each line, once the language's parser has loaded. */
export function useColours(lines: string[], path: string): Token[][] | undefined {
  const text = lines.join("\n");
  const [coloured, setColoured] = useState<{ text: string; lines?: Token[][] }>();
  useEffect(() => {
    let isWanted = true;
    void loadSyntax()
      .then((syntax) => (isWanted ? syntax.colour(text, path) : undefined))
      // Colours can wait for a key or a frame.
      .then((tokens) => isWanted && startTransition(() => setColoured({ text, lines: tokens })));
    return () => {
      isWanted = false;
    };
  }, [text, path]);
  return coloured?.text === text ? coloured.lines : undefined;
}

type Props = { text: string; tokens: Token[] | undefined; marks?: [number, number][] };

export function CodeText({ text, tokens = [{ text, className: "" }], marks = [] }: Props): ReactNode {
  const pieces: ReactNode[] = [];
  const edges = marks.flat();
  let start = 0;
  for (const token of tokens) {
    const end = start + token.text.length;
    for (const cut of [...edges.filter((edge) => edge > start && edge < end), end]) {
      if (cut === start) continue;
      const isMarked = marks.some(([from, to]) => from <= start && start < to);
      const className = `${token.className}${isMarked ? " is-word" : ""}`;
      const piece = text.slice(start, cut);
      pieces.push(
        className ? (
          <span key={start} className={className}>
            {piece}
          </span>
        ) : (
          piece
        ),
      );
      start = cut;
    }
  }
  return <code className="code-text">{pieces}</code>;
}

export function Path({ path }: { path: string }): ReactNode {
  const name = fileName(path);
  return (
    <span className="path mono" title={path}>
      <span className="dim clip">{path.slice(0, -name.length)}</span>
      <span className="clip">{name}</span>
    </span>
  );
}

/** What a program printed. */
export function Output({
  lines,
  isFailure,
  isCause,
}: {
  lines: string[];
  isFailure?: boolean;
  isCause?: boolean;
}): ReactNode {
  if (lines.length === 0) return null;
  // The reversed column keeps the end in view as lines arrive.
  return (
    <div className={`output ${isFailure ? "is-failure" : ""} ${isCause ? "is-cause" : ""}`}>
      <pre>{lines.join("\n")}</pre>
    </div>
  );
}
