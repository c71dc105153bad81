// A change, file by file, as a unified diff.

import { type ReactNode, useState } from "react";
import type { DiffLine, FileDiff } from "../generated/wire";
import { Button } from "../parts/Button";
import { count } from "../words";
import { CodeText, Path, useColours } from "./Code";

/** A longer hunk waits for a click, so that a huge change does not stall the window. */
const FIRST_LINES = 300;

export function Diff({ files, hidesOnlyPath }: { files: FileDiff[]; hidesOnlyPath?: string }): ReactNode {
  return files.map((file) => (
    <figure key={file.path} className="diff" aria-label={`Changes to ${file.path}`}>
      {(files.length > 1 || file.path !== hidesOnlyPath || file.note) && (
        <figcaption className="row">
          <Path path={file.path} />
          {file.note && <span className="meta">{file.note}</span>}
        </figcaption>
      )}
      {file.hunks.map((hunk) => (
        <Hunk key={`${hunk[0]?.old} ${hunk[0]?.new}`} path={file.path} hunk={hunk} />
      ))}
    </figure>
  ));
}

function Hunk({ path, hunk }: { path: string; hunk: DiffLine[] }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const lines = isWhole ? hunk : hunk.slice(0, FIRST_LINES);
  // Each side is parsed by itself, because the two interleaved are not a program.
  const before = useColours(
    lines.map((line) => (line.old === null ? "" : line.text)),
    path,
  );
  const after = useColours(
    lines.map((line) => (line.new === null ? "" : line.text)),
    path,
  );
  return (
    <div className="code hunk">
      <div className="code-lines">
        {lines.map((line, index) => {
          const [kind, sign] =
            line.old === null ? ["is-added", "+"] : line.new === null ? ["is-removed", "-"] : ["", ""];
          return (
            <div key={`${line.old} ${line.new}`} className={`code-line ${kind}`}>
              <span className="code-number">{line.old}</span>
              <span className="code-number">{line.new}</span>
              <span className="code-sign">{sign}</span>
              <CodeText
                text={line.text}
                tokens={(line.new === null ? before : after)?.[index]}
                marks={line.marks}
              />
            </div>
          );
        })}
      </div>
      {lines.length < hunk.length && (
        <Button look="quiet" onClick={() => setIsWhole(true)}>
          Show {count(hunk.length - lines.length, "more line")}
        </Button>
      )}
    </div>
  );
}

export function DiffSize({ files }: { files: FileDiff[] }): ReactNode {
  if (files.length === 0) return null;
  const sum = (side: "added" | "removed"): number => files.reduce((total, file) => total + file[side], 0);
  return (
    <span className="diff-size meta figure">
      <span className="ok">+{sum("added")}</span> <span className="danger">−{sum("removed")}</span>
    </span>
  );
}
