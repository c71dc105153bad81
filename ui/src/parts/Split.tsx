// Two panes side by side, with a divider that the pointer or the arrow keys move, and that is remembered.

import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { load, store } from "../stored";

/** The same steps as in the style sheets. */
export type Width = "wide" | "narrow" | "small" | "tiny";

function onResize(listener: () => void): () => void {
  for (const step of STEPS) step.query.addEventListener("change", listener);
  return () => {
    for (const step of STEPS) step.query.removeEventListener("change", listener);
  };
}

const STEPS = (
  [
    ["wide", 1200],
    ["narrow", 860],
    ["small", 660],
  ] as const
).map(([name, least]) => ({
  name,
  query: matchMedia(`(min-width: ${least}px)`),
}));

export const useWidth = (): Width =>
  useSyncExternalStore(onResize, () => STEPS.find(({ query }) => query.matches)?.name ?? "tiny");

/**
 * In pixels, but `max` can also be a share such as "50%". `name` is what the size is remembered under, and `leaves`
 * is what the second pane keeps however large the first is made.
 */
type Size = { name: string; initial: number; min: number; max: number | string; leaves?: number };

function remembered({ name, initial }: Size): number {
  const width = load(`width of ${name}`);
  return typeof width === "number" && width > 0 ? width : initial;
}

/** How far each key moves the divider, in pixels. */
const MOVES: Record<string, number> = { ArrowLeft: -32, ArrowRight: 32, Home: -Infinity, End: Infinity };

type Props = { label: string; size: Size; side: ReactNode; children: ReactNode };

export function Split({ label, size, side, children }: Props): ReactNode {
  const { name, min, max, leaves = 0 } = size;
  const pane = useRef<HTMLDivElement>(null);
  const [widths, setWidths] = useState<Record<string, number>>({});
  const atFirst = useMemo(() => remembered(size), [size]);
  const width = widths[name] ?? atFirst;
  const isFixed = min === max;
  const maxWidth = `min(${typeof max === "number" ? `${max}px` : max}, 100% - ${leaves}px)`;

  function resize(wanted: number): void {
    const room = pane.current?.parentElement?.offsetWidth ?? 0;
    const most = typeof max === "number" ? max : (room * Number.parseFloat(max)) / 100;
    const next = Math.round(Math.max(Math.min(wanted, most, room - leaves), min));
    setWidths({ ...widths, [name]: next });
    store(`width of ${name}`, next);
  }
  function reset(): void {
    setWidths({ ...widths, [name]: size.initial });
    store(`width of ${name}`, undefined);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const by = MOVES[event.key];
    if (!by || !pane.current) return;
    event.preventDefault();
    resize(pane.current.offsetWidth + by);
  }
  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (pane.current && currentTarget.hasPointerCapture(pointerId))
      resize(clientX - pane.current.getBoundingClientRect().left);
  }

  return (
    <div className="split">
      <div ref={pane} className="split-pane" style={{ flex: "none", width, minWidth: min, maxWidth }}>
        {side}
      </div>
      <hr
        className="split-divider"
        aria-label={label}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={min}
        aria-valuemax={typeof max === "number" ? max : window.screen.width}
        inert={isFixed}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onPointerDown={({ currentTarget, pointerId, button }) =>
          button === 0 && currentTarget.setPointerCapture(pointerId)
        }
        onPointerMove={onPointerMove}
        // Dragging must not select the text that the pointer passes over.
        onMouseDown={(event) => event.preventDefault()}
        onDoubleClick={reset}
      />
      <div className="split-pane">{children}</div>
    </div>
  );
}
