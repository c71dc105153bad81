// Opens the branch that is checked out in a folder.

import { type ReactNode, useState } from "react";
import type { PullKey } from "../generated/wire";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { useStored } from "../stored";

type Props = { onOpened?: (pull: PullKey) => void; onClose: () => void };

export function OpenRepository({ onOpened, onClose }: Props): ReactNode {
  const [last, setLast] = useStored("repository", "");
  const [dir, setDir] = useState(last);
  const open = useCommand("open_repository");
  const show = (pull: PullKey): void => {
    onClose();
    onOpened?.(pull);
  };
  const submit = (): void => {
    setLast(dir);
    open.mutate({ dir }, { onSuccess: show });
  };
  return (
    <Dialog title="Open a local repository" onClose={onClose}>
      <DialogForm
        onSubmit={submit}
        actions={
          <MainButton disabled={!dir.trim()} isBusy={open.isPending}>
            Open
          </MainButton>
        }
      >
        <Field
          label="Folder"
          placeholder="~/code/shop"
          value={dir}
          onChange={setDir}
          hint="Redress shows the branch that is checked out there, and changes nothing until you publish."
        />
        <ProblemNote problem={open.error} />
      </DialogForm>
    </Dialog>
  );
}
