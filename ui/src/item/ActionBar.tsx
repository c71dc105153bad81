// The three decisions, with Reply and Done beside them, always in the same places. The recommended one is filled.

import { ChevronUp, CircleCheck, Clock, Reply, RotateCw, Wrench, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "../generated/wire";
import { Button, type ButtonProps } from "../parts/Button";
import { ActionItem, Menu, MenuItem } from "../parts/Menu";
import { DECIDE } from "./actions";
import { type Command, isLocked, type Verb } from "./nextStep";

type Props = {
  row: Row | undefined;
  advised: Verb | undefined;
  /** The decision that waits for the item to load. */
  waiting: Command | undefined;
  /** False where a reply would go to nobody. */
  canReply: boolean;
  canRerun: boolean;
  onAct: (command: Command) => void;
  /** Accepts the advice or the proposal, if there is one. */
  onAccept: (() => void) | undefined;
  /** The proposal has only just appeared. */
  isTooSoon: boolean;
  onDeferWithReply: () => void;
  onUndo: (() => void) | undefined;
};

export function ActionBar({
  row,
  advised,
  waiting,
  canReply,
  canRerun,
  onAct,
  onAccept,
  isTooSoon,
  onDeferWithReply,
  onUndo,
}: Props): ReactNode {
  const look = (verb: Command): ButtonProps => ({
    size: "large",
    look: verb === (advised === "ask" ? "reply" : advised) ? "primary" : "plain",
    disabled: isLocked(row),
  });
  const does = (verb: Command): ButtonProps => ({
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
          {!row?.check && (
            <>
              <MenuItem icon={Reply} onSelect={onDeferWithReply}>
                With a reply…
              </MenuItem>
              <ActionItem action={DECIDE.actions.deferWithIssue}>With a follow-up issue…</ActionItem>
            </>
          )}
          <ActionItem action={DECIDE.actions.deferUntil}>Until a date…</ActionItem>
        </Menu>
      </span>
      {row?.check ? (
        <Button {...does("rerun")} className="action-aside" icon={RotateCw} keys="C" disabled={!canRerun}>
          Re-run
        </Button>
      ) : (
        <Button
          {...does("reply")}
          disabled={isLocked(row) || !canReply}
          className="action-aside"
          icon={Reply}
          keys="R"
        >
          Reply
        </Button>
      )}
      <span className="split-button">
        <Button {...does("done")} icon={CircleCheck} keys="E">
          Done
        </Button>
        <Menu trigger={<Button {...look("done")} icon={ChevronUp} aria-label="More ways to be done" />}>
          <ActionItem action={DECIDE.actions.doneWithThumbsUp} />
          <ActionItem action={DECIDE.actions.doneResolving} />
        </Menu>
      </span>
      <span className="push" />
      {onAccept && (
        <Button
          look="quiet"
          size="small"
          className="roomy-only"
          keys="Y"
          disabled={isTooSoon}
          onClick={onAccept}
        >
          <span>
            Accept<span className="advice-word"> advice</span>
          </span>
        </Button>
      )}
      <Button look="quiet" size="small" keys="U" disabled={!onUndo} onClick={onUndo}>
        Undo
      </Button>
    </div>
  );
}
