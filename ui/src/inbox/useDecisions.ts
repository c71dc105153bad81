// Sends decisions in order, shows them before the core has answered, and remembers them for Undo.

import { startTransition, useMemo, useState } from "react";
import { asProblem, call } from "../core";
import { isFor } from "../draftStore";
import { saveDrafts } from "../drafts";
import { hasUnsavedEdits } from "../editor/useFiles";
import type { ItemFailure, OnItem, Problem, PullView, Replaced } from "../generated/wire";
import { itemKey } from "../place";
import { inOrder, refresh, refreshSoon } from "../queries";
import { itemAt } from "./queue";
import {
  type Change,
  lastStep,
  type Made,
  type Replacing,
  type Standing,
  type Step,
  stepFor,
  stepsOn,
} from "./undo";

export type { Made, Replacing };

type Failure = { at: OnItem; about: string; problem: Problem };

export type Decisions = {
  /** The inbox, with the decisions that are on their way. */
  pulls: PullView[];
  /** The latest step that can be undone. */
  last: Step | undefined;
  failures: Failure[];
  /** Reads the decision that this one would replace, if there is one. */
  replacing: (made: Made) => Replacing | undefined;
  /** `replaced` is for a decision that the core has stored already. */
  decide: (made: Made, send: () => Promise<unknown>, replaced?: Replacing) => void;
  decideMany: (made: Made[]) => void;
  undo: (at: OnItem) => void;
  undoStep: (step: Step) => void;
  dismiss: (items: OnItem[]) => void;
};

const UNDECIDED: Standing = { decision: null, view: "waiting", in_round: false, fix: null };

const UNSAVED: Problem = {
  code: "blocked",
  cause: "You have edited its fix, and not saved that.",
  next_step: "Open the item and press Implement to see your edit.",
  retry_at: null,
};

const OVERTAKEN: Problem = {
  code: "not_found",
  cause: "The reviewer has written again or removed the comment.",
  next_step: "Read the item as it is now, and decide again. What you typed is kept.",
  retry_at: null,
};

const queue = inOrder();

/** Resolves once the core has every decision that was made so far. */
export const decisionsSent = (): Promise<void> => queue(async () => {});

function changeOf({ at, decision }: Made): Change {
  const view = decision === "defer" ? "deferred" : "decided";
  return {
    at,
    standing: { decision, view, in_round: true, fix: decision === "implement" ? "preparing" : null },
  };
}

function withChanges(pulls: PullView[], changes: Change[]): PullView[] {
  if (changes.length === 0) return pulls;
  const touched = new Set(changes.map(({ at }) => at.pull));
  const latest = new Map(changes.map(({ at, standing }) => [itemKey(at), standing]));
  return pulls.map((pull) => {
    if (!touched.has(pull.key)) return pull;
    const items = pull.items.map((row) => {
      const group = [row.id, ...row.duplicates];
      const standing = group.map((id) => latest.get(itemKey({ pull: pull.key, id }))).find(Boolean);
      return standing ? { ...row, ...standing } : row;
    });
    return { ...pull, items, has_round: pull.has_round || items.some((row) => row.in_round) };
  });
}

export function useDecisions(known: PullView[]): Decisions {
  const [sending, setSending] = useState<Change[][]>([]);
  const [history, setHistory] = useState<Step[]>([]);
  const [failures, setFailures] = useState<Failure[]>([]);
  const pulls = useMemo(() => withChanges(known, sending.flat()), [known, sending]);

  const last = useMemo(() => lastStep(history, pulls), [pulls, history]);

  function dismiss(items: OnItem[]): void {
    const keys = new Set(items.map(itemKey));
    setFailures((now) => (now.length > 0 ? now.filter(({ at }) => !keys.has(itemKey(at))) : now));
  }

  /** `send` answers with the items that failed. If it throws, they all did. */
  async function attempt(changes: Change[], verb: string, send: () => Promise<ItemFailure[]>): Promise<void> {
    dismiss(changes.map(({ at }) => at));
    setSending((now) => [...now, changes]);
    const failed = await queue(send).catch((error) =>
      changes.map(({ at }) => ({ at, problem: asProblem(error) })),
    );
    const titleOf = (at: OnItem): string => itemAt(pulls, at)?.row.title ?? at.id;
    const notes = failed.map((one) => ({
      at: one.at,
      problem: one.problem.code === "not_found" ? OVERTAKEN : one.problem,
      about: `“${titleOf(one.at)}” was not ${verb}.`,
    }));
    if (notes.length > 0) setFailures((now) => [...now, ...notes]);
    // What failed must stop looking decided at once.
    await (failed.length > 0 ? refresh() : refreshSoon());
    // The screen already shows the result, so the next key may go first.
    startTransition(() => setSending((now) => now.filter((other) => other !== changes)));
  }

  const forget = (steps: Step[]): void => setHistory((now) => now.filter((step) => !steps.includes(step)));

  function asItStands({ at }: Made): Change {
    const { decision, view, in_round, fix } = itemAt(pulls, at)?.row ?? UNDECIDED;
    return { at, standing: { decision, view, in_round, fix } };
  }

  function replacing(made: Made): Replacing | undefined {
    const { at, decision, reply } = made;
    const before = asItStands(made);
    // Implement again changes only the fix, which the core's own undo knows about.
    if (
      before.standing.decision === null ||
      (before.standing.decision === decision && decision === "implement")
    )
      return undefined;
    const found: Replacing = { before: [before], replaced: [] };
    // If the item cannot be read, the decision that follows fails too, and says why.
    queue(async () => {
      found.replaced = await call("replaced_by", { ...at, decision, reply });
    }).catch(() => {});
    return found;
  }

  function restore(before: Change[], replaced: () => Replaced[]): void {
    // It runs after the action that it reverses, so the core has said by then what that replaced.
    void attempt(before, "undone", () => call("restore_decisions", { items: replaced() }));
  }

  function undo(at: OnItem): void {
    const step = stepFor(history, pulls, at);
    const earlier = step?.replacing;
    if (step && !step.isBulk) forget([step]);
    const replacedFix = step?.made[0].replacedFix;
    if (replacedFix) {
      const change = asItStands(step.made[0]);
      void attempt([change], "undone", () =>
        call("save_fix", { ...at, fix: { kind: "previous" } }).then(() => []),
      );
      if (replacedFix.wasDecided) return;
    }
    if (!earlier) {
      void attempt([{ at, standing: UNDECIDED }], "undone", () => call("undo", at).then(() => []));
      return;
    }
    const isOwn = (one: { at: OnItem }): boolean =>
      !step.isBulk || itemAt(pulls, one.at) === itemAt(pulls, at);
    restore(earlier.before.filter(isOwn), () => earlier.replaced.filter(isOwn));
  }

  return {
    pulls,
    last,
    failures,
    dismiss,
    undo,
    replacing,
    decide(made, send, replaced = replacing(made)) {
      const step: Step = { made: [made], replacing: replaced };
      if (!itemAt(pulls, made.at)?.row.decision) forget(stepsOn(history, pulls, made.at));
      setHistory((now) => [...now, step]);
      void attempt([changeOf(made)], "decided", async () => {
        await send().catch((problem) => {
          forget([step]);
          throw problem;
        });
        return [];
      });
    },
    decideMany([first, ...rest]) {
      if (!first) return;
      const made: Step["made"] = [first, ...rest];
      const bulk: Replacing = { before: made.map(asItStands), replaced: [] };
      setHistory((now) => [...now, { made, isBulk: true, replacing: bulk }]);
      void attempt(made.map(changeOf), "decided", async () => {
        const refused = (
          await Promise.all([...new Set(made.map(({ at }) => at.pull))].map(saveDrafts))
        ).flat();
        const obstacle = ({ at, decision, reply }: Made): Problem | undefined => {
          if (decision === "implement" && hasUnsavedEdits(at)) return UNSAVED;
          if (decision === "defer" || reply) return undefined;
          return refused.find((draft) => isFor(draft, at, decision))?.problem;
        };
        const left = made.flatMap((one) => {
          const problem = obstacle(one);
          return problem ? [{ at: one.at, problem }] : [];
        });
        const items = made
          .filter((one) => !left.some(({ at }) => at === one.at))
          .map(({ at, decision, reply, read }) => ({ ...at, decision, reply, read }));
        const { replaced, failed } = await call("decide_many", {
          items,
          ticked: made.flatMap(({ ticked }) => ticked ?? []),
        });
        failed.push(...left);
        bulk.replaced = replaced;
        const missed = new Set(failed.map(({ at }) => itemKey(at)));
        const [one, ...more] = made.filter(({ at }) => !missed.has(itemKey(at)));
        setHistory((now) =>
          now.flatMap((step): Step[] =>
            step.replacing !== bulk ? [step] : one ? [{ ...step, made: [one, ...more] }] : [],
          ),
        );
        return failed;
      });
    },
    undoStep({ made, isBulk, replacing: bulk }) {
      if (!isBulk || !bulk) return undo(made[0].at);
      setHistory((now) => now.filter((step) => step.replacing !== bulk));
      restore(bulk.before, () => bulk.replaced);
    },
  };
}
