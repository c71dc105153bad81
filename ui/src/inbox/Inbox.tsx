// The inbox: the queue, the item under the cursor, and the keys that move between items.

import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useActions, useEscape, useMoves } from "../actions";
import type { Decision, OnItem, Problem, SyncState } from "../generated/wire";
import { DECIDE } from "../item/actions";
import { ItemPane } from "../item/ItemPane";
import { prefetchItem } from "../item/useItem";
import { Guard } from "../parts/Guard";
import { Split, useWidth } from "../parts/Split";
import { type InboxPlace, itemKey, useNavigation } from "../place";
import { AfterDeciding } from "./AfterDeciding";
import { MANY, QUEUE } from "./actions";
import { groupingIn, groupKey } from "./arrange";
import { BulkBar } from "./BulkBar";
import { type Bulk, BulkDialog } from "./BulkDialog";
import { type Filter, sieve } from "./filters";
import { NoItem } from "./NoItem";
import { PullMenu } from "./PullMenu";
import { QueueNotes } from "./PullNotes";
import { QueueHeader } from "./QueueHeader";
import { QueueList } from "./QueueList";
import { followed, type Item, isOpenIn, isReady, nextAfter } from "./queue";
import { RoundBar } from "./RoundBar";
import type { Decisions, Made } from "./useDecisions";
import { useQueue } from "./useQueue";
import { useSelection } from "./useSelection";
import "./inbox.css";

const QUEUE_SIZES = {
  wide: { name: "queue", initial: 400, min: 280, max: "55%" },
  narrow: { name: "narrow queue", initial: 300, min: 220, max: "48%" },
  small: { name: "small queue", initial: 240, min: 200, max: "42%" },
};

type Props = { place: InboxPlace; sync: SyncState; decisions: Decisions; problem: Problem | null };

export function Inbox({ place: { scope, cursor: opened }, sync, decisions, problem }: Props): ReactNode {
  const { pulls, last } = decisions;
  const { go } = useNavigation();
  const cursor = useMemo(() => opened && followed(pulls, opened), [pulls, opened]);
  const queue = useQueue(pulls, scope, cursor);
  const { items, current, index, listing, closed } = queue;
  const selection = useSelection(items);
  const [bulk, setBulk] = useState<Bulk>();
  const width = useWidth();
  // A tiny window shows the queue or the item.
  const [isOpened, setIsOpened] = useState(cursor !== undefined);

  const show = (at: OnItem | undefined): void => go({ screen: "inbox", scope, cursor: at });
  const isOpen = (item: Item): boolean => isOpenIn(scope, item);
  function open(at: OnItem): void {
    show(at);
    setIsOpened(true);
  }

  // The cursor names an item, not a position, so only the person moves it once it is set.
  const first = cursor ? undefined : items.find(isOpen)?.at;
  useLayoutEffect(() => {
    if (first) go({ screen: "inbox", scope, cursor: first });
  }, [first, go, scope]);

  // Where the cursor's item has left the list, moving goes on from the gap that it left.
  const lastIndex = useRef(0);
  useEffect(() => {
    if (index >= 0) lastIndex.current = index;
  }, [index]);
  const from = index >= 0 ? index : Math.min(lastIndex.current, items.length) - 1;
  const neighbour = (by: number): Item | undefined =>
    items[index >= 0 ? index + by : Math.min(Math.max(by > 0 ? from + 1 : from, 0), items.length - 1)];
  const moveTo = (item: Item | undefined): void => item && show(item.at);

  const next = nextAfter(items, index >= 0 ? index : from + items.length, isOpen)?.at;
  useEffect(() => next && prefetchItem(next), [next]);

  const pull = pulls.find(({ key }) => key === cursor?.pull);
  const scoped = "pull" in scope ? pulls.find(({ key }) => key === scope.pull) : undefined;
  const lastPull = last && pulls.find(({ key }) => key === last.made[0].at.pull);
  const round = scoped ?? [pull, lastPull].find((one) => one && isReady(one)) ?? pulls.find(isReady);

  const undoLast =
    last &&
    ((): void => {
      decisions.undoStep(last);
      show(last.made[0].at);
    });
  const isInLast =
    last?.isBulk && last.made.some(({ at }) => at.id === cursor?.id && at.pull === cursor.pull);

  function decideMany(made: Made[]): void {
    const keys = new Set(made.map(({ at }) => itemKey(at)));
    decisions.decideMany(made);
    selection.set([]);
    if (current && keys.has(current.key))
      show(nextAfter(items, from, (item) => isOpen(item) && !keys.has(item.key))?.at);
  }

  const isSelecting = selection.items.length > 0;
  function decideSelected(decision: Decision): void {
    // A decline speaks in the person's name, so its reasons are shown first.
    // So is a reviewer's change that nobody has judged.
    const isUnjudged = ({ row }: Item): boolean => row.has_fix && row.advice !== "implement";
    if (decision === "decline" || (decision === "implement" && selection.items.some(isUnjudged)))
      setBulk({ items: selection.items, decision });
    else
      decideMany(
        selection.items.map(({ at, row }) => ({ at, title: row.title, read: row.request, decision })),
      );
  }
  const candidates = isSelecting ? selection.items : queue.open;
  const acceptAll = candidates.length > 0 ? () => setBulk({ items: candidates }) : undefined;

  function extend(by: number): void {
    const to = neighbour(by);
    if (current && to) selection.step(current, to);
    moveTo(to);
  }

  function fold(key: string): void {
    const others = [...closed].filter((other) => other !== key);
    queue.setClosed(new Set(closed.has(key) ? others : [...others, key]));
  }
  function foldAll(): void {
    const groups = queue.lines.filter((line) => line.kind === "group");
    queue.setClosed(new Set(groups.every(({ isOpen }) => isOpen) ? groups.map(({ key }) => key) : []));
  }
  const group = current && groupKey(listing, current);
  function moveByGroup(by: number): void {
    const other = (item: Item): boolean => groupKey(listing, item) !== group;
    const to = by > 0 ? items.slice(from + 1).find(other) : items.slice(0, from + 1).findLast(other);
    moveTo(to && items.find((item) => groupKey(listing, item) === groupKey(listing, to)));
  }

  function filter(filters: Filter[]): void {
    queue.display({ filters });
    if (current && !sieve(filters)(current)) show(undefined);
  }

  const isTiny = width === "tiny";
  const showsItem = !isTiny || (isOpened && cursor !== undefined);
  const isGrouped = groupingIn(listing) !== "none";
  useMoves((by) => moveTo(neighbour(by)));
  useActions(QUEUE, {
    first: () => moveTo(items[0]),
    last: () => moveTo(items.at(-1)),
    nextGroup: isGrouped && (() => moveByGroup(1)),
    previousGroup: isGrouped && (() => moveByGroup(-1)),
    fold: group !== undefined && (() => fold(group)),
    foldAll: isGrouped && foldAll,
    open: !showsItem && (() => setIsOpened(true)),
    review: round && (() => go({ screen: "publish", pull: round.key })),
  });
  useActions(MANY, {
    select: current && (() => selection.toggle(current)),
    extendDown: () => extend(1),
    extendUp: () => extend(-1),
    selectAll: items.length > 0 && (() => selection.set(items.filter(isOpen))),
    acceptAll,
    undoLast,
  });
  useActions(DECIDE, { undo: undoLast });
  useEscape(
    (isSelecting && (() => selection.set([]))) ||
      (isTiny && showsItem && (() => setIsOpened(false))) ||
      (queue.text !== "" && (() => queue.setText(""))),
  );

  const bulkBar = isSelecting && (
    <BulkBar
      total={selection.items.length}
      onDecide={decideSelected}
      onAccept={acceptAll}
      onClear={() => selection.set([])}
    />
  );
  const after = <AfterDeciding decisions={decisions} cursor={cursor} onShow={open} onUndo={undoLast} />;
  const Landmark = showsItem ? "section" : "main";

  const queuePane = (
    <Landmark className="pane queue" aria-label="Queue">
      <QueueHeader {...{ queue, pulls }} pull={scoped} onFilter={filter} />
      <QueueList {...{ queue, selection }} latest={last?.made[0]} onShow={open} onFold={fold} />
      <QueueNotes {...{ sync, pulls, scoped }} problem={problem ?? queue.searchProblem} />
      {!showsItem && after}
      {(!showsItem && bulkBar) || <RoundBar pull={round} />}
    </Landmark>
  );

  const itemPane = (
    <main className="pane">
      {cursor ? (
        // A follow-up changes the item's id and not this key, so the fields keep their text and the focus.
        <Guard key={itemKey(opened ?? cursor)}>
          <ItemPane
            at={cursor}
            pull={pull}
            position={index >= 0 ? `${index + 1} of ${items.length}` : undefined}
            menu={pull && (isTiny || !scoped) && <PullMenu pull={pull} />}
            bar={bulkBar}
            onBack={isTiny ? () => setIsOpened(false) : undefined}
            onShow={show}
            onDecide={(made, send, replacing) => {
              decisions.decide(made, send, replacing);
              show(next);
            }}
            replacing={decisions.replacing}
            onUndo={isInLast && undoLast ? undoLast : decisions.undo}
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
              onShowAll={() => {
                filter([]);
                queue.setText("");
                queue.setClosed(new Set());
              }}
            />
          )}
          {after}
          {bulkBar}
        </>
      )}
    </main>
  );

  return (
    <>
      {isTiny ? (
        showsItem ? (
          itemPane
        ) : (
          queuePane
        )
      ) : (
        <Split label="Width of the queue" size={QUEUE_SIZES[width]} side={queuePane}>
          {itemPane}
        </Split>
      )}
      {bulk && <BulkDialog bulk={bulk} onDecide={decideMany} onClose={() => setBulk(undefined)} />}
    </>
  );
}
