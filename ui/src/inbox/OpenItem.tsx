// The item under the cursor, tied to the inbox's decisions. It is not drawn again for each change of the queue.

import { memo, type ReactNode } from "react";
import { ConflictPane } from "../conflict/ConflictPane";
import type { OnItem, PullView } from "../generated/wire";
import { ItemPane } from "../item/ItemPane";
import { isConflict } from "../words";
import { AfterDeciding } from "./AfterDeciding";
import type { Cursor } from "./useCursor";
import type { Decisions } from "./useDecisions";
import type { Undo } from "./useUndo";

type Props = {
  at: OnItem;
  /** A value, because an editor reports its fix only after the decided row has moved to the end. */
  next: Cursor["next"];
  pull: PullView | undefined;
  decisions: Decisions;
  undo: Undo;
  bar: ReactNode;
  /** Like `onShow`, and in a tiny window it also uncovers the item. */
  onOpen: (at: OnItem) => void;
  onShow: Cursor["show"];
  onLeave: Cursor["leave"];
};

export const OpenItem = memo(function OpenItem(props: Props): ReactNode {
  const { at, next, pull, decisions, undo, bar, onOpen, onShow, onLeave } = props;
  const Pane = isConflict(at.id) ? ConflictPane : ItemPane;
  return (
    <Pane
      {...{ at, pull, bar, onShow }}
      onDecide={(decided, send, snapshot) => {
        decisions.decide(decided, send, snapshot);
        onShow(next);
      }}
      onDecideLeft={decisions.decide}
      onAccept={(decided, send) => {
        decisions.decideTogether(decided, send);
        onLeave(decided.map((one) => one.at));
      }}
      onSnapshot={decisions.takeSnapshot}
      onUndo={undo.item}
      onUndoLast={undo.last}
    >
      <AfterDeciding decisions={decisions} cursor={at} onShow={onOpen} onUndo={undo.last} />
    </Pane>
  );
});
