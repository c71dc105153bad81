// Above the preview: the warning that it is outdated, or the problem that stopped it.

import type { ReactNode } from "react";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import type { Controls } from "./roundState";
import type { Round } from "./useRound";

export function PublishNotes({ round, controls }: { round: Round; controls: Controls }): ReactNode {
  const { isOutdated, problem } = round;
  const { busy, isInterrupted } = controls;
  return (
    <div className="stack publish-notes">
      {isOutdated ? (
        <Note
          tone="warn"
          actions={
            <Button size="small" disabled={busy !== undefined} onClick={() => round.show("remote")}>
              Show the new preview
            </Button>
          }
        >
          <p className="medium">What would go out has changed since this preview.</p>
          <p className="note-next">{problem?.cause ?? "Nothing goes out until you have seen it."}</p>
        </Note>
      ) : (
        <ProblemNote problem={problem}>
          {!isInterrupted && (
            <Button size="small" onClick={() => round.show("remote")}>
              Try again
            </Button>
          )}
        </ProblemNote>
      )}
    </div>
  );
}
