// The four decisions, always in the same places, with the recommended one filled.

import { ChevronUp, Clock, MessageCircleQuestion, Reply, Wrench, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "../generated/wire";
import { Button, type ButtonProps } from "../parts/Button";
import { ActionItem, Menu, MenuItem } from "../parts/Menu";
import { DECIDE } from "./actions";

export type Verb = "implement" | "decline" | "defer" | "ask";

type Props = {
  row: Row | undefined;
  isLocked: boolean;
  advised: Verb | undefined;
  /** The decision that waits for the item to load. */
  waiting: Verb | undefined;
  onAct: (verb: Verb) => void;
  onAccept: () => void;
  onDeferWithReply: () => void;
  onUndo: (() => void) | undefined;
};

export function advisedVerb(row: Row | undefined, isLocked: boolean): Verb | undefined {
  if (!row?.advice || row.decision || isLocked) return undefined;
  if (row.advice === "applies") return "implement";
  return row.advice === "already_fixed" ? "decline" : row.advice;
}

export function ActionBar({
  row,
  isLocked,
  advised,
  waiting,
  onAct,
  onAccept,
  onDeferWithReply,
  onUndo,
}: Props): ReactNode {
  const look = (verb: Verb): ButtonProps => ({
    size: "large",
    look: verb === advised ? "primary" : "plain",
    disabled: isLocked,
  });
  const does = (verb: Verb): ButtonProps => ({
    ...look(verb),
    isBusy: verb === waiting,
    onClick: () => onAct(verb),
  });
  return (
    <div className="pane-footer action-bar" role="toolbar" aria-label="Decide" data-one-click>
      <Button {...does("implement")} icon={Wrench} keys="I">
        Implement
      </Button>
      <Button {...does("decline")} icon={X} keys="X">
        {advised && row?.advice === "already_fixed" ? "Already fixed" : "Decline"}
      </Button>
      <span className="split-button">
        <Button {...does("defer")} icon={Clock} keys="D">
          Defer
        </Button>
        <Menu trigger={<Button {...look("defer")} icon={ChevronUp} aria-label="More ways to defer" />}>
          <MenuItem icon={Reply} onSelect={onDeferWithReply}>
            With a reply…
          </MenuItem>
          <ActionItem action={DECIDE.actions.deferWithIssue}>With a follow-up issue…</ActionItem>
          <ActionItem action={DECIDE.actions.deferUntil}>Until a date…</ActionItem>
        </Menu>
      </span>
      <Button {...does("ask")} icon={MessageCircleQuestion} keys="A">
        Ask
      </Button>
      <span className="push" />
      {advised && (
        <Button look="quiet" size="small" className="roomy-only" keys="Y" onClick={onAccept}>
          Accept advice
        </Button>
      )}
      <Button look="quiet" size="small" keys="U" disabled={!onUndo} onClick={onUndo}>
        Undo
      </Button>
    </div>
  );
}
