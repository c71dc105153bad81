// The notices that the person has dismissed. They stay away on every screen, until the window closes.

import { useSyncExternalStore } from "react";

let dismissed: ReadonlySet<string> = new Set();
const listeners = new Set<() => void>();

function replace(next: ReadonlySet<string>): void {
  dismissed = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A notice's `name` holds its cause, so that a different one is shown. */
export const dismiss = (name: string): void => replace(new Set([...dismissed, name]));

/** Whoever asks for a sync wants to know why it fails. */
export const showDismissed = (): void => replace(new Set());

export const useDismissed = (): ReadonlySet<string> => useSyncExternalStore(subscribe, () => dismissed);
