// Deciding many items at once: the selection and its keys, its bar, and the dialog that confirms.

import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { FixDialog } from "../editor/FixDialog";
import type { Decision } from "../generated/wire";
import { itemKey } from "../place";
import { MANY } from "./actions";
import { BulkBar } from "./BulkBar";
import { type Bulk, BulkDialog } from "./BulkDialog";
import { neighbour } from "./cursor";
import { type Item, isOpenIn, needsConfirming } from "./queue";
import type { ItemDecision } from "./undo";
import type { Cursor } from "./useCursor";
import type { ArrangedQueue } from "./useQueue";
import { type Selection, useSelection } from "./useSelection";

export function useBulk(
  queue: ArrangedQueue,
  cursor: Cursor,
  onDecide: (decided: ItemDecision[]) => void,
  /** For a decision that the core has stored already. */
  onDecided: (decided: ItemDecision) => void,
): { selection: Selection; bar: ReactNode; dialog: ReactNode } {
  const { items, current } = queue;
  const selection = useSelection(items);
  const [bulk, setBulk] = useState<Bulk>();
  const [fixing, setFixing] = useState<Item[]>([]);
  const isOpen = (item: Item): boolean => isOpenIn(queue.listing.scope, item);

  function decide(decided: ItemDecision[], send = onDecide): void {
    const left = decided.map(({ at }) => at);
    send(decided);
    selection.set([]);
    if (left.some((at) => itemKey(at) === current?.key)) cursor.leave(left);
  }

  function decideSelected(decision: Decision | "done"): void {
    if (decision !== "done" && needsConfirming(decision, selection.items))
      setBulk({ items: selection.items, decision });
    else
      decide(
        selection.items.map(({ at, row }) => ({
          at,
          title: row.title,
          read: row.request,
          outcome: decision,
        })),
      );
  }

  function extend(by: number): void {
    const to = neighbour(cursor.position, by);
    if (!to) return;
    if (current) selection.step(current, to);
    cursor.show(to.at);
  }

  const isSelecting = selection.items.length > 0;
  const candidates = isSelecting ? selection.items : queue.open;
  const acceptAll = candidates.length > 0 ? () => setBulk({ items: candidates }) : undefined;
  const isOnePull =
    selection.items.length > 1 && new Set(selection.items.map(({ at }) => at.pull)).size === 1;
  const oneFix = isOnePull ? () => setFixing(selection.items) : undefined;
  function onFixSaved(): void {
    setFixing([]);
    const decided = fixing.map(
      ({ at, row }): ItemDecision => ({ at, title: row.title, outcome: "implement" }),
    );
    decide(decided, (all) => all.forEach(onDecided));
  }
  const [first, ...others] = fixing.map(({ at }) => at);
  useActions(MANY, {
    oneFix,
    select: current && (() => selection.toggle(current)),
    extendDown: () => extend(1),
    extendUp: () => extend(-1),
    selectAll: items.length > 0 && (() => selection.set(items.filter(isOpen))),
    acceptAll,
  });

  return {
    selection,
    bar: isSelecting && (
      <BulkBar
        total={selection.items.length}
        onDecide={decideSelected}
        onAccept={acceptAll}
        onOneFix={oneFix}
        onClear={() => selection.set([])}
      />
    ),
    dialog: first ? (
      <FixDialog
        at={first}
        also={others.map(({ id }) => id)}
        onClose={() => setFixing([])}
        onSaved={onFixSaved}
      />
    ) : (
      bulk && <BulkDialog bulk={bulk} onDecide={decide} onClose={() => setBulk(undefined)} />
    ),
  };
}
