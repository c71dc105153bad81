// Changes the subject of a fix's ordinary commit, which a commit-msg hook may insist on.

import { type ReactNode, useState } from "react";
import type { ItemId } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { useTypedText } from "../stored";
import type { Round } from "./useRound";

export function Subject({ id, subject, round }: { id: ItemId; subject: string; round: Round }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const [text = subject, setText] = useTypedText<string>(`subject of ${id} ${subject}`);
  const close = (): void => setIsOpen(false);
  const save = (): void => {
    round.adjust(id, { kind: "subject", text });
    setText(undefined);
    close();
  };
  return (
    <>
      <Button size="small" onClick={() => setIsOpen(true)}>
        Edit subject
      </Button>
      {isOpen && (
        <Dialog title="The commit's subject" onClose={close}>
          <DialogForm onSubmit={save} actions={<MainButton>Save</MainButton>}>
            <Field
              label="Subject"
              value={text}
              onChange={setText}
              hint="Leave it empty to use what you said you did. A fixup takes it only if a hook refuses its own message."
            />
          </DialogForm>
        </Dialog>
      )}
    </>
  );
}
