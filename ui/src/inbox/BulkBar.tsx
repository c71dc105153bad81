// Stands in for the action bar while items are selected.

import type { ReactNode } from "react";
import { useActions } from "../actions";
import type { Decision } from "../generated/wire";
import { DECIDE } from "../item/actions";
import { Button } from "../parts/Button";

type Props = {
  total: number;
  onDecide: (decision: Decision | "done") => void;
  onAccept: (() => void) | undefined;
  onOneFix: (() => void) | undefined;
  onClear: () => void;
};

export function BulkBar({ total, onDecide, onAccept, onOneFix, onClear }: Props): ReactNode {
  useActions(DECIDE, {
    accept: onAccept,
    implement: () => onDecide("implement"),
    decline: () => onDecide("decline"),
    defer: () => onDecide("defer"),
    done: () => onDecide("done"),
  });
  return (
    <div className="pane-footer action-bar is-bulk" role="toolbar" aria-label="Decide the selection">
      <strong className="accent figure" role="status">
        {total} <span className="bulk-word">selected</span>
      </strong>
      <Button size="large" keys="I" onClick={() => onDecide("implement")}>
        Implement
      </Button>
      <Button size="large" keys="X" onClick={() => onDecide("decline")}>
        Decline…
      </Button>
      <Button size="large" keys="D" onClick={() => onDecide("defer")}>
        Defer
      </Button>
      <Button size="large" keys="E" onClick={() => onDecide("done")}>
        Done
      </Button>
      <Button size="large" keys="Y" onClick={onAccept}>
        As advised…
      </Button>
      {onOneFix && (
        <Button size="large" onClick={onOneFix}>
          One fix…
        </Button>
      )}
      <Button look="quiet" size="small" className="push" title="Esc" onClick={onClear}>
        Clear
      </Button>
    </div>
  );
}
