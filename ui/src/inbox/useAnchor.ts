// Scrolls to the cursor's row when the person moves it, and holds the view still when a sync changes the list.

import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { NextScroll } from "../parts/useLines";

type Row = {
  /** While these stay the same, the row must not move on the screen. */
  causes: unknown[];
  /** Absent while the row is not listed. */
  top: number | undefined;
  index: number;
  height: number;
  margin: number;
  /** All of the list's lines, and where each begins. */
  lines: { key: string }[];
  topOf: (line: number) => number;
};

/** How far the first line at or below `seen` has moved. It is zero if none of them is left. */
function shiftAt(seen: number, last: Row, now: Row): number {
  const places = new Map(now.lines.map(({ key }, place) => [key, place]));
  for (const [before, { key }] of last.lines.entries()) {
    const place = places.get(key);
    if (place !== undefined && last.topOf(before) >= seen) return now.topOf(place) - last.topOf(before);
  }
  return 0;
}

const isOwnMove = (last: Row | undefined, now: Row): boolean =>
  last?.top === undefined || now.causes.some((cause, at) => cause !== last.causes[at]);

/** Scrolls no further than it takes to show the row. */
function revealing({ top, height, margin }: Row): NextScroll {
  return (scrolled, viewHeight) =>
    top === undefined
      ? scrolled
      : Math.min(Math.max(scrolled, top + height + margin - viewHeight), top - margin);
}

type Anchor = {
  /** Counts the items that came in above the row, and were scrolled out of sight to hold it. */
  arrived: number;
  showTop: () => void;
  /** Given if the person's own move is about to scroll the list. */
  nextScroll: NextScroll | undefined;
};

export function useAnchor(scroller: RefObject<HTMLElement | null>, row: Row): Anchor {
  const [arrived, setArrived] = useState(0);
  const before = useRef<Row>(undefined);
  /** Blank space that holds the row where the list is too short to scroll. It lasts until the next move. */
  const slack = useRef({ above: 0, below: 0 });
  const scrolled = useRef(0);

  function pad(above: number, below: number): void {
    const list = scroller.current?.querySelector("ul");
    if (!list || (above === slack.current.above && below === slack.current.below)) return;
    slack.current = { above, below };
    list.style.marginBlock = `${above - 1}px ${below}px`;
  }

  function isScrolledAway({ top = 0, height }: Row, box: HTMLElement): boolean {
    const below = top + slack.current.above - scrolled.current;
    return below + height < 0 || below > box.clientHeight;
  }

  useLayoutEffect(() => {
    const [box, last, { top }] = [scroller.current, before.current, row];
    before.current = row;
    if (!box) return;
    if (!last || isOwnMove(last, row) || top === undefined) {
      pad(0, 0);
      if (top === undefined) return;
      box.scrollTop = revealing(row)(box.scrollTop, box.clientHeight);
    } else if (isScrolledAway(last, box)) {
      // What the person is looking at holds still instead.
      const shift = row.lines === last.lines ? 0 : shiftAt(scrolled.current, last, row);
      if (shift !== 0) box.scrollTop = scrolled.current + shift;
    } else if (top !== last.top) {
      // The browser has already cut the scroll position down if the list shrank.
      const wanted = scrolled.current - slack.current.above + top - (last.top ?? top);
      const length = box.querySelector("ul")?.offsetHeight ?? 0;
      pad(Math.max(-wanted, 0), wanted > 0 ? Math.max(wanted + box.clientHeight - length + 1, 0) : 0);
      box.scrollTop = Math.max(wanted, 0);
      setArrived((now) => (wanted > 0 ? Math.max(now + row.index - last.index, 0) : 0));
    }
    scrolled.current = box.scrollTop;
  });

  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const onScroll = (): void => {
      if (box.scrollTop < scrolled.current) setArrived(0);
      scrolled.current = box.scrollTop;
    };
    box.addEventListener("scroll", onScroll);
    return () => box.removeEventListener("scroll", onScroll);
  }, [scroller]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: The count ends with the person's next move.
  useEffect(() => setArrived(0), row.causes);

  return {
    arrived,
    nextScroll: isOwnMove(before.current, row) ? revealing(row) : undefined,
    showTop() {
      scroller.current?.scrollTo({ top: 0 });
      setArrived(0);
    },
  };
}
