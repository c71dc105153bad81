// Two panes side by side, with a divider that the pointer or the arrow keys move, and that is remembered.

import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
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

/** In pixels. `name` is what the size is remembered under. */
type Size = { name: string; initial: number; min: number; max: number | string };

function remembered({ name, initial }: Size): number {
  const width = load(`width of ${name}`);
  return typeof width === "number" && width > 0 ? width : initial;
}

type Props = { label: string; size: Size; side: ReactNode; children: ReactNode };

export function Split({ label, size, side, children }: Props): ReactNode {
  const panel = usePanelRef();
  const group = useRef<HTMLDivElement>(null);
  const [atFirst] = useState(() => remembered(size));
  useEffect(() => {
    // The group takes in new limits a frame later.
    const frame = requestAnimationFrame(() => panel.current?.resize(remembered(size)));
    return () => cancelAnimationFrame(frame);
  }, [size, panel]);

  function reset(): void {
    store(`width of ${size.name}`, undefined);
    panel.current?.resize(size.initial);
  }

  return (
    <Group
      className="split"
      elementRef={group}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        const [share] = Object.values(layout);
        if (isUserInteraction && share && group.current)
          store(`width of ${size.name}`, Math.round((share * (group.current.offsetWidth - 1)) / 100));
      }}
    >
      <Panel
        className="split-pane"
        panelRef={panel}
        defaultSize={atFirst}
        minSize={size.min}
        maxSize={size.max}
        groupResizeBehavior="preserve-pixel-size"
        style={{ overflow: "hidden" }}
      >
        {side}
      </Panel>
      <Separator
        className="split-divider"
        aria-label={label}
        disabled={size.min === size.max}
        disableDoubleClick
        onDoubleClick={reset}
      />
      <Panel className="split-pane" style={{ overflow: "hidden" }}>
        {children}
      </Panel>
    </Group>
  );
}
