// Files that are dropped anywhere on the window.

import { useEffect, useEffectEvent, useState } from "react";
import { onDrag } from "../core";

/** Returns whether files are being held over the window. */
export function useDrop(onPaths: (paths: string[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const hear = useEffectEvent((isHeld: boolean, dropped: string[]) => {
    setIsOver(isHeld);
    if (dropped.length > 0) onPaths(dropped);
  });
  useEffect(() => onDrag((isHeld, dropped) => hear(isHeld, dropped)), []);
  return isOver;
}
