// Sends decisions in order, shows them before the core has answered, and remembers them for Undo.

import { useMemo, useState } from "react";
import { asProblem, call } from "../core";
import type { Decision, OnItem, Problem, PullView, Row } from "../generated/wire";
import { itemKey } from "../place";
import { inOrder, refresh } from "../queries";

export type Made = { at: OnItem; title: string; decision: Decision };
export type Failure = { at: OnItem; about: string; problem: Problem };

export type Decisions = {
  /** The inbox, with the decisions that are on their way. */
  pulls: PullView[];
  /** The latest decision that can be undone. */
  last: Made | undefined;
  failures: Failure[];
  decide: (made: Made, send: () => Promise<unknown>) => void;
  undo: (at: OnItem, title: string) => void;
  dismiss: (at: OnItem) => void;
};

const queue = inOrder();

const without = <T extends { at: OnItem }>(list: T[], at: OnItem): T[] =>
  list.filter((other) => itemKey(other.at) !== itemKey(at));

function decided(row: Row, decision: Decision): Row {
  const view = decision === "defer" ? "deferred" : "decided";
  return { ...row, decision, view, in_round: true, fix: decision === "implement" ? "preparing" : null };
}

export function useDecisions(known: PullView[]): Decisions {
  const [sending, setSending] = useState<Made[]>([]);
  const [history, setHistory] = useState<Made[]>([]);
  const [failures, setFailures] = useState<Failure[]>([]);

  const pulls = useMemo(
    () =>
      known.map((pull) => {
        const own = sending.filter((made) => made.at.pull === pull.key);
        if (own.length === 0) return pull;
        const items = pull.items.map((row) => {
          const made = own.findLast(({ at }) => at.id === row.id);
          return made ? decided(row, made.decision) : row;
        });
        return { ...pull, items };
      }),
    [known, sending],
  );

  const dismiss = (at: OnItem): void => setFailures((now) => without(now, at));

  async function attempt(at: OnItem, about: string, send: () => Promise<unknown>): Promise<void> {
    dismiss(at);
    try {
      await queue(send);
    } catch (error) {
      setFailures((now) => [...now, { at, about, problem: asProblem(error) }]);
    }
    await refresh();
  }

  const stands = ({ at, decision }: Made): boolean =>
    pulls.some(
      (pull) =>
        pull.key === at.pull &&
        pull.items.some(
          (row) => row.id === at.id && row.decision === decision && (row.in_round || row.view === "deferred"),
        ),
    );

  return {
    pulls,
    last: history.findLast(stands),
    failures,
    dismiss,
    decide(made, send) {
      setSending((now) => [...now, made]);
      setHistory((now) => [...without(now, made.at), made]);
      void attempt(made.at, `“${made.title}” was not decided.`, send).then(() =>
        setSending((now) => now.filter((other) => other !== made)),
      );
    },
    undo(at, title) {
      setSending((now) => without(now, at));
      setHistory((now) => without(now, at));
      void attempt(at, `“${title}” was not undone.`, () => call("undo", at));
    },
  };
}
