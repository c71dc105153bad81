// A part of a long page that is drawn only while it is near the screen, and otherwise just keeps its height.

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";

/** How far beyond the pane's edges pieces are drawn, in pixels. */
const MARGIN = 500;

type Props = {
  /** Its height until it has been measured. */
  estimate: number;
  /** It holds something that must not be lost, such as a field. */
  isPinned: boolean;
  children: () => ReactNode;
};

export function Piece({ estimate, isPinned, children }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setIsNear] = useState(false);
  const [measured, setMeasured] = useState<{ height: number; estimate: number }>();
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    // The observer reports only after a frame, which would be an empty one.
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && top < window.innerHeight) setIsNear(true);
    const observer = new IntersectionObserver(
      (entries) => {
        const entry = entries.at(-1);
        if (!entry) return;
        const { height } = entry.boundingClientRect;
        if (element.hasChildNodes() && height > 0) setMeasured({ height, estimate });
        setIsNear(entry.isIntersecting || element.contains(document.activeElement));
      },
      { root: element.closest(".pane-body"), rootMargin: `${MARGIN}px 0px` },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [estimate]);
  const isDrawn = isNear || isPinned;
  const height = measured?.estimate === estimate ? measured.height : estimate;
  return (
    <div ref={box} style={isDrawn ? undefined : { height }}>
      {isDrawn && children()}
    </div>
  );
}
