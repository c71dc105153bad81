// Adds an item for a change that no comment asked for, and opens the ways to make it.

import { type ReactNode, useState } from "react";
import type { PullKey } from "../generated/wire";
import { ownChange } from "../inbox/undo";
import { useUndoableFixes } from "../inbox/undoableFixes";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { FixDialog } from "./FixDialog";

export function AddChange({ pull, onClose }: { pull: PullKey; onClose: () => void }): ReactNode {
  const [summary, setSummary] = useState("");
  const add = useCommand("add_change");
  const undoable = useUndoableFixes();
  if (add.data) {
    const at = { pull, id: add.data };
    const onSaved = (): void => {
      undoable.remember([ownChange(at, summary)]);
      onClose();
    };
    return <FixDialog at={at} onClose={onClose} onSaved={onSaved} />;
  }
  const actions = (
    <MainButton disabled={!summary.trim()} isBusy={add.isPending}>
      Make the change
    </MainButton>
  );
  return (
    <Dialog title="Add a change of my own" onClose={onClose}>
      <DialogForm onSubmit={() => add.mutate({ pull, summary })} actions={actions}>
        <Field
          label="What it does"
          placeholder="Round the total once, at the end"
          maxLength={300}
          value={summary}
          onChange={setSummary}
          hint="This becomes the commit's text. The change goes out with your other fixes, and gets no reply."
        />
        <ProblemNote problem={add.error} />
      </DialogForm>
    </Dialog>
  );
}
