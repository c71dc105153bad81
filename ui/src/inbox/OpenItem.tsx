// The item under the cursor, tied to the inbox's decisions. A key in the search field does not draw it again.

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
  pull: PullView | undefined;
  decisions: Decisions;
  undo: Undo;
  bar: ReactNode;
  /** Like `onShow`, and in a tiny window it also uncovers the item. */
  onOpen: (at: OnItem) => void;
  onShow: Cursor["show"];
  onNext: Cursor["showNext"];
  onLeave: Cursor["leave"];
};

export const OpenItem = memo(function OpenItem(props: Props): ReactNode {
  const { at, pull, decisions, undo, bar, onOpen, onShow, onNext, onLeave } = props;
  const Pane = isConflict(at.id) ? ConflictPane : ItemPane;
  return (
    <Pane
      {...{ at, pull, bar, onShow }}
      onDecide={(decided, send, snapshot) => {
        decisions.decide(decided, send, snapshot);
        onNext();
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
