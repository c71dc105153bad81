// What became of the items that the cursor has left behind: the last decision, and any that failed.

import type { ReactNode } from "react";
import type { OnItem } from "../generated/wire";
import { AlwaysDecline } from "../item/AlwaysDecline";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { itemKey } from "../place";
import { DECIDED } from "../words";
import type { Decisions } from "./useDecisions";

type Props = {
  decisions: Decisions;
  cursor: OnItem | undefined;
  onShow: (at: OnItem) => void;
  onUndo: (() => void) | undefined;
};

export function AfterDeciding({
  decisions: { last, failures, dismiss },
  cursor,
  onShow,
  onUndo,
}: Props): ReactNode {
  const isShown = (at: OnItem): boolean => cursor !== undefined && itemKey(at) === itemKey(cursor);
  return (
    <>
      <div className="stack decision-failures">
        {failures.map(({ at, about, problem }) => (
          <ProblemNote key={itemKey(at)} about={about} problem={problem}>
            {!isShown(at) && (
              <Button size="small" onClick={() => onShow(at)}>
                Show it
              </Button>
            )}
            <Button size="small" onClick={() => dismiss(at)}>
              Dismiss
            </Button>
          </ProblemNote>
        ))}
      </div>
      {last && !isShown(last.at) && (
        <div className="row meta last-decision" role="status">
          <span className="grow clip">
            <span className="medium">{DECIDED[last.decision]}</span> “{last.title}”
          </span>
          {last.decision === "decline" && <AlwaysDecline key={itemKey(last.at)} at={last.at} look="link" />}
          {!cursor && (
            <Button look="quiet" size="small" keys="U" onClick={onUndo}>
              Undo
            </Button>
          )}
        </div>
      )}
    </>
  );
}
