// What a person can do. One declaration gives an action its key, its palette entry and its line in the help.

import type { LucideIcon } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import { keyName } from "./keys";

export type Action = {
  name: string;
  /** As `keyName` writes them. The first is the one that the palette shows. */
  keys?: string[];
  icon?: LucideIcon;
  /** Only moves a cursor: holding its key repeats it, and the palette leaves it out. */
  isMove?: boolean;
  /** Has a key only, because the palette reaches the same in another way. */
  isUnlisted?: boolean;
  /** Its key also works while a field has the focus. */
  inFields?: boolean;
};

export type Section<Id extends string = string> = { title: string; actions: Record<Id, Action> };

/** An action with no handler is not available now. */
export type Handlers<Id extends string> = Partial<Record<Id, (() => unknown) | false | null>>;

export type Available = { section: string; action: Action; run: () => unknown };

type User = { order: number; section: Section; handlers: Handlers<string> };

const sections: Section[] = [];
const users = new Set<User>();
let mounts = 0;

/** Call it at the top of a module, so that the help lists the actions on every screen. */
export function declareActions<Id extends string>(title: string, actions: Record<Id, Action>): Section<Id> {
  const section = { title, actions };
  sections.push(section);
  return section;
}

export const declaredActions = (): readonly Section[] => sections;

/** Offers the actions while the component is shown. Of two with one key, the inner or later one has it. */
export function useActions<Id extends string>(section: Section<Id>, handlers: Handlers<NoInfer<Id>>): void {
  const [order] = useState(() => ++mounts);
  useLayoutEffect(() => {
    const user = { order, section, handlers };
    users.add(user);
    return () => void users.delete(user);
  });
}

export function availableActions(): Available[] {
  return [...users]
    .sort((a, b) => b.order - a.order)
    .flatMap(({ section, handlers }) =>
      Object.entries(section.actions).flatMap(([id, action]) => {
        const run = handlers[id];
        return run ? [{ section: section.title, action, run }] : [];
      }),
    );
}

const MOVES = declareActions("Everywhere", {
  next: { name: "Next", keys: ["j", "arrowdown"], isMove: true },
  previous: { name: "Previous", keys: ["k", "arrowup"], isMove: true },
});

/** Gives a list its keys. */
export function useMoves(move: (by: number) => void): void {
  useActions(MOVES, { next: () => move(1), previous: () => move(-1) });
}

export const isField = (target: unknown): boolean =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=radio])"));

export const isCovered = (): boolean => document.querySelector("[role=dialog], [role=menu]") !== null;

const actionFor = (key: string): Available | undefined =>
  availableActions().find(({ action }) => action.keys?.includes(key));

let isHeld = false;
let held: string[] = [];

/** Keeps the keys that are pressed from now on, because the last one has not had its effect yet. */
export function holdKeys(): void {
  isHeld = true;
}

/** Plays the kept keys in order. They are dropped once the person is asked something, or if `play` is false. */
export function releaseKeys(play: boolean): void {
  if (!play) held = [];
  queueMicrotask(() => {
    isHeld = false;
    while (!isHeld && held.length > 0) {
      if (isCovered() || isField(document.activeElement)) held = [];
      const key = held.shift();
      // Each key must meet the screen that the one before it left.
      if (key) flushSync(() => void actionFor(key)?.run());
    }
  });
}

/** Whether the focused control has a use of its own for the key. */
function isOwnKey(target: HTMLElement, key: string): boolean {
  if (key === "enter") return target.matches("button:not([aria-current=page]), a, summary");
  if (key === "space") return target.matches("button:not(.queue-row), input, summary, article");
  return key.startsWith("arrow") && target.matches("[role=separator], article");
}

window.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || isCovered()) return;
  const key = keyName(event);
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  const found = actionFor(key);
  if (isField(target) && !found?.action.inFields) {
    if (key !== "escape") return;
    event.preventDefault();
    target.blur();
    return;
  }
  if (isOwnKey(target, key)) return;
  if (isHeld && key !== "escape") {
    if (found) event.preventDefault();
    if (!event.repeat) held.push(key);
    return;
  }
  if (!found) return;
  event.preventDefault();
  // A sidebar entry that was clicked would otherwise light up, as if the key were meant for it.
  if (target.matches(".nav-entry")) target.blur();
  // Holding a key down may move the cursor, and must never decide a whole queue.
  if (!event.repeat || found.action.isMove) found.run();
});

type Bindings = Record<string, (() => void) | undefined>;

/** Keys with no name, which neither the palette nor the help shows. */
export function useKeys(bindings: Bindings): void {
  const unnamed = (key: string): Action => ({
    name: key,
    keys: [key],
    isUnlisted: true,
    isMove: key in moveKeys(() => {}),
  });
  const actions = Object.fromEntries(Object.keys(bindings).map((key) => [key, unnamed(key)]));
  useActions({ title: "", actions }, bindings);
}

export function moveKeys(move: (by: number) => void): Bindings {
  return { j: () => move(1), arrowdown: () => move(1), k: () => move(-1), arrowup: () => move(-1) };
}
