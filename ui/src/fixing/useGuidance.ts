// An item's guidance and plan as they are typed, and their saving.

import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { asProblem, call } from "../core";
import type { ItemView, OnItem, Problem } from "../generated/wire";
import { focusAtEnd } from "../parts/ReplyText";
import { client, queryFor, serialQueue } from "../queries";

type Texts = { guidance: string; plan: string };

export type Guidance = Texts & {
  field: RefObject<HTMLTextAreaElement | null>;
  isOpen: boolean;
  /** `more` is added to what is there. */
  open: (more?: string) => void;
  close: () => void;
  type: (texts: Partial<Texts>) => void;
  send: () => void;
  problem: Problem | undefined;
};

const queue = serialQueue();

/** Resolves once the core has all that was typed. */
export const guidanceSaved = (): Promise<void> => queue(async () => {});

/**
 * `implement` shows the decision at once, and is given the call that starts the agent. It returns false if
 * the item may not be decided yet.
 */
export function useGuidance(
  at: OnItem,
  item: ItemView | undefined,
  implement: (write: () => Promise<unknown>) => boolean,
): Guidance {
  const field = useRef<HTMLTextAreaElement>(null);
  const unsaved = useRef<Partial<Texts>>({});
  const [typed, setTyped] = useState<Partial<Texts>>({});
  const [chosen, setChosen] = useState<boolean>();
  const [problem, setProblem] = useState<Problem>();
  const agent = item?.agent;
  const guidance = typed.guidance ?? agent?.guidance ?? "";

  function type(texts: Partial<Texts>): void {
    setChosen(true);
    setTyped((now) => ({ ...now, ...texts }));
    unsaved.current = { ...unsaved.current, ...texts };
    // Keys that are pressed during one save all go in the next.
    queue(async () => {
      const latest = unsaved.current;
      unsaved.current = {};
      if (Object.keys(latest).length === 0) return;
      await call("guide", { ...at, ...latest });
      setProblem(undefined);
      void client.invalidateQueries({ queryKey: queryFor("item", at).queryKey });
    }).catch((error) => setProblem(asProblem(error)));
  }

  const saveAgain = useEffectEvent(() => problem && type(typed));
  // biome-ignore lint/correctness/useExhaustiveDependencies: What a follow-up kept from being saved goes to its new id.
  useEffect(() => void saveAgain(), [at.id]);

  return {
    field,
    guidance,
    plan: typed.plan ?? agent?.edited_plan ?? agent?.plan ?? "",
    // Implement follows stored guidance, so it must be in view until then.
    isOpen: chosen ?? (!item?.row.decision && Boolean(agent?.guidance || agent?.edited_plan)),
    problem,
    type,
    open(more) {
      flushSync(() => {
        setChosen(true);
        if (more) type({ guidance: [guidance.trim(), more].filter(Boolean).join("\n\n") });
      });
      focusAtEnd(field.current);
      field.current?.closest("form")?.scrollIntoView({ block: "nearest" });
    },
    close() {
      if (!item?.row.decision) type({ guidance: "", plan: agent?.plan ?? "" });
      setChosen(false);
    },
    send() {
      const isDecided = implement(async () => {
        // This repeats a save that failed, so the agent never starts without what was typed.
        await queue(() => call("guide", { ...at, ...typed }));
        await call("direct_agent", { ...at, direction: { kind: "write" } });
      });
      if (isDecided) setChosen(false);
    },
  };
}
