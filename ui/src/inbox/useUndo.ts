// Undo in the inbox: what its keys take back, and where the cursor goes then.

import { useMemo } from "react";
import { useActions } from "../actions";
import type { OnItem } from "../generated/wire";
import { DECIDE } from "../item/actions";
import { itemKey } from "../place";
import { MANY } from "./actions";
import type { Decisions } from "./useDecisions";

export type Undo = {
  /** Takes back the latest step, and shows its item. Absent if there is none. */
  last: (() => void) | undefined;
  /** Takes back the open item's decision, or the latest step if that was a bulk action on it or was made from it. */
  item: (at: OnItem) => void;
};

function undoOf(decisions: Decisions, at: OnItem | undefined, show: (at: OnItem) => void): Undo {
  const step = decisions.last;
  const last =
    step &&
    ((): void => {
      decisions.undoStep(step);
      show(step.decided[0].at);
    });
  const isInBulk = at && step?.isBulk && step.decided.some((one) => itemKey(one.at) === itemKey(at));
  const isMadeHere = at && step?.madeOn && itemKey(step.madeOn) === itemKey(at);
  return { last, item: (isInBulk || isMadeHere) && last ? last : decisions.undo };
}

export function useUndo(decisions: Decisions, at: OnItem | undefined, show: (at: OnItem) => void): Undo {
  const undo = useMemo(() => undoOf(decisions, at, show), [decisions, at, show]);
  useActions(MANY, { undoLast: undo.last });
  useActions(DECIDE, { undo: undo.last });
  return undo;
}
