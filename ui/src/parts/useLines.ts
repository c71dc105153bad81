// Draws only the part of a long list that can be in view. Each line's height must be known beforehand.

import { type RefObject, useEffect, useEffectEvent, useMemo, useState } from "react";
import { flushSync } from "react-dom";

/** Lines are also drawn this far above and below the view, in pixels. */
const MARGIN = 90;

/** Where a list of this height on the screen is about to be scrolled to, from where it is now. */
export type NextScroll = (scrolled: number, viewHeight: number) => number;

type Lines = {
  /** The lines to draw, with their places in pixels. `next` saves drawing lines that a scroll replaces at once. */
  shown: (next?: NextScroll) => { index: number; top: number; height: number }[];
  /** Of the whole list. */
  height: number;
  topOf: (index: number) => number;
  /** Scrolls the line to the middle, or else only as far as it takes to show it. */
  reveal: (index: number, where: "center" | "nearest") => void;
};

/** The lines are measured again only when `heightOf` is another function, so it must come from `useCallback`. */
export function useLines(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  heightOf: (index: number) => number,
): Lines {
  const tops = useMemo(() => {
    const all = new Uint32Array(count + 1);
    let top = 0;
    for (let index = 0; index < count; index++) {
      top += heightOf(index);
      all[index + 1] = top;
    }
    return all;
  }, [count, heightOf]);
  const topOf = (index: number): number => tops[index] ?? 0;
  const height = topOf(count);

  const [scrolled, setScrolled] = useState(0);
  // The window's height serves until the list is measured, so that the first drawing has every line in view.
  const [viewHeight, setViewHeight] = useState(() => window.innerHeight - MARGIN);
  const onScroll = useEffectEvent((top: number) => {
    // Beyond the margin, the new lines must be there in the very frame that scrolls.
    if (Math.abs(top - scrolled) > MARGIN) flushSync(() => setScrolled(top));
    else setScrolled(top);
  });
  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const listener = (): void => onScroll(box.scrollTop);
    const observer = new ResizeObserver(() => setViewHeight(box.clientHeight));
    box.addEventListener("scroll", listener);
    observer.observe(box);
    return () => {
      box.removeEventListener("scroll", listener);
      observer.disconnect();
    };
  }, [scroller]);

  const shown: Lines["shown"] = (next) => {
    const wanted = Math.max(next?.(scrolled, viewHeight) ?? scrolled, 0);
    // A list that has just shrunk is scrolled less far than its last event said.
    const from = Math.min(wanted, Math.max(height - viewHeight, 0)) - MARGIN;
    let [first, beyond] = [0, count];
    while (first < beyond) {
      const middle = (first + beyond) >> 1;
      if (topOf(middle + 1) <= from) first = middle + 1;
      else beyond = middle;
    }
    const lines = [];
    for (let index = first; index < count && topOf(index) < from + viewHeight + 2 * MARGIN; index++)
      lines.push({ index, top: topOf(index), height: topOf(index + 1) - topOf(index) });
    return lines;
  };

  function reveal(index: number, where: "center" | "nearest"): void {
    const box = scroller.current;
    if (!box) return;
    const [least, most] = [topOf(index + 1) - box.clientHeight, topOf(index)];
    box.scrollTop = where === "center" ? (least + most) / 2 : Math.min(Math.max(box.scrollTop, least), most);
  }

  return { shown, height, topOf, reveal };
}
