// A change, file by file.

import type { ReactNode } from "react";
import type { DiffSource, FileDiff, OnCommit } from "../generated/wire";
import { ProblemNote } from "../parts/Note";
import { Loading } from "../parts/States";
import { useAnswer } from "../queries";
import { Path } from "./Code";
import { DiffLines } from "./DiffLines";
import { useLayout } from "./DiffTools";
import { useFile } from "./useFile";

type Props = { files: FileDiff[]; source: DiffSource; hidesOnlyPath?: string };

export function Diff({ files, source, hidesOnlyPath }: Props): ReactNode {
  return files.map((file) => (
    <figure key={file.path} className="diff" aria-label={`Changes to ${file.path}`}>
      {(files.length > 1 || file.path !== hidesOnlyPath || file.note) && (
        <figcaption className="row">
          <Path path={file.path} />
          {file.note && <span className="meta">{file.note}</span>}
        </figcaption>
      )}
      <File file={file} source={source} />
    </figure>
  ));
}

function File({ file, source }: { file: FileDiff; source: DiffSource }): ReactNode {
  return <DiffLines file={useFile(file, source)} layout={useLayout()} />;
}

/** Some lines of a file's diff. What lies around them may have changed too, so no unchanged lines are offered. */
export function PartialDiff({ file }: { file: FileDiff }): ReactNode {
  const layout = useLayout();
  return file.hunks.map((lines) => (
    <div key={`${lines[0]?.old} ${lines[0]?.new}`} className="diff-part">
      <DiffLines file={{ path: file.path, lines, problem: null, open: () => {} }} layout={layout} />
    </div>
  ));
}

/** What a commit in Redress's clone changes. */
export function CommitDiff({ at }: { at: OnCommit }): ReactNode {
  const { data, error } = useAnswer("commit_diff", at);
  if (error) return <ProblemNote problem={error} tone="warn" />;
  if (!data) return <Loading>Reading the commit…</Loading>;
  if (data.length === 0) return <p className="meta diff-remark">This commit changes no file.</p>;
  return <Diff files={data} source={{ commit: at }} />;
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
