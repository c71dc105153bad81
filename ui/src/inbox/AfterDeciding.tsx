// What became of the items that the cursor has left behind: the last decision, and any that failed.

import type { ReactNode } from "react";
import type { OnItem } from "../generated/wire";
import { AlwaysDecline } from "../item/AlwaysDecline";
import { ALL_OUTCOMES, OUTCOMES } from "../outcomes";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { itemKey } from "../place";
import { ADVICE, count, isConflict } from "../words";
import { itemAt } from "./queue";
import type { ItemDecision } from "./undo";
import type { Decisions } from "./useDecisions";

const SHOWN_FAILURES = 5;

type Props = {
  decisions: Decisions;
  cursor: OnItem | undefined;
  onShow: (at: OnItem) => void;
  onUndo: (() => void) | undefined;
};

const pastOf = ({ at, outcome }: ItemDecision): string =>
  outcome === "implement" && isConflict(at.id) ? "Resolved" : OUTCOMES[outcome].past;

/** "3 items implemented, 2 declined". */
function totals(decided: ItemDecision[]): string {
  const parts = ALL_OUTCOMES.map((outcome) => ({
    total: decided.filter((one) => one.outcome === outcome).length,
    past: OUTCOMES[outcome].past.toLowerCase(),
  })).filter(({ total }) => total > 0);
  return parts
    .map(({ total, past }, index) => `${index === 0 ? count(total, "item") : total} ${past}`)
    .join(", ");
}

export function AfterDeciding({
  decisions: { pulls, last, failures: all, dismiss },
  cursor,
  onShow,
  onUndo,
}: Props): ReactNode {
  const isShown = (at: OnItem): boolean => cursor !== undefined && itemKey(at) === itemKey(cursor);
  // A decision that was lost matters on every pull request. An undo that was refused changed nothing.
  const failures = all.filter(({ at, isOfUndo }) => !isOfUndo || at.pull === cursor?.pull);
  const one = last?.isBulk ? undefined : last?.decided[0];
  const isFixed = one?.outcome === "decline" && itemAt(pulls, one.at)?.row.advice === "already_fixed";
  return (
    <>
      <div className="stack decision-failures">
        {failures.length > 1 && (
          <Note
            tone="warn"
            actions={
              <Button size="small" onClick={() => dismiss(failures.map(({ at }) => at))}>
                Dismiss all
              </Button>
            }
          >
            {count(failures.length, "item")} could not be changed.
          </Note>
        )}
        {failures.slice(0, SHOWN_FAILURES).map(({ at, about, problem }) => (
          <ProblemNote key={itemKey(at)} about={about} problem={problem} onDismiss={() => dismiss([at])}>
            {!isShown(at) && (
              <Button size="small" onClick={() => onShow(at)}>
                Show it
              </Button>
            )}
          </ProblemNote>
        ))}
      </div>
      {last && !(one && isShown(one.at)) && (
        <div className="row meta last-decision" role="status" data-one-click>
          <span className="grow clip">
            <span className="medium">
              {isFixed ? ADVICE.already_fixed : one ? pastOf(one) : totals(last.decided)}
            </span>
            {one && ` “${one.title}”`}
          </span>
          {one?.outcome === "decline" && !isFixed && (
            <AlwaysDecline key={itemKey(one.at)} at={one.at} look="link" />
          )}
          {(!cursor || !one) && (
            <Button look="quiet" size="small" keys="U" onClick={onUndo}>
              {one ? "Undo" : "Undo all"}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
