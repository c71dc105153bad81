// What a conflict's resolution does, and the change that it drops, if it drops one.

import type { ReactNode } from "react";
import { PartialDiff } from "../code/Diff";
import type { FileDiff, OnItem, ResolutionView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";

/** No commit has the file on either side of these diffs, so they offer no further lines. */
export function ResolutionDiff({ files }: { files: FileDiff[] }): ReactNode {
  return files.map(
    (file) =>
      file.hunks.length > 0 && (
        <div key={file.path}>
          <PartialDiff file={file} />
        </div>
      ),
  );
}

type Props = { at: OnItem; resolution: ResolutionView; isRename: boolean; onEdit: (() => void) | undefined };

export function Resolution({ at, resolution, isRename, onEdit }: Props): ReactNode {
  const adjust = useCommand("adjust");
  const { summary, agent_summary, diff, dropped, digest } = resolution;
  return (
    <>
      {dropped.length > 0 && (
        <>
          <Note
            tone="warn"
            actions={
              <>
                {!isRename && (
                  <Button size="small" onClick={onEdit}>
                    Put it back…
                  </Button>
                )}
                <Button
                  size="small"
                  isBusy={adjust.isPending}
                  onClick={() => adjust.mutate({ ...at, change: { kind: "anyway", digest } })}
                >
                  I mean to drop it
                </Button>
              </>
            }
          >
            {isRename
              ? "The resolution is held back, because taking one side's name also drops this change of the other side's."
              : "The resolution is held back, because it drops this change, which did not conflict."}
          </Note>
          <figure className="card" aria-label="The dropped change">
            <ResolutionDiff files={dropped} />
          </figure>
          <ProblemNote problem={adjust.error} />
        </>
      )}
      <div className="card">
        <p className="card-header">
          <span className="clip">{summary}</span>
        </p>
        {agent_summary && <p className="conflict-said dim">It says: {agent_summary}</p>}
        <ResolutionDiff files={diff} />
      </div>
    </>
  );
}
