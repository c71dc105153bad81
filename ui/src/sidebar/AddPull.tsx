// Follows a pull request that the sync does not find by itself.

import type { ReactNode } from "react";
import type { Located } from "../generated/wire";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { useTypedText } from "../stored";

export function AddPull({ onClose }: { onClose: () => void }): ReactNode {
  const [text = "", setText] = useTypedText<string>("pull request to add");
  const add = useCommand("locate");
  const { go } = useNavigation();
  const show = ({ pull, id }: Located): void => {
    setText(undefined);
    onClose();
    go({ screen: "inbox", scope: { pull }, cursor: id ? { pull, id } : undefined });
  };
  return (
    <Dialog title="Add a pull request" onClose={onClose}>
      <DialogForm
        onSubmit={() => add.mutate({ text }, { onSuccess: show })}
        actions={
          <MainButton disabled={!text.trim()} isBusy={add.isPending}>
            Add
          </MainButton>
        }
      >
        <Field
          label="Pull request"
          placeholder="A URL, or owner/repo#7"
          value={text}
          onChange={setText}
          hint="Your own open pull requests are found by themselves. Anyone else's is triaged as its author would."
        />
        <ProblemNote problem={add.error} />
      </DialogForm>
    </Dialog>
  );
}
