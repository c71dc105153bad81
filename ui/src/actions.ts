// What a person can do. One declaration gives an action its key, its palette entry and its line in the help.

import type { LucideIcon } from "lucide-react";
import { useEffectEvent, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";
import { keyName } from "./keys";

export type Action = {
  name: string;
  /**
   * As `keyName` writes them. The first is the one that the palette shows. A key has one meaning in the whole
   * window, so actions that share one must share their name. A rare action has none: the palette reaches it.
   */
  keys?: string[];
  icon?: LucideIcon;
  /** One of the dozen that the help opens on. */
  isEssential?: boolean;
  /** Only moves a cursor: holding its key repeats it, and the palette leaves it out. */
  isMove?: boolean;
  /** Has a key only, because the palette reaches the same in another way. */
  isUnlisted?: boolean;
  /** Its key also works while a field has the focus. */
  inFields?: boolean;
  /** Its key also works under a dialog, and in its fields. */
  inDialogs?: boolean;
};

export type Section<Id extends string = string> = { title: string; actions: Record<Id, Action> };

/** An action with no handler is not available now. */
type Handlers<Id extends string> = Partial<Record<Id, (() => unknown) | false | null>>;

type Available = { action: Action; run: () => unknown };

/** One mounted component's handlers for a section. The highest `order` was mounted last, and wins a shared key. */
type Registration = { order: number; section: Section; handlers: Handlers<string> };

const sections: Section[] = [];
const registrations = new Set<Registration>();
let mountCount = 0;

/** Call it at the top of a module, so that the help lists the actions on every screen. */
export function declareActions<Id extends string>(title: string, actions: Record<Id, Action>): Section<Id> {
  const section = { title, actions };
  sections.push(section);
  return section;
}

export const declaredActions = (): readonly Section[] => sections;

const ORDER = [
  "Decide",
  "Many at once",
  "Item",
  "Queue",
  "Pull request",
  "…",
  "Views",
  "Everywhere",

  "Sample project",
  "Display",
];

/** A section's place in the help and the palette. One that `ORDER` does not name goes where the "…" is. */
export const sectionOrder = (title: string): number => ORDER.indexOf(ORDER.includes(title) ? title : "…");

/** Offers the actions while the component is shown. If two share a key, the inner or later component wins. */
export function useActions<Id extends string>(section: Section<Id>, handlers: Handlers<NoInfer<Id>>): void {
  const [order] = useState(() => ++mountCount);
  useLayoutEffect(() => {
    const registration = { order, section, handlers };
    registrations.add(registration);
    return () => void registrations.delete(registration);
  });
}

function availableActions(): Available[] {
  return [...registrations]
    .sort((a, b) => b.order - a.order)
    .flatMap(({ section, handlers }) =>
      Object.entries(section.actions).flatMap(([id, action]) => {
        const run = handlers[id];
        return run ? [{ action, run }] : [];
      }),
    );
}

/** Each action that can be done now, once, in the order of the help. */
export function listedActions(): { section: string; action: Action }[] {
  const available = new Set(availableActions().map(({ action }) => action));
  return sections
    .toSorted((a, b) => sectionOrder(a.title) - sectionOrder(b.title))
    .flatMap(({ title, actions }) => Object.values(actions).map((action) => ({ section: title, action })))
    .filter(({ action }) => available.has(action) && !action.isMove && !action.isUnlisted);
}

export const isAvailable = (action: Action): boolean =>
  availableActions().some((one) => one.action === action);

/** Does what the action's key would. */
export function perform(action: Action): void {
  availableActions()
    .find((one) => one.action === action)
    ?.run();
}

/** The palette leaves it out, because it would cover what is being confirmed. */
export const CONFIRM: Action = { name: "Confirm", keys: ["mod+enter"], isUnlisted: true };

const MOVES = declareActions("Everywhere", {
  next: { name: "Next", keys: ["j", "arrowdown"], isMove: true, isEssential: true },
  previous: { name: "Previous", keys: ["k", "arrowup"], isMove: true, isEssential: true },
  open: { name: "Open", keys: ["enter"], isUnlisted: true },
  confirm: { ...CONFIRM, isEssential: true },
  back: { name: "Back, or clear", keys: ["escape"], isUnlisted: true, isEssential: true },
});

/** Up to nine actions with the keys `mod+1` and so on, and their indexes as ids. They share a name, and so a line in the help. */
export function numbered(total: number, action: Action): Record<string, Action> {
  const nth = (number: number): Action => ({ ...action, keys: [`mod+${number}`], isUnlisted: true });
  return Object.fromEntries(Array.from({ length: total }, (_, index) => [index, nth(index + 1)]));
}

/** Gives a list its keys. */
export function useMoves(move: (by: number) => void): void {
  useActions(MOVES, { next: () => move(1), previous: () => move(-1) });
}

export function useEscape(back: (() => void) | false | undefined): void {
  useActions(MOVES, { back });
}

/** Enter opens whatever the cursor is on. */
export function useEnter(open: (() => unknown) | false | undefined): void {
  useActions(MOVES, { open });
}

/** Ctrl or ⌘ with Enter presses the screen's confirming button. */
export function useConfirm(confirm: (() => unknown) | false | undefined): void {
  useActions(MOVES, { confirm });
}

export const isField = (target: unknown): boolean =>
  target instanceof HTMLElement &&
  (target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=radio])"));

export const isCovered = (): boolean => document.querySelector("[role=dialog], [role=menu]") !== null;

const actionFor = (key: string): Available | undefined =>
  availableActions().find(({ action }) => action.keys?.includes(key));

/** How many `useHeldKeys` are waiting now. While any is, key presses are kept in `heldKeys` and not run. */
let activeHolds = 0;
let heldKeys: string[] = [];

function replayHeldKeys(): void {
  while (activeHolds === 0 && heldKeys.length > 0) {
    // The held keys were not meant for a dialog or a field that has opened since.
    if (isCovered() || isField(document.activeElement)) heldKeys = [];
    const key = heldKeys.shift();
    // Rendering after each key lets the next one act on the item that the cursor has moved to.
    if (key) flushSync(() => void actionFor(key)?.run());
  }
}

/**
 * Holds back key presses while an earlier key `isWaiting` for data. When the wait ends, they are replayed in
 * order if that key `wasDone`. Otherwise they are dropped, because they would act on the wrong item.
 */
export function useHeldKeys(isWaiting: boolean, wasDone: () => boolean): void {
  const shouldReplay = useEffectEvent(wasDone);
  useLayoutEffect(() => {
    if (!isWaiting) return;
    activeHolds++;
    return () => {
      activeHolds--;
      if (!shouldReplay()) heldKeys = [];
      queueMicrotask(replayHeldKeys);
    };
  }, [isWaiting]);
}

/** Whether the focused control has a use of its own for the key. */
function isOwnKey(target: HTMLElement, key: string): boolean {
  if (key === "enter") return target.matches("button:not([aria-current=page]), a, summary");
  if (key === "space") return target.matches("button:not(.queue-row), input, summary");
  return key.startsWith("arrow") && target.matches("[role=separator], .pane-body");
}

window.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  const key = keyName(event);
  if (isCovered()) {
    const found = availableActions().find(({ action }) => action.inDialogs && action.keys?.includes(key));
    if (!found) return;
    event.preventDefault();
    if (!event.repeat) found.run();
    return;
  }
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  const found = actionFor(key);
  if (isField(target) && !found?.action.inFields) {
    if (key !== "escape") return;
    event.preventDefault();
    target.blur();
    return;
  }
  if (isOwnKey(target, key)) return;
  if (activeHolds > 0 && key !== "escape") {
    if (found) event.preventDefault();
    if (!event.repeat) heldKeys.push(key);
    return;
  }
  if (!found) return;
  event.preventDefault();
  // A sidebar entry that was clicked would otherwise light up, as if the key were meant for it.
  if (target.matches(".nav-entry")) target.blur();
  // Holding a key down may move the cursor, and must never decide a whole queue.
  if (!event.repeat || found.action.isMove) found.run();
});
