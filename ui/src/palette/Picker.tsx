// A list to choose from by typing: the command palette, and the queue's filters.

import * as Modal from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { Check, type LucideIcon, Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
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
  /** The entries are still those of an earlier text, so Enter waits for the right ones. */
  isOutdated?: boolean;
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
  isOutdated = false,
  onText,
  onClose,
  children,
}: Props): ReactNode {
  const [opener] = useState(document.activeElement);
  const listed = groups.filter(({ entries }) => entries.length > 0);
  // Entries come and go by themselves here, which cmdk's own marking does not follow.
  const [marked, setMarked] = useState("");
  const byValue = new Map(
    listed.flatMap((group) => group.entries.map((entry) => [`${group.title} ${entry.id}`, entry])),
  );
  const [first = ""] = byValue.keys();
  const value = byValue.has(marked) ? marked : first;

  // The picker is gone before an entry runs, because that may put the focus elsewhere.
  function close(): void {
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  function choose(entry: Entry | undefined): void {
    if (!entry) return;
    close();
    entry.run();
  }

  const [submitted, setSubmitted] = useState<string>();
  const chooseMarked = useEffectEvent(() => choose(byValue.get(value)));
  useEffect(() => {
    if (submitted === undefined || isOutdated) return;
    setSubmitted(undefined);
    // Closing draws at once, which React does not allow inside an effect.
    if (submitted === text) queueMicrotask(chooseMarked);
  }, [submitted, isOutdated, text]);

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
            onKeyDown={(event) => {
              if (event.key !== "Enter" || !isOutdated) return;
              event.preventDefault();
              setSubmitted(text);
            }}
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
                  {entries.map(({ id, label, detail, icon: Icon, keys, total, isChecked }) => (
                    <Command.Item
                      key={id}
                      className="row picker-entry"
                      value={`${heading} ${id}`}
                      aria-checked={isChecked}
                      onSelect={() => choose(byValue.get(`${heading} ${id}`))}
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
