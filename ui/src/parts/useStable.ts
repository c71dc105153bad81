// A handler that keeps its identity, so that a `memo` component which is given it need not be drawn again.

import { useCallback, useInsertionEffect, useRef } from "react";

/** It always runs the `handler` of the latest render. It is for events, and must not be called while rendering. */
export function useStable<Args extends unknown[]>(handler: (...args: Args) => void): (...args: Args) => void {
  const latest = useRef(handler);
  // This kind of effect runs first, so that a child's effects already reach the new handler.
  useInsertionEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args) => latest.current(...args), []);
}
