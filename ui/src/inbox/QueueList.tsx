// The queue's lines. Only those in view are rendered.

import { ArrowUp, ChevronDown, ChevronRight } from "lucide-react";
import { type MouseEvent, type ReactNode, useCallback, useLayoutEffect, useRef } from "react";
import type { OnItem } from "../generated/wire";
import { Button } from "../parts/Button";
import { useLines } from "../parts/useLines";
import { useStable } from "../parts/useStable";
import { groupingIn, type Line } from "./arrange";
import { QueueRow } from "./QueueRow";
import { type Item, VIEW_NAMES } from "./queue";
import type { ItemDecision } from "./undo";
import { useAnchor } from "./useAnchor";
import type { ArrangedQueue } from "./useQueue";
import type { Selection } from "./useSelection";

const HEIGHTS: Record<Line["kind"], number> = { item: 52, group: 32, section: 28 };

type Props = {
  queue: ArrangedQueue;
  selection: Selection;
  /** The latest decision. */
  latest: ItemDecision | undefined;
  onShow: (at: OnItem) => void;
  onFold: (key: string) => void;
};

export function QueueList({ queue, selection, latest, onShow, onFold }: Props): ReactNode {
  const { lines, listing, current, index } = queue;
  const scroller = useRef<HTMLDivElement>(null);
  const heightOf = useCallback((place: number) => HEIGHTS[lines[place]?.kind ?? "item"], [lines]);
  const list = useLines(scroller, lines.length, heightOf);
  const anchor = useAnchor(scroller, {
    // Whatever changes these is the person's own doing.
    causes: [current?.key, current?.row.outcome, queue.arrangement, latest],
    top: current && index >= 0 ? list.topOf(lines.indexOf(current)) : undefined,
    index,
    height: HEIGHTS.item,
    margin: HEIGHTS.group,
    lines,
    topOf: list.topOf,
  });

  // The focus follows the cursor, if it was on the cursor's row.
  const hasFocus = useRef(false);
  useLayoutEffect(() => {
    const row = scroller.current?.querySelector<HTMLElement>(".queue-row.is-current");
    const focused = document.activeElement;
    if (hasFocus.current && (focused === document.body || focused?.matches(".queue-row")))
      row?.focus({ preventScroll: true });
  });

  // One function for good, so that a move draws only the two rows that it concerns.
  const onClick = useStable((item: Item, event: MouseEvent, isBox: boolean): void => {
    if (event.shiftKey) selection.extend(current, item);
    else if (isBox || event.ctrlKey || event.metaKey) selection.toggle(item);
    else onShow(item.at);
  });

  const namesPull = groupingIn(listing) !== "pull" && "view" in listing.scope;
  function content(line: Line): ReactNode {
    switch (line.kind) {
      case "item":
        return (
          <QueueRow
            item={line}
            isCurrent={line === current}
            isSelected={selection.has(line)}
            isTabStop={line === (index >= 0 ? current : queue.items[0])}
            namesPull={namesPull}
            onClick={onClick}
          />
        );
      case "section":
        return <h2 className="rule queue-section">{VIEW_NAMES[line.view]}</h2>;
      case "group":
        return (
          <button
            type="button"
            className="queue-group"
            aria-expanded={line.isOpen}
            onClick={() => onFold(line.key)}
          >
            {line.isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
            <span className="medium clip">{line.title}</span>{" "}
            <span className="dim queue-group-detail">
              <span className="clip">{line.detail}</span>
              {line.number}
            </span>{" "}
            <span className="dim figure push">{line.count || ""}</span>
          </button>
        );
    }
  }

  const isNarrowed = queue.text.trim() !== "" || listing.filters.length > 0;
  return (
    <div className="queue-frame">
      <div ref={scroller} className={`queue-list ${selection.items.length > 0 ? "is-selecting" : ""}`}>
        {lines.length === 0 && <p className="empty dim">{isNarrowed ? "Nothing matches." : "No items."}</p>}
        <ul
          aria-label="Feedback"
          style={{ height: list.height }}
          onFocus={(event) => {
            hasFocus.current = event.target.matches(".queue-row");
          }}
          onBlur={() => {
            hasFocus.current = false;
          }}
        >
          {list.shown(anchor.nextScroll).map(({ index: place, top, height }) => {
            const line = lines[place];
            return (
              line && (
                <li
                  key={line.key}
                  style={{ top, height }}
                  aria-posinset={place + 1}
                  aria-setsize={lines.length}
                >
                  {content(line)}
                </li>
              )
            );
          })}
        </ul>
      </div>
      {anchor.arrived > 0 && (
        <Button size="small" className="accent queue-arrived" icon={ArrowUp} onClick={anchor.showTop}>
          {anchor.arrived} new above
        </Button>
      )}
    </div>
  );
}
