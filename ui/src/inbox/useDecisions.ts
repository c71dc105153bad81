// Sends decisions in order, shows them before the core has answered, and remembers them for Undo.

import { startTransition, useMemo, useState } from "react";
import { asProblem, call } from "../core";
import { saveDrafts } from "../drafts";
import { hasUnsavedEdits } from "../editor/useFiles";
import type { Decision, ItemFailure, OnItem, Problem, PullView, Replaced, Row } from "../generated/wire";
import { itemKey } from "../place";
import { inOrder, refresh, refreshSoon } from "../queries";
import { itemAt } from "./queue";

export type Made = { at: OnItem; title: string; decision: Decision; reply?: string };
type Failure = { at: OnItem; about: string; problem: Problem };

/** What one Undo takes back. */
export type Step = {
  made: [Made, ...Made[]];
  /** For a bulk action: its rows as they were, and what the core needs to put them back. */
  bulk?: { before: Change[]; replaced: Replaced[] };
};

export type Decisions = {
  /** The inbox, with the decisions that are on their way. */
  pulls: PullView[];
  /** The latest step that can be undone. */
  last: Step | undefined;
  failures: Failure[];
  decide: (made: Made, send: () => Promise<unknown>) => void;
  decideMany: (made: Made[]) => void;
  undo: (at: OnItem) => void;
  undoStep: (step: Step) => void;
  dismiss: (items: OnItem[]) => void;
};

type Standing = Pick<Row, "decision" | "view" | "in_round" | "fix">;
type Change = { at: OnItem; standing: Standing };

const UNDECIDED: Standing = { decision: null, view: "waiting", in_round: false, fix: null };

const UNSAVED: Problem = {
  code: "blocked",
  cause: "You have edited its fix, and not saved that.",
  next_step: "Open the item and press Implement to see your edit.",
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

  const last = useMemo(() => {
    const stands = ({ at, decision }: Made): boolean => {
      const row = itemAt(pulls, at)?.row;
      return row?.decision === decision && (row.in_round || row.view === "deferred");
    };
    return history.findLast(({ made }) => made.some(stands));
  }, [pulls, history]);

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
    const notes = failed.map((one) => ({ ...one, about: `“${titleOf(one.at)}” was not ${verb}.` }));
    if (notes.length > 0) setFailures((now) => [...now, ...notes]);
    // What failed must stop looking decided at once.
    await (failed.length > 0 ? refresh() : refreshSoon());
    // The screen already shows the result, so the next key may go first.
    startTransition(() => setSending((now) => now.filter((other) => other !== changes)));
  }

  const forget = (at: OnItem): void =>
    setHistory((now) => now.filter(({ made, bulk }) => bulk || itemKey(made[0].at) !== itemKey(at)));

  function undo(at: OnItem): void {
    forget(at);
    void attempt([{ at, standing: UNDECIDED }], "undone", () => call("undo", at).then(() => []));
  }

  return {
    pulls,
    last,
    failures,
    dismiss,
    undo,
    decide(made, send) {
      forget(made.at);
      setHistory((now) => [...now, { made: [made] }]);
      void attempt([changeOf(made)], "decided", () => send().then(() => []));
    },
    decideMany([first, ...rest]) {
      if (!first) return;
      const made: Step["made"] = [first, ...rest];
      const before = made.map(({ at }): Change => {
        const { decision, view, in_round, fix } = itemAt(pulls, at)?.row ?? UNDECIDED;
        return { at, standing: { decision, view, in_round, fix } };
      });
      const bulk: Step["bulk"] = { before, replaced: [] };
      setHistory((now) => [...now, { made, bulk }]);
      void attempt(made.map(changeOf), "decided", async () => {
        await Promise.all([...new Set(made.map(({ at }) => at.pull))].map(saveDrafts));
        const edited = made.filter(({ at, decision }) => decision === "implement" && hasUnsavedEdits(at));
        const items = made
          .filter((one) => !edited.includes(one))
          .map(({ at, decision, reply }) => ({ ...at, decision, reply }));
        const { replaced, failed } = await call("decide_many", { items });
        failed.push(...edited.map(({ at }) => ({ at, problem: UNSAVED })));
        bulk.replaced = replaced;
        const missed = new Set(failed.map(({ at }) => itemKey(at)));
        const [one, ...more] = made.filter(({ at }) => !missed.has(itemKey(at)));
        setHistory((now) =>
          now.flatMap((step): Step[] =>
            step.bulk !== bulk ? [step] : one ? [{ made: [one, ...more], bulk }] : [],
          ),
        );
        return failed;
      });
    },
    undoStep({ made, bulk }) {
      if (!bulk) return undo(made[0].at);
      setHistory((now) => now.filter((step) => step.bulk !== bulk));
      // It runs after the action that it reverses, so `replaced` is filled in by then.
      void attempt(bulk.before, "undone", () => call("restore_decisions", { items: bulk.replaced }));
    },
  };
}
