// The four decisions, always in the same places, with the recommended one filled.

import { ChevronUp, Clock, MessageCircleQuestion, Reply, Wrench, X } from "lucide-react";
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
  waiting: Verb | undefined;
  onAct: (command: Command) => void;
  onDeferWithReply: () => void;
  onUndo: (() => void) | undefined;
};

export function ActionBar({ row, advised, waiting, onAct, onDeferWithReply, onUndo }: Props): ReactNode {
  const look = (verb: Verb): ButtonProps => ({
    size: "large",
    look: verb === advised ? "primary" : "plain",
    disabled: isLocked(row),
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
        <Button look="quiet" size="small" className="roomy-only" keys="Y" onClick={() => onAct("accept")}>
          Accept advice
        </Button>
      )}
      <Button look="quiet" size="small" keys="U" disabled={!onUndo} onClick={onUndo}>
        Undo
      </Button>
    </div>
  );
}
