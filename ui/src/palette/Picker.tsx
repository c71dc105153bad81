// A list to choose from by typing: the command palette, and the queue's filters.

import * as Modal from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { Check, type LucideIcon, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { keyName } from "../keys";
import { Caps, Key } from "../parts/Button";
import "./palette.css";

export type Entry = {
  id: string;
  label: string;
  detail?: string;
  /** More words that find it. */
  words?: string;
  icon?: LucideIcon;
  keys?: string;
  total?: number;
  isChecked?: boolean;
  run: () => unknown;
};

export type Entries = { title: string; entries: Entry[] };

/** The entries that hold every word of the text. One whose label begins with the text comes first. */
export function bestMatches(entries: Entry[], text: string, limit: number): Entry[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = entries.filter((entry) => {
    const all = `${entry.label} ${entry.detail ?? ""} ${entry.words ?? ""}`.toLowerCase();
    return words.every((word) => all.includes(word));
  });
  return found
    .sort((a, b) => Number(labelStartsWith(b, text)) - Number(labelStartsWith(a, text)))
    .slice(0, limit);
}

export const labelStartsWith = (entry: Entry | undefined, text: string): boolean =>
  entry?.label.toLowerCase().startsWith(text.trim().toLowerCase()) ?? false;

type Props = {
  title: string;
  placeholder: string;
  text: string;
  groups: Entries[];
  /** Said where there is no entry. */
  empty: string;
  onText: (text: string) => void;
  onClose: () => void;
  children?: ReactNode;
};

export function Picker({
  title,
  placeholder,
  text,
  groups,
  empty,
  onText,
  onClose,
  children,
}: Props): ReactNode {
  const [opener] = useState(document.activeElement);
  const listed = groups.filter(({ entries }) => entries.length > 0);
  // Entries come and go by themselves here, which cmdk's own marking does not follow.
  const [marked, setMarked] = useState("");
  const values = listed.flatMap((group) => group.entries.map(({ id }) => `${group.title} ${id}`));
  const value = values.includes(marked) ? marked : (values[0] ?? "");

  // The picker is gone before an entry runs, because that may put the focus elsewhere.
  function close(): void {
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  return (
    <Modal.Root open onOpenChange={close}>
      <Modal.Portal>
        <Modal.Overlay className="overlay is-light" />
        <Modal.Content
          className="dialog picker"
          aria-describedby={undefined}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onKeyDown={(event) => {
            if (keyName(event) !== "mod+k") return;
            event.preventDefault();
            close();
          }}
        >
          <Modal.Title className="unseen">{title}</Modal.Title>
          <Command
            label={title}
            value={value}
            onValueChange={setMarked}
            shouldFilter={false}
            vimBindings={false}
            loop
          >
            <div className="row picker-field">
              <Search className="dim" />
              <Command.Input autoFocus placeholder={placeholder} value={text} onValueChange={onText} />
              <Key>Esc</Key>
            </div>
            {children}
            {listed.length === 0 && (
              <p className="empty dim" role="status">
                {empty}
              </p>
            )}
            <Command.List label={title} hidden={listed.length === 0}>
              {listed.map(({ title: heading, entries }) => (
                <Command.Group key={heading} heading={heading}>
                  {entries.map(({ id, label, detail, icon: Icon, keys, total, isChecked, run }) => (
                    <Command.Item
                      key={id}
                      className="row picker-entry"
                      value={`${heading} ${id}`}
                      aria-checked={isChecked}
                      onSelect={() => {
                        close();
                        run();
                      }}
                    >
                      {isChecked === undefined ? (
                        <span className="picker-icon dim">{Icon && <Icon />}</span>
                      ) : (
                        <span className="picker-icon picker-box">{isChecked && <Check />}</span>
                      )}
                      <span className="clip">{label}</span> <span className="grow clip meta">{detail}</span>{" "}
                      <span className="meta figure">{total || ""}</span>
                      {keys && <Caps keys={keys} />}
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
          </Command>
        </Modal.Content>
      </Modal.Portal>
    </Modal.Root>
  );
}
