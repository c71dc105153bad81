// A reply as it will read, with chips for what is filled in when it is sent.

import type { ReactNode, Ref } from "react";
import { short } from "../words";
import { InlineCode } from "./InlineCode";

export function ReplyText({ text, commit }: { text: string; commit?: string | null }): ReactNode {
  let offset = 0;
  return text.split(/(\{commit\}|\{issue\})/).map((part) => {
    offset += part.length;
    if (part === "{issue}")
      return (
        <span key={offset} className="chip" title="The follow-up issue's address">
          issue
        </span>
      );
    if (part !== "{commit}") return <InlineCode key={`${offset} text`} text={part} />;
    return (
      <span
        key={offset}
        className="chip"
        title="The commit's hash as it is pushed. Signing gives it a new one."
      >
        {commit ? short(commit) : "commit"}
      </span>
    );
  });
}

type Props = {
  ref?: Ref<HTMLTextAreaElement>;
  text: string;
  placeholder?: string;
  onChange: (text: string) => void;
  onBlur: () => void;
  /** The person pressed Ctrl or ⌘ with Enter. */
  onDone?: () => void;
};

/** Grows with its text, and shows chips while it does not have the focus. */
export function ReplyField({ ref, text, placeholder, onChange, onBlur, onDone }: Props): ReactNode {
  return (
    <div
      className={`reply-field ${/\{(commit|issue)\}/.test(text) ? "has-chips" : ""}`}
      data-text={`${text}\n`}
    >
      <textarea
        ref={ref}
        aria-label="Reply"
        rows={1}
        value={text}
        placeholder={placeholder}
        onChange={(event) => onChange(event.target.value)}
        onBlur={onBlur}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          event.currentTarget.blur();
          onDone?.();
        }}
      />
      <div className="reply-chips" aria-hidden>
        <ReplyText text={text} />
      </div>
    </div>
  );
}

export function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
