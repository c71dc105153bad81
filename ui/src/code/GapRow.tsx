// Stands for unchanged lines that are hidden, and offers to show them.

import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import type { LineRange } from "../generated/wire";
import { count } from "../words";
import type { Gap } from "./rows";

/** How many unchanged lines one press shows. */
const STEP = 20;

export const below = (gap: Gap): LineRange => ({
  start: gap.start,
  end: Math.min(gap.end, gap.start + STEP - 1),
});
export const above = (gap: Gap): LineRange => ({
  start: Math.max(gap.start, gap.end - STEP + 1),
  end: gap.end,
});

export function GapRow({ gap, onOpen }: { gap: Gap; onOpen: (range: LineRange) => void }): ReactNode {
  const hidden = gap.end - gap.start + 1;
  const step = (range: LineRange, Icon: typeof UnfoldVertical): ReactNode => (
    <button
      type="button"
      className="row"
      aria-label={`Show lines ${range.start} to ${range.end}`}
      onClick={() => onOpen(range)}
    >
      <Icon />
      {STEP}
    </button>
  );
  return (
    <div className="diff-gap meta">
      <button type="button" className="row" title="Show them all" onClick={() => onOpen(gap)}>
        <UnfoldVertical />
        {count(hidden, "unchanged line")}
      </button>
      {hidden > STEP && !gap.isFirst && step(below(gap), ArrowDownFromLine)}
      {hidden > STEP && !gap.isLast && step(above(gap), ArrowUpFromLine)}
    </div>
  );
}
