// An item's three draft replies, and which of them is shown.

import { type RefObject, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { saveDrafts, typeDraft, useDrafts } from "../drafts";
import type { Advice, Decision, ItemView, OnItem, Problem } from "../generated/wire";
import { OUTCOMES } from "../outcomes";
import { focusAtEnd } from "../parts/ReplyText";

const DECISIONS: Decision[] = ["implement", "decline", "defer"];

const ADVISED: Record<Advice, Decision> = {
  implement: "implement",
  applies: "implement",
  decline: "decline",
  already_fixed: "decline",
  defer: "defer",
  ask: "defer",
  done: "defer",
  rerun: "defer",
};

export type Reply = {
  field: RefObject<HTMLTextAreaElement | null>;
  /** The decision whose draft is shown. */
  shown: Decision;
  show: (decision: Decision) => void;
  edit: (decision: Decision) => void;
  textOf: (decision: Decision) => string;
  /** Absent where the draft is not the person's own. */
  typedOf: (decision: Decision) => string | undefined;
  /** The reply that goes with a deferral: one that is in view, and that the person wrote or asked for. */
  deferring: string | undefined;
  /** Opens the deferral's reply, and takes a generated one as meant. */
  editDeferring: () => void;
  type: (decision: Decision, text: string) => void;
  save: () => void;
  /** Goes back to the generated text. */
  reset: (decision: Decision) => void;
  /** Why the shown draft is not saved. */
  problem: Problem | undefined;
};

export function useReply(at: OnItem, item: ItemView | undefined, fixReply: string | undefined): Reply {
  const field = useRef<HTMLTextAreaElement>(null);
  const [chosen, setChosen] = useState<Decision>();
  const [wantsReply, setWantsReply] = useState(false);
  const drafts = useDrafts(at);
  const save = (): void => void saveDrafts(at.pull);
  // biome-ignore lint/correctness/useExhaustiveDependencies: What a follow-up kept from being saved goes to its new id.
  useEffect(save, [at.id]);

  const typedOf = (decision: Decision): string | undefined =>
    drafts[decision]?.text ?? (item?.is_typed[decision] ? item.drafts[decision] : undefined);
  const textOf = (decision: Decision): string =>
    typedOf(decision) ?? (item?.drafts[decision] || (decision === "implement" && fixReply) || "");

  const row = item?.row;
  // What is written to a person is more often an answer than a refusal.
  const unadvised = row?.author.is_bot || item?.route === "nowhere" ? "decline" : "defer";
  const likely = row?.advice ? ADVISED[row.advice] : row?.has_fix ? "implement" : unadvised;
  const shown =
    chosen ??
    (row?.outcome && OUTCOMES[row.outcome].draft) ??
    [likely, ...DECISIONS].find((one) => typedOf(one)) ??
    likely;

  function edit(decision: Decision): void {
    flushSync(() => setChosen(decision));
    focusAtEnd(field.current);
    field.current?.closest("section")?.scrollIntoView({ block: "nearest" });
  }

  return {
    field,
    shown,
    problem: drafts[shown]?.problem,
    save,
    show: setChosen,
    edit,
    textOf,
    typedOf,
    deferring: shown !== "defer" ? undefined : wantsReply ? textOf("defer") : typedOf("defer"),
    editDeferring() {
      setWantsReply(true);
      edit("defer");
    },
    type(decision, text) {
      // Advice that arrives meanwhile must not swap the draft under the person's hands.
      setChosen(decision);
      typeDraft({ ...at, decision, text });
    },
    reset(decision) {
      setChosen(decision);
      typeDraft({ ...at, decision, text: null });
      save();
    },
  };
}
