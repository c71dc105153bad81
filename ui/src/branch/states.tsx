// The five states of a stack: each one's word, colour and shape.

import { CircleDashed, CircleDot, Contrast, MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import type { StackState } from "../generated/wire";
import { StatusMark } from "../parts/Marks";

export const STATES: Record<StackState, { word: string; tone: string }> = {
  needs_review: { word: "Needs review", tone: "dim" },
  reviewing: { word: "Reviewing", tone: "accent" },
  feedback: { word: "Feedback", tone: "warn" },
  incomplete: { word: "Incomplete", tone: "" },
  approved: { word: "Approved", tone: "ok" },
};

const SHAPES = {
  needs_review: CircleDashed,
  reviewing: CircleDot,
  feedback: MessageSquareText,
  incomplete: Contrast,
};

export function StateMark({ state }: { state: StackState }): ReactNode {
  if (state === "approved") return <StatusMark status="ok" />;
  const Shape = SHAPES[state];
  return <Shape className={`state-mark is-${state} ${STATES[state].tone}`} />;
}

export function StateWord({ state }: { state: StackState }): ReactNode {
  return <span className={`stack-state ${STATES[state].tone}`}>{STATES[state].word}</span>;
}
