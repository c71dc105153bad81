// An item's three draft replies, which of them is shown, and their saving.

import { type RefObject, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { asProblem } from "../core";
import { keepDraft, saveDrafts, unsavedDraft } from "../drafts";
import type { Advice, Decision, ItemView, OnItem, Problem } from "../generated/wire";
import { focusAtEnd } from "../parts/ReplyText";
import { refresh } from "../queries";

/** The most typing that a crash can lose, in milliseconds. */
export const SAVE_AFTER = 250;

const ADVISED: Record<Advice, Decision> = {
  implement: "implement",
  decline: "decline",
  already_fixed: "decline",
  defer: "defer",
  ask: "defer",
};

export type Reply = {
  field: RefObject<HTMLTextAreaElement | null>;
  /** The decision whose draft is shown. */
  shown: Decision;
  show: (decision: Decision) => void;
  edit: (decision: Decision) => void;
  textOf: (decision: Decision) => string;
  type: (decision: Decision, text: string) => void;
  save: () => Promise<void>;
  /** Goes back to the generated text. */
  reset: (decision: Decision) => void;
  problem: Problem | undefined;
};

export function useReply(at: OnItem, item: ItemView | undefined, fixReply: string | undefined): Reply {
  const field = useRef<HTMLTextAreaElement>(null);
  const timer = useRef<number>(undefined);
  const [chosen, setChosen] = useState<Decision>();
  const [typed, setTyped] = useState<Partial<Record<Decision, string>>>({});
  const [problem, setProblem] = useState<Problem>();

  const row = item?.row;
  const shown =
    chosen ?? row?.decision ?? (row?.advice ? ADVISED[row.advice] : row?.has_fix ? "implement" : "decline");

  function save(): Promise<void> {
    clearTimeout(timer.current);
    timer.current = undefined;
    return saveDrafts(at.pull).then(
      () => setProblem(undefined),
      (error) => setProblem(asProblem(error)),
    );
  }

  return {
    field,
    shown,
    problem,
    save,
    show: setChosen,
    edit(decision) {
      flushSync(() => setChosen(decision));
      focusAtEnd(field.current);
      field.current?.closest("section")?.scrollIntoView({ block: "nearest" });
    },
    textOf: (decision) =>
      typed[decision] ??
      unsavedDraft(at, decision) ??
      (item?.drafts[decision] || (decision === "implement" && fixReply) || ""),
    type(decision, text) {
      // Advice that arrives meanwhile must not swap the draft under the person's hands.
      setChosen(decision);
      setTyped((now) => ({ ...now, [decision]: text }));
      keepDraft({ ...at, decision, text });
      timer.current ??= window.setTimeout(save, SAVE_AFTER);
    },
    reset(decision) {
      keepDraft({ ...at, decision, text: null });
      void save()
        .then(refresh)
        .then(() => setTyped((now) => ({ ...now, [decision]: undefined })));
    },
  };
}
