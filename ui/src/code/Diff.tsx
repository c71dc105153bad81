// A change, file by file, as a unified diff.

import { type ReactNode, useState } from "react";
import type { DiffLine, FileDiff } from "../generated/wire";
import { Path } from "./Code";
import { kindOf, MoreLines, useDiffText } from "./DiffParts";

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
  const textOf = useDiffText(lines, path);
  return (
    <div className="code hunk">
      <div className="code-lines">
        {lines.map((line, index) => (
          <div key={`${line.old} ${line.new}`} className={`code-line ${kindOf(line)}`}>
            <span className="code-number">{line.old}</span>
            <span className="code-number">{line.new}</span>
            {textOf(line, index)}
          </div>
        ))}
      </div>
      <MoreLines hidden={hunk.length - lines.length} onShow={() => setIsWhole(true)} />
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
