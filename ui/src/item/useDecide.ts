// Deciding the open item: carries out `nextStep`, and holds the dialogs that lead to a decision.

import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useEscape, useHeldKeys } from "../actions";
import { call } from "../core";
import { saveDraftFor, saveDrafts } from "../drafts";
import { hasUnsavedEdits } from "../editor/useFiles";
import { guidanceSaved, useGuidance } from "../fixing/useGuidance";
import type { Decide, OnItem, Outcome } from "../generated/wire";
import type { ItemDecision, UndoSnapshot } from "../inbox/undo";
import type { Decisions } from "../inbox/useDecisions";
import { OUTCOMES } from "../outcomes";
import { advisedVerb, type Command, nextStep } from "./nextStep";
import type { OpenItem } from "./useItem";
import type { Reply } from "./useReply";
import { useReviewerUpdate } from "./useReviewerUpdate";

export type DecideHandlers = {
  onDecide: Decisions["decide"];
  /** For an item that the person has left, so the cursor stays where it is. */
  onDecideLeft: Decisions["decide"];
  onSnapshot: Decisions["takeSnapshot"];
};

export type Decider = ReturnType<typeof useDecide>;

export function useDecide(
  at: OnItem,
  { query, row, item, code }: OpenItem,
  reply: Reply,
  { onDecide, onDecideLeft, onSnapshot }: DecideHandlers,
) {
  const [dialog, setDialog] = useState<"fix" | "date" | "issue">();
  const [waiting, setWaiting] = useState<Command>();
  const wasDecided = useRef(false);
  const beforeEditor = useRef<UndoSnapshot>(undefined);
  const update = useReviewerUpdate(at, query.data);

  const decidedAs = (outcome: Outcome): ItemDecision => ({ at, title: row?.title ?? "", outcome });

  function decide(outcome: Outcome, extra?: Partial<Decide>, handle = onDecide): void {
    if (!update.mayDecide()) return;
    wasDecided.current = true;
    setDialog(undefined);
    handle({ ...decidedAs(outcome), reply: extra?.reply }, async () => {
      const sendsDraft = !extra && outcome !== "done";
      await Promise.all([
        sendsDraft ? saveDraftFor(at, OUTCOMES[outcome].draft) : saveDrafts(at.pull),
        guidanceSaved(),
      ]);
      await call("decide", { ...at, outcome, read: query.data?.row.request, ...extra });
    });
  }

  const guidance = useGuidance(at, item, (startAgent) => {
    const mayDecide = update.mayDecide();
    if (mayDecide) onDecide(decidedAs("implement"), () => saveDraftFor(at, "implement").then(startAgent));
    return mayDecide;
  });

  /** Saving in the editor decides the item, so the snapshot for Undo has to be taken before it opens. */
  function openEditor(): void {
    beforeEditor.current = onSnapshot(decidedAs("implement"));
    setDialog("fix");
  }

  function onFixSaved(replacedFix: ItemDecision["replacedFix"]): void {
    setDialog(undefined);
    // A follow-up may have given the item a new id while the editor was open.
    const snapshot = beforeEditor.current?.before[0]?.at.id === at.id ? beforeEditor.current : undefined;
    onDecide({ ...decidedAs("implement"), replacedFix }, () => saveDrafts(at.pull), snapshot);
  }

  function run(command: Command): void {
    const step = nextStep(command, { row, item, code, reply, hasUnsavedEdits: hasUnsavedEdits(at) });
    wasDecided.current = false;
    setWaiting(step.kind === "wait" ? step.command : undefined);
    if (step.kind === "decide") decide(step.outcome, step.extra);
    if (step.kind === "edit_fix") openEditor();
    if (step.kind === "write_reason") {
      // Words that were begun as an answer are offered as the reason, so that nobody types them twice.
      if (reply.deferring?.trim()) reply.type("decline", reply.deferring);
      reply.edit("decline");
    }
    if (step.kind === "write_reply") reply.editDeferring();
  }

  const runAgain = useEffectEvent(run);
  const hasLoaded = item !== undefined && (waiting !== "implement" || !code.isPending);
  useEffect(() => {
    if (waiting && hasLoaded) runAgain(waiting);
  }, [waiting, hasLoaded]);
  // The first fetch of the code can take long, and a click elsewhere must not drop the decision that waits for it.
  // If the fix then does not apply, the round says so.
  const onLeave = useEffectEvent(() => {
    if (waiting === "implement" && item?.row.has_fix && !hasUnsavedEdits(at))
      decide(waiting, undefined, onDecideLeft);
  });
  useEffect(() => () => onLeave(), []);
  useHeldKeys(waiting !== undefined && (item !== undefined || !query.error), () => wasDecided.current);
  useEscape(waiting && (() => setWaiting(undefined)));

  const advised = advisedVerb({ row, item });
  return {
    advised,
    /** The verb that was pressed, and waits for the item or its code to load. */
    waiting: waiting === "accept" ? advised : waiting,
    dialog,
    setDialog,
    update,
    guidance,
    run,
    decide,
    openEditor,
    onFixSaved,
  };
}
