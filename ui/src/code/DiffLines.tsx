// The lines of one file's diff. Every diff in the window is drawn here.

import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { DiffLine } from "../generated/wire";
import { ProblemNote } from "../parts/Note";
import { useStable } from "../parts/useStable";
import { Chapters } from "./Chapters";
import { above, below } from "./GapRow";
import type { Margin } from "./Run";
import { isGap, type Layout } from "./rows";
import type { ShownFile } from "./useFile";

type Props = { file: ShownFile; layout: Layout; margin?: Margin };

export function DiffLines({ file, layout: wanted, margin }: Props): ReactNode {
  // A file that is all new or all gone would leave one side empty.
  const isOneSided = useMemo(
    () => (["old", "new"] as const).some((side) => file.lines.every((line) => !isGap(line) && !line[side])),
    [file.lines],
  );
  const layout = wanted === "split" && isOneSided ? "unified" : wanted;
  const gaps = useMemo(() => file.lines.filter(isGap), [file.lines]);

  const box = useRef<HTMLDivElement>(null);
  const expand = useEffectEvent((event: Event) => {
    if ((event as CustomEvent).detail === "all") return file.open({ start: 1, end: Infinity });
    for (const gap of gaps) {
      if (!gap.isFirst) file.open(below(gap));
      if (!gap.isLast) file.open(above(gap));
    }
  });
  useEffect(() => {
    const [element, listener] = [box.current, (event: Event): void => expand(event)];
    element?.addEventListener("expand", listener);
    return () => element?.removeEventListener("expand", listener);
  }, []);

  const open = useStable(file.open);
  const digits = String(file.lines.findLast((line): line is DiffLine => !isGap(line))?.new ?? 0).length;
  return (
    <div
      ref={box}
      className={`code diff-lines is-${layout} ${digits > 4 ? "is-long" : ""}`}
      tabIndex={layout === "split" ? undefined : 0}
      data-has-gaps={gaps.length > 0}
    >
      <ProblemNote problem={file.problem} tone="warn" />
      <Chapters lines={file.lines} path={file.path} layout={layout} margin={margin} onOpen={open} />
    </div>
  );
}
