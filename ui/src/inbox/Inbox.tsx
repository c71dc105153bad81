// The inbox: the queue, the item under the cursor, and the keys that move between items.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { OnItem, Problem, PullKey, SyncState } from "../generated/wire";
import { ItemPane } from "../item/ItemPane";
import { prefetchItem } from "../item/useItem";
import { moveKeys, useKeys } from "../keys";
import { Guard } from "../parts/Guard";
import { ProblemNote } from "../parts/Note";
import { type InboxPlace, itemKey, useNavigation } from "../place";
import { ask } from "../queries";
import { SyncProblems } from "../sidebar/Sync";
import { useStored } from "../stored";
import { AfterDeciding } from "./AfterDeciding";
import { NoItem } from "./NoItem";
import { PullNotes } from "./PullNotes";
import { type From, QueueHeader } from "./QueueHeader";
import { QueueList } from "./QueueList";
import { isOpenIn, isReady, linesOf, nextOpen, type Order } from "./queue";
import { RoundBar } from "./RoundBar";
import type { Decisions } from "./useDecisions";
import "./inbox.css";

type Props = { place: InboxPlace; sync: SyncState; decisions: Decisions; problem: Problem | null };

export function Inbox({ place, sync, decisions, problem }: Props): ReactNode {
  const { scope, cursor } = place;
  const { pulls, last } = decisions;
  const { go } = useNavigation();
  const [order, setOrder] = useStored<Order>("order", "pull");
  const [from, setFrom] = useState<From>("all");
  const [text, setText] = useState("");
  const [closed, setClosed] = useState<ReadonlySet<PullKey>>(new Set());

  const isSearching = text.trim() !== "";
  const search = useQuery({
    ...ask("search", { text }),
    enabled: isSearching,
    placeholderData: keepPreviousData,
  });
  const found = isSearching ? search.data : undefined;
  const lines = useMemo(() => {
    const keys = found && new Set(found.map(itemKey));
    return linesOf(pulls, {
      scope,
      order,
      closed,
      passes: (pull, row) =>
        (from === "all" || row.author.is_bot === (from === "bots")) &&
        (keys?.has(itemKey({ pull: pull.key, id: row.id })) ?? true),
    });
  }, [pulls, scope, order, closed, from, found]);
  const items = useMemo(() => lines.filter((line) => line.kind === "item"), [lines]);

  const cursorKey = cursor && itemKey(cursor);
  const index = items.findIndex((item) => item.key === cursorKey);
  const show = (at: OnItem | undefined): void => go({ screen: "inbox", scope, cursor: at });

  // The cursor names an item, not a position, so only the person moves it once it is set.
  const first = cursor ? undefined : items.find((item) => isOpenIn(scope, item))?.at;
  useEffect(() => {
    if (first) go({ screen: "inbox", scope, cursor: first });
  }, [first, go, scope]);

  // Where the cursor's item has left the list, moving goes on from the gap that it left.
  const lastIndex = useRef(0);
  useEffect(() => {
    if (index >= 0) lastIndex.current = index;
  }, [index]);
  function move(by: number): void {
    const to =
      index >= 0 ? index + by : Math.min(Math.max(lastIndex.current + Math.min(by, 0), 0), items.length - 1);
    if (items[to]) show(items[to].at);
  }

  const next = nextOpen(items, index >= 0 ? index : lastIndex.current - 1, scope)?.at;
  useEffect(() => {
    const timer = setTimeout(() => next && prefetchItem(next), 150);
    return () => clearTimeout(timer);
  }, [next]);

  const pull = pulls.find(({ key }) => key === cursor?.pull);
  const scoped = "pull" in scope ? pulls.find(({ key }) => key === scope.pull) : undefined;
  const lastPull = pulls.find(({ key }) => key === last?.at.pull);
  const round = scoped ?? [pull, lastPull, ...pulls].find((one) => one && isReady(one));

  const undoLast =
    last &&
    ((): void => {
      decisions.undo(last.at, last.title);
      show(last.at);
    });
  useKeys({
    ...moveKeys(move),
    p: round && (() => go({ screen: "publish", pull: round.key })),
    u: cursor ? undefined : undoLast,
  });

  function toggle(key: PullKey): void {
    const others = [...closed].filter((other) => other !== key);
    setClosed(new Set(closed.has(key) ? others : [...others, key]));
  }

  const after = <AfterDeciding decisions={decisions} cursor={cursor} onShow={show} onUndo={undoLast} />;
  return (
    <>
      <section className="pane queue" aria-label="Queue">
        <QueueHeader
          {...{ scope, pulls, order, from, text }}
          pull={scoped}
          onOrder={setOrder}
          onFrom={setFrom}
          onText={setText}
          onSubmit={() => items[0] && show(items[0].at)}
        />
        <div className="stack queue-notes">
          <SyncProblems sync={sync} />
          <ProblemNote problem={problem ?? search.error} />
          {(scoped ? [scoped] : pulls).map((one) => (
            <PullNotes key={one.key} pull={one} isAlone={one === scoped} />
          ))}
        </div>
        <QueueList
          lines={lines}
          cursorKey={cursorKey}
          namesPull={order === "rank" && !scoped}
          empty={isSearching || from !== "all" ? "Nothing matches." : "No items."}
          onShow={show}
          onToggle={toggle}
        />
        <RoundBar pull={round} />
      </section>
      <main className="pane">
        {cursor ? (
          <Guard key={cursorKey}>
            <ItemPane
              at={cursor}
              pull={pull}
              position={index >= 0 ? `${index + 1} of ${items.length}` : undefined}
              onShow={show}
              onDecide={(made, send) => {
                decisions.decide(made, send);
                show(next);
              }}
              onUndo={decisions.undo}
              onUndoLast={undoLast}
            >
              {after}
            </ItemPane>
          </Guard>
        ) : (
          <>
            {!first && (
              <NoItem
                scope={scope}
                pulls={scoped ? [scoped] : pulls}
                sync={sync}
                round={round}
                hasProblem={problem !== null}
              />
            )}
            {after}
          </>
        )}
      </main>
    </>
  );
}
