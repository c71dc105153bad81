// Keyboard shortcuts, which stand back while a field, a menu or a dialog has the keyboard.

import { useEffect, useEffectEvent } from "react";

export const MOD: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

/** Keys are named like `j`, `shift+e`, `mod+enter` and `?`. */
export type Bindings = Record<string, (() => void) | undefined>;

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** Holding a key down may move the cursor, and must never decide a whole queue. */
const REPEATS: ReadonlySet<string> = new Set(["j", "k", "arrowdown", "arrowup"]);

export function keyName(press: Press): string {
  const shift = press.shiftKey && /^[a-z]$/i.test(press.key) ? "shift+" : "";
  const mod = press.ctrlKey || press.metaKey ? "mod+" : "";
  return `${mod}${press.altKey ? "alt+" : ""}${shift}${press.key.toLowerCase()}`;
}

export function useKeys(bindings: Bindings): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (document.querySelector("[role=dialog], [role=menu]")) return;
    const name = keyName(event);
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    if (target.matches("textarea, input:not([type=checkbox], [type=radio])")) {
      if (name !== "escape") return;
      event.preventDefault();
      target.blur();
      return;
    }
    if (name === "enter" && target.matches("button:not([aria-current=page]), a, summary")) return;
    const action = bindings[name];
    if (!action) return;
    event.preventDefault();
    // A sidebar entry that was clicked would otherwise light up, as if the key were meant for it.
    if (target.matches(".nav-entry")) target.blur();
    if (!event.repeat || REPEATS.has(name)) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}

export function moveKeys(move: (by: number) => void): Bindings {
  return { j: () => move(1), arrowdown: () => move(1), k: () => move(-1), arrowup: () => move(-1) };
}
