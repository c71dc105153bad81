// The open item: its body, the bar and the keys that decide it, and its dialogs.

import type { ReactNode } from "react";
import { useActions } from "../actions";
import { FixDialog } from "../editor/FixDialog";
import type { OnItem, PullView } from "../generated/wire";
import type { Decisions } from "../inbox/useDecisions";
import { useProposal } from "../proposal/useProposal";
import { ActionBar } from "./ActionBar";
import { DECIDE } from "./actions";
import { DeferDialog } from "./DeferDialog";
import { ItemBody } from "./ItemBody";
import { isLocked } from "./nextStep";
import { type DecideHandlers, useDecide } from "./useDecide";
import { useItem } from "./useItem";
import { useReply } from "./useReply";
import "./item.css";

type Props = DecideHandlers & {
  at: OnItem;
  pull: PullView | undefined;
  /** Replaces the action bar, and switches its keys off, while items are selected. */
  bar: ReactNode;
  onShow: (at: OnItem) => void;
  onAccept: Decisions["decideTogether"];
  onUndo: (at: OnItem) => void;
  /** What Undo does while this item has no decision to take back. */
  onUndoLast: (() => void) | undefined;
  /** Shown just above the action bar. */
  children: ReactNode;
};

export function ItemPane(props: Props): ReactNode {
  const { at, pull, bar, children, onShow, onAccept, onUndo, onUndoLast } = props;
  const open = useItem(at, pull);
  const { query, row, item, code } = open;
  const reply = useReply(at, item, code.data?.fix?.reply);
  const decider = useDecide(at, open, reply, props);
  const { dialog, setDialog, run, update } = decider;
  const hasAdvice = decider.advised !== undefined;
  const proposal = useProposal(at, row, { hasAdvice, mayDecide: update.mayDecide, onAccept });
  const advised = proposal.isWaiting ? undefined : decider.advised;
  const accept = advised ? () => run("accept") : proposal.accept;

  // `can_undo` is out of date while the row shows a decision that the core has not confirmed.
  const isUndoable = row?.decision && (item?.can_undo || query.data?.row.outcome !== row.outcome);
  const undo = proposal.undo ?? (isUndoable ? () => onUndo(at) : onUndoLast);
  const canDecide = !isLocked(row) && !bar;
  const canReply = item?.route !== "nowhere";
  const canRerun = canDecide && row?.check?.standing === "failing" && !item?.check?.rerun_refusal;
  useActions(DECIDE, {
    accept: canDecide && accept,
    implement: canDecide && (() => run("implement")),
    guide: canDecide && item?.agent && (() => decider.guidance.open()),
    decline: canDecide && (() => run("decline")),
    defer: canDecide && (() => run("defer")),
    deferUntil: canDecide && (() => setDialog("date")),
    deferWithIssue: canDecide && !row?.check && (() => setDialog("issue")),
    reply: canDecide && canReply && (() => run("reply")),
    answer: canDecide && canReply && (() => run("answer")),
    rerun: canRerun && (() => run("rerun")),
    ask: canDecide && !row?.check && (() => run("ask")),
    done: canDecide && (() => run("done")),
    doneResolving: canDecide && item?.resolve && (() => decider.decide("done", { resolve: true })),
    doneWithThumbsUp:
      canDecide && item && item.thumbs_up !== null && (() => decider.decide("done", { thumbs_up: true })),
    undo,
  });

  const close = (): void => setDialog(undefined);
  return (
    <>
      <ItemBody {...{ at, open, reply, decider, proposal, onShow }} />
      {!dialog && update.note}
      {children}
      {bar || (
        <ActionBar
          row={row}
          advised={advised}
          waiting={decider.waiting}
          canReply={canReply}
          onAct={run}
          onAccept={accept}
          isTooSoon={!advised && !proposal.isReady}
          canRerun={canRerun}
          onDeferWithReply={reply.editDeferring}
          onUndo={undo}
        />
      )}
      {dialog === "fix" && <FixDialog at={at} update={update} onClose={close} onSaved={decider.onFixSaved} />}
      {(dialog === "date" || dialog === "issue") && item && (
        <DeferDialog
          item={item}
          reply={reply}
          updateNote={update.note}
          start={dialog}
          onClose={close}
          onDefer={(how) => decider.decide("defer", how)}
        />
      )}
    </>
  );
}
