// The queue's lines. Only those in view are rendered.

import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from "react";
import type { OnItem, PullKey } from "../generated/wire";
import { pullLabel } from "../words";
import { QueueRow } from "./QueueRow";
import { type Line, VIEW_NAMES } from "./queue";

const HEIGHTS: Record<Line["kind"], number> = { item: 52, pull: 32, section: 28 };

type Props = {
  lines: Line[];
  cursorKey: string | undefined;
  /** Rows name their pull request, where no heading does. */
  namesPull: boolean;
  empty: string;
  onShow: (at: OnItem) => void;
  onToggle: (pull: PullKey) => void;
};

export function QueueList({ lines, cursorKey, namesPull, empty, onShow, onToggle }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[lines[index]?.kind ?? "item"],
    getItemKey: useCallback((index: number) => lines[index]?.key ?? index, [lines]),
    overscan: 12,
    scrollPaddingStart: HEIGHTS.pull,
    scrollPaddingEnd: HEIGHTS.pull,
  });

  const reveal = useEffectEvent((key: string | undefined) => {
    const index = lines.findIndex((line) => line.key === key);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => reveal(cursorKey), [cursorKey]);

  function content(line: Line): ReactNode {
    switch (line.kind) {
      case "item":
        return (
          <QueueRow item={line} isCurrent={line.key === cursorKey} namesPull={namesPull} onShow={onShow} />
        );
      case "section":
        return <h2 className="rule queue-section">{VIEW_NAMES[line.view]}</h2>;
      case "pull":
        return (
          <button
            type="button"
            className="queue-pull"
            aria-expanded={line.isOpen}
            onClick={() => onToggle(line.key)}
          >
            {line.isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
            <span className="medium clip">{line.pull.title}</span>{" "}
            <span className="dim clip queue-pull-name">{pullLabel(line.key)}</span>{" "}
            <span className="dim figure push">{line.count || ""}</span>
          </button>
        );
    }
  }

  return (
    <div ref={scroller} className="queue-list">
      {lines.length === 0 && <p className="empty dim">{empty}</p>}
      <ul aria-label="Feedback" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start, size }) => {
          const line = lines[index];
          return (
            line && (
              <li key={key} style={{ top: start, height: size }}>
                {content(line)}
              </li>
            )
          );
        })}
      </ul>
    </div>
  );
}
