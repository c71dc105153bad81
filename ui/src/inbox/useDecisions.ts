// Sends decisions in order, shows them before the core has answered, and remembers them for Undo.

import { startTransition, useMemo, useState } from "react";
import { asProblem, call } from "../core";
import type { ItemFailure, OnItem, Problem, PullView, Replaced, SaveFix } from "../generated/wire";
import { itemKey } from "../place";
import { refresh, refreshSoon, serialQueue } from "../queries";
import { latestKey, withLatestKey } from "../renames";
import { changeOf, currentState, type RowChange, UNDECIDED, withChanges } from "./optimistic";
import { itemAt } from "./queue";
import { sendMany } from "./sendMany";
import {
  type ItemDecision,
  isInEffect,
  lastStep,
  stepFor,
  stepsOn,
  together,
  type UndoSnapshot,
  type UndoStep,
  withoutFailed,
} from "./undo";

type Failure = { at: OnItem; about: string; problem: Problem; isOfUndo: boolean };

export type Decisions = {
  /** The inbox, including the decisions that the core has not confirmed yet. */
  pulls: PullView[];
  /** The latest step that can be undone. */
  last: UndoStep | undefined;
  failures: Failure[];
  /** Records the decision that this one would replace, if there is one, so that Undo can restore it. */
  takeSnapshot: (decided: ItemDecision) => UndoSnapshot | undefined;
  /** `send` makes the call. If the core has stored the decision already, pass the `snapshot` from before that. */
  decide: (decided: ItemDecision, send: () => Promise<unknown>, snapshot?: UndoSnapshot) => void;
  decideMany: (decided: ItemDecision[]) => void;
  /** One call decides all of these, and one Undo takes them back. */
  decideTogether: (decided: ItemDecision[], send: () => Promise<unknown>) => void;
  /** Saves a fix, which decides its item, and gives the step that takes it back. */
  saveFix: (request: SaveFix) => Promise<UndoStep>;
  /** Makes one step of what the core has stored already. */
  remember: (steps: UndoStep[], madeOn: OnItem | undefined) => void;
  undo: (at: OnItem) => void;
  undoStep: (step: UndoStep) => void;
  dismiss: (items: OnItem[]) => void;
};

const COMMENT_CHANGED: Problem = {
  code: "not_found",
  cause: "The reviewer has written again or removed the comment.",
  next_step: "Read the item as it is now, and decide again. What you typed is kept.",
  retry_at: null,
};

const queue = serialQueue();

/** Resolves once the core has every decision that was made so far. */
export const decisionsSent = (): Promise<void> => queue(async () => {});

export function useDecisions(known: PullView[]): Decisions {
  const [sending, setSending] = useState<RowChange[][]>([]);
  const [history, setHistory] = useState<UndoStep[]>([]);
  const [failures, setFailures] = useState<Failure[]>([]);
  const pulls = useMemo(() => withChanges(known, sending.flat()), [known, sending]);

  const last = useMemo(() => lastStep(history, pulls), [pulls, history]);

  function dismiss(items: OnItem[]): void {
    const keys = new Set(items.map(itemKey));
    setFailures((now) => (now.length > 0 ? now.filter(({ at }) => !keys.has(itemKey(at))) : now));
  }

  /** Shows `changes` until the core has answered. `send` resolves to the items that failed; if it throws, all did. */
  async function attempt(
    changes: RowChange[],
    verb: "decided" | "undone",
    send: () => Promise<ItemFailure[]>,
  ): Promise<void> {
    dismiss(changes.map(({ at }) => at));
    setSending((now) => [...now, changes]);
    const failed = await queue(send).catch((error) =>
      changes.map(({ at }) => ({ at, problem: asProblem(error) })),
    );
    const titleOf = (at: OnItem): string => itemAt(pulls, at)?.row.title ?? at.id;
    const notes = failed.map((one) => ({
      at: one.at,
      problem: one.problem.code === "not_found" ? COMMENT_CHANGED : one.problem,
      about: `“${titleOf(one.at)}” was not ${verb}.`,
      isOfUndo: verb === "undone",
    }));
    if (notes.length > 0) setFailures((now) => [...now, ...notes]);
    // An item that failed must stop looking decided at once.
    const changed = [...new Set(changes.map(({ at }) => latestKey(at.pull)))];
    await (failed.length > 0 ? refresh(changed) : refreshSoon(changed));
    // Dropping the changes alters nothing on the screen, so React may handle the next key first.
    startTransition(() => setSending((now) => now.filter((other) => other !== changes)));
  }

  const forget = (steps: UndoStep[]): void =>
    setHistory((now) => now.filter((step) => !steps.includes(step)));

  function takeSnapshot(decided: ItemDecision): UndoSnapshot | undefined {
    const { at, outcome, reply } = decided;
    const before = currentState(pulls, at);
    // Implement again changes only the fix, which the core's own undo knows about.
    if (before.state.decision === null || (before.state.outcome === outcome && outcome === "implement"))
      return undefined;
    const found: UndoSnapshot = { before: [before], replaced: [] };
    // If the item cannot be read, the decision that follows fails too, and says why.
    queue(async () => {
      found.replaced = await call("replaced_by", { ...at, outcome, reply });
    }).catch(() => {});
    return found;
  }

  function restore(before: RowChange[], replaced: () => Replaced[]): void {
    // `replaced` is read inside the queue, after the call that fills in the snapshot has answered.
    void attempt(before, "undone", () =>
      call("restore_decisions", { items: replaced().map((one) => ({ ...one, at: withLatestKey(one.at) })) }),
    );
  }

  function undo(at: OnItem): void {
    const step = stepFor(history, pulls, at);
    const part = step?.parts?.find(({ decided }) => itemAt(pulls, decided[0].at) === itemAt(pulls, at));
    if (step && (part || !step.isBulk)) {
      const rest = together(step.parts?.filter((other) => other !== part) ?? [], step.madeOn);
      setHistory((now) => now.flatMap((other) => (other === step ? rest : [other])));
    }
    takeBack(at, part ?? step);
  }

  function takeBack(at: OnItem, step: UndoStep | undefined): void {
    const earlier = step?.snapshot;
    const replacedFix = step?.decided[0].replacedFix;
    if (replacedFix) {
      const change = currentState(pulls, step.decided[0].at);
      void attempt([change], "undone", () =>
        call("save_fix", { ...at, fix: { kind: "previous" } }).then(() => []),
      );
      if (replacedFix.wasDecided) return;
    }
    if (!earlier) {
      void attempt([{ at, state: UNDECIDED }], "undone", () => call("undo", at).then(() => []));
      return;
    }
    const isOwn = (one: { at: OnItem }): boolean =>
      !step.isBulk || itemAt(pulls, one.at) === itemAt(pulls, at);
    restore(earlier.before.filter(isOwn), () => earlier.replaced.filter(isOwn));
  }

  /** Makes one step of the parts, each of which decides one item. */
  function sendSteps(parts: UndoStep[], send: () => Promise<unknown>): void {
    const decided = parts.map((part) => part.decided[0]);
    const steps = together(parts, undefined);
    for (const { at } of decided) if (!itemAt(pulls, at)?.row.decision) forget(stepsOn(history, pulls, at));
    setHistory((now) => [...now, ...steps]);
    void attempt(decided.map(changeOf), "decided", async () => {
      await send().catch((problem) => {
        forget(steps);
        throw problem;
      });
      return [];
    });
  }

  return {
    pulls,
    last,
    failures,
    dismiss,
    undo,
    takeSnapshot,
    decide: (decided, send, snapshot = takeSnapshot(decided)) =>
      sendSteps([{ decided: [decided], snapshot }], send),
    decideTogether: (all, send) =>
      sendSteps(
        all.map((one) => ({ decided: [one], snapshot: takeSnapshot(one) })),
        send,
      ),
    decideMany([first, ...rest]) {
      if (!first) return;
      const decided: UndoStep["decided"] = [first, ...rest];
      const snapshot: UndoSnapshot = {
        before: decided.map(({ at }) => currentState(pulls, at)),
        replaced: [],
      };
      setHistory((now) => [...now, { decided, isBulk: true, snapshot }]);
      void attempt(decided.map(changeOf), "decided", async () => {
        const { replaced, failed } = await sendMany(decided);
        snapshot.replaced = replaced;
        const items = failed.map(({ at }) => at);
        setHistory((now) => withoutFailed(now, snapshot, items));
        return failed;
      });
    },
    async saveFix(request) {
      const at = { pull: request.pull, id: request.id };
      const row = itemAt(pulls, at)?.row;
      const decided: ItemDecision = { at, title: row?.title ?? "", outcome: "implement" };
      const snapshot = takeSnapshot(decided);
      const hasReplaced = await queue(() => call("save_fix", request));
      const replacedFix = hasReplaced ? { wasDecided: row?.decision === "implement" } : undefined;
      return { decided: [{ ...decided, replacedFix }], snapshot };
    },
    remember(steps, madeOn) {
      if (steps.length === 0) return;
      setHistory((now) => [...now, ...together(steps, madeOn)]);
      void attempt(
        steps.map(({ decided }) => changeOf(decided[0])),
        "decided",
        async () => [],
      );
    },
    undoStep(step) {
      const { decided, isBulk, snapshot, parts } = step;
      if (parts) {
        forget([step]);
        for (const part of parts.toReversed())
          if (isInEffect(pulls, part.decided[0])) takeBack(withLatestKey(part.decided[0].at), part);
        return;
      }
      if (!isBulk || !snapshot) return undo(withLatestKey(decided[0].at));
      setHistory((now) => now.filter((step) => step.snapshot !== snapshot));
      restore(snapshot.before, () => snapshot.replaced);
    },
  };
}
