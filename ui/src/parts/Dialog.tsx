// A modal sheet. It is open for as long as it is rendered.

import * as Modal from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { CONFIRM, declareActions, useActions } from "../actions";
import type { Problem } from "../generated/wire";
import { MOD_ENTER } from "../keys";
import { Button, type ButtonProps, IconButton } from "./Button";
import { ProblemNote } from "./Note";

const ACTIONS = declareActions("Everywhere", { main: { ...CONFIRM, inDialogs: true } });

type Props = { title: string; detail?: string; className?: string; onClose: () => void; children: ReactNode };

export function Dialog({ title, detail, className = "", onClose, children }: Props): ReactNode {
  // Escape first closes the editor's own search panel.
  const onEscape = (event: KeyboardEvent): void => {
    if (event.target instanceof Element && event.target.closest(".cm-panels")) event.preventDefault();
  };
  const content = useRef<HTMLDivElement>(null);
  useActions(ACTIONS, { main: () => content.current?.querySelector<HTMLElement>(".is-primary")?.click() });
  const [opener] = useState(document.activeElement);
  const giveFocusBack = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  };
  return (
    <Modal.Root open onOpenChange={onClose}>
      <Modal.Portal>
        <Modal.Overlay className="overlay" />
        <Modal.Content
          ref={content}
          className={`dialog ${className}`}
          aria-describedby={undefined}
          onEscapeKeyDown={onEscape}
          onCloseAutoFocus={giveFocusBack}
        >
          <div className="pane-header">
            <Modal.Title>{title}</Modal.Title>
            <span className="dim clip">{detail}</span>
          </div>
          {children}
          {/* Last, so that the first field gets the focus. */}
          <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />
        </Modal.Content>
      </Modal.Portal>
    </Modal.Root>
  );
}

/** For the failure of a menu's entry, which has no place of its own to show it. */
export function ProblemDialog({
  problem,
  ...dialog
}: Omit<Props, "children"> & { problem: Problem | null }): ReactNode {
  if (!problem) return null;
  return (
    <Dialog {...dialog}>
      <div className="pane-body">
        <ProblemNote problem={problem} />
      </div>
    </Dialog>
  );
}

/** A dialog's filled button, with its key. In a form it submits. */
export function MainButton(props: ButtonProps): ReactNode {
  return <Button type="submit" look="primary" keys={MOD_ENTER} {...props} />;
}

type FormProps = { onSubmit: () => void; actions: ReactNode; children: ReactNode };

export function DialogForm({ onSubmit, actions, children }: FormProps): ReactNode {
  return (
    <form
      className="pane"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <div className="pane-body stack loose">{children}</div>
      <div className="pane-footer dialog-actions">{actions}</div>
    </form>
  );
}
