// The four decisions, always in the same places, with the recommended one filled.

import {
  CalendarDays,
  ChevronUp,
  CircleDot,
  Clock,
  MessageCircleQuestion,
  Reply,
  Wrench,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "../generated/wire";
import { Button, type ButtonProps } from "../parts/Button";
import { Menu, MenuItem } from "../parts/Menu";

export type Verb = "implement" | "decline" | "defer" | "ask";

type Props = {
  row: Row | undefined;
  isLocked: boolean;
  /** The decision that waits for the item to load. */
  waiting: Verb | undefined;
  onAct: (verb: Verb) => void;
  onDefer: (how: "reply" | "issue" | "date") => void;
  onUndo: (() => void) | undefined;
};

export function ActionBar({ row, isLocked, waiting, onAct, onDefer, onUndo }: Props): ReactNode {
  const advice = row?.decision || isLocked ? undefined : row?.advice;
  const advised = advice === "already_fixed" ? "decline" : advice;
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
    <div className="pane-footer action-bar" role="toolbar" aria-label="Decide">
      <Button {...does("implement")} icon={Wrench} keys="I">
        Implement
      </Button>
      <Button {...does("decline")} icon={X} keys="X">
        {advice === "already_fixed" ? "Already fixed" : "Decline"}
      </Button>
      <span className="split-button">
        <Button {...does("defer")} icon={Clock} keys="D">
          Defer
        </Button>
        <Menu trigger={<Button {...look("defer")} icon={ChevronUp} aria-label="More ways to defer" />}>
          <MenuItem icon={Reply} onSelect={() => onDefer("reply")}>
            With a reply…
          </MenuItem>
          <MenuItem icon={CircleDot} onSelect={() => onDefer("issue")}>
            With a follow-up issue…
          </MenuItem>
          <MenuItem icon={CalendarDays} onSelect={() => onDefer("date")}>
            Until a date…
          </MenuItem>
        </Menu>
      </span>
      <Button {...does("ask")} icon={MessageCircleQuestion} keys="A">
        Ask
      </Button>
      <Button look="quiet" size="small" className="push" keys="U" disabled={!onUndo} onClick={onUndo}>
        Undo
      </Button>
    </div>
  );
}
