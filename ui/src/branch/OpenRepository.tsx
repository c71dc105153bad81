// Opens the branch that is checked out in a folder.

import { FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { pickFolder } from "../core";
import type { PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useAction, useCommand } from "../queries";
import { useStored } from "../stored";

type Props = { onOpened?: (pull: PullKey) => void; onClose: () => void };

export function OpenRepository({ onOpened, onClose }: Props): ReactNode {
  const [last, setLast] = useStored("repository", "");
  const [dir, setDir] = useState(last);
  const open = useCommand("open_repository");
  const pick = useAction(async () => {
    const folder = await pickFolder("Open a local repository");
    if (folder !== null) setDir(folder);
  });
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
          <>
            <Button icon={FolderOpen} isBusy={pick.isPending} onClick={() => pick.mutate()}>
              Choose a folder…
            </Button>
            <MainButton disabled={!dir.trim()} isBusy={open.isPending}>
              Open
            </MainButton>
          </>
        }
      >
        <Field
          label="Folder"
          placeholder="~/code/shop"
          value={dir}
          onChange={setDir}
          hint="Redress shows the branch that is checked out there, and changes nothing until you publish."
        />
        <ProblemNote problem={open.error ?? pick.error} />
      </DialogForm>
    </Dialog>
  );
}
