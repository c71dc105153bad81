// The inbox's layout: the queue beside the item under the cursor.

import { type ReactNode, useMemo, useState } from "react";
import { useActions, useEnter, useEscape } from "../actions";
import type { OnItem, Problem, SyncState } from "../generated/wire";
import { ItemHeader } from "../item/ItemHeader";
import { ErrorBoundary } from "../parts/ErrorBoundary";
import { Split, useWidth } from "../parts/Split";
import { useStable } from "../parts/useStable";
import { type InboxPlace, itemKey, useNavigation } from "../place";
import { stableKey } from "../renames";
import { AfterDeciding } from "./AfterDeciding";
import { QUEUE } from "./actions";
import { type Filter, matchesFilters } from "./filters";
import { NoItem } from "./NoItem";
import { OpenItem } from "./OpenItem";
import { PullMenu } from "./PullMenu";
import { QueueNotes } from "./PullNotes";
import { QueueHeader } from "./QueueHeader";
import { QueueList } from "./QueueList";
import { positionOf, roundToOffer, withLatestId } from "./queue";
import { RoundBar } from "./RoundBar";
import { useBulk } from "./useBulk";
import { useCursor } from "./useCursor";
import type { Decisions } from "./useDecisions";
import { useQueue } from "./useQueue";
import { useUndo } from "./useUndo";
import "./inbox.css";

const QUEUE_SIZES = {
  wide: { name: "queue", initial: 400, min: 280, max: "55%", leaves: 520 },
  narrow: { name: "narrow queue", initial: 300, min: 220, max: "48%" },
  small: { name: "small queue", initial: 240, min: 200, max: "42%" },
};

type Props = { place: InboxPlace; sync: SyncState; decisions: Decisions; problem: Problem | null };

export function Inbox({ place: { scope, cursor: opened }, sync, decisions, problem }: Props): ReactNode {
  const { pulls, last } = decisions;
  const { go } = useNavigation();
  const at = useMemo(() => opened && withLatestId(pulls, opened), [pulls, opened]);
  const queue = useQueue(pulls, scope, at);
  const cursor = useCursor(queue, scope, at);
  const { selection, ...bulk } = useBulk(queue, cursor, decisions.decideMany, (decided) =>
    decisions.decide(decided, async () => {}),
  );
  const undo = useUndo(decisions, at, cursor.show);
  const leave = useStable(cursor.leave);

  // A tiny window has room for the queue or the item, and not for both.
  const width = useWidth();
  const isTiny = width === "tiny";
  const [isOpened, setIsOpened] = useState(at !== undefined);
  const showsItem = !isTiny || (isOpened && at !== undefined);
  const open = useStable((item: OnItem): void => {
    cursor.show(item);
    setIsOpened(true);
  });

  function filter(filters: Filter[]): void {
    queue.display({ filters });
    if (queue.current && !matchesFilters(filters)(queue.current)) cursor.show(undefined);
  }
  function showAll(): void {
    filter([]);
    queue.setText("");
    queue.setClosed(new Set());
  }

  const pull = pulls.find(({ key }) => key === at?.pull);
  const scoped = "pull" in scope ? pulls.find(({ key }) => key === scope.pull) : undefined;
  const round = scoped ?? roundToOffer(pulls, [at?.pull, last?.decided[0].at.pull]);
  useEnter(!showsItem && (() => setIsOpened(true)));
  useActions(QUEUE, {
    review: round && (() => go({ screen: "publish", pull: round.key })),
  });
  useEscape(
    (selection.items.length > 0 && (() => selection.set([]))) ||
      (isTiny && showsItem && (() => setIsOpened(false))) ||
      (queue.text !== "" && (() => queue.setText(""))),
  );

  // The cursor is kept for when the search ends, but an item that is not listed must not be decided meanwhile.
  const hasNoHits = queue.text.trim() !== "" && queue.items.length === 0;
  const after = <AfterDeciding decisions={decisions} cursor={at} onShow={open} onUndo={undo.last} />;
  const Landmark = showsItem ? "section" : "main";
  const queuePane = (
    <Landmark className="pane queue" aria-label="Queue">
      <QueueHeader {...{ queue, pulls }} pull={scoped} onFilter={filter} />
      <QueueList
        {...{ queue, selection }}
        latest={last?.decided[0]}
        onShow={open}
        onFold={queue.toggleGroup}
      />
      <QueueNotes {...{ sync, pulls, scoped }} problem={problem ?? queue.searchProblem} />
      {!showsItem && after}
      {(!showsItem && bulk.bar) || <RoundBar pull={round} />}
    </Landmark>
  );

  const itemPane = (
    <main className="pane">
      {at && !hasNoHits && (
        <ItemHeader
          at={at}
          pull={pull}
          position={positionOf(queue.items, queue.current, scope)}
          menu={pull && (isTiny || !scoped) && <PullMenu key={stableKey(pull.key)} pull={pull} />}
          onBack={isTiny ? () => setIsOpened(false) : undefined}
        />
      )}
      {at && !hasNoHits ? (
        // A follow-up changes the item's id and not this key, so the fields keep their text and the focus.
        <ErrorBoundary key={itemKey(opened ?? at)}>
          <OpenItem
            {...{ at, pull, decisions, undo }}
            next={cursor.next}
            bar={bulk.bar}
            onOpen={open}
            onShow={cursor.show}
            onLeave={leave}
          />
        </ErrorBoundary>
      ) : (
        <>
          {!cursor.isStarting && (
            <NoItem
              {...{ scope, sync, round }}
              pulls={scoped ? [scoped] : pulls}
              hasProblem={problem !== null}
              onShowAll={showAll}
            />
          )}
          {after}
          {bulk.bar}
        </>
      )}
    </main>
  );

  const onlyPane = showsItem ? itemPane : queuePane;
  return (
    <>
      {isTiny ? (
        onlyPane
      ) : (
        <Split label="Width of the queue" size={QUEUE_SIZES[width]} side={queuePane}>
          {itemPane}
        </Split>
      )}
      {bulk.dialog}
    </>
  );
}
