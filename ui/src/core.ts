// The one file that talks to Tauri: commands out, events in, and links to the browser.

import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { openUrl } from "@tauri-apps/plugin-opener";
import type { Commands, Event, Problem } from "./generated/wire";

export type Name = keyof Commands;
export type Request<N extends Name> = Commands[N]["request"];
export type Answer<N extends Name> = Commands[N]["answer"];

const listeners = new Set<(event: Event) => void>();

const listening = listen<Event>("redress", ({ payload }) => {
  for (const listener of listeners) listener(payload);
});

let pendingCalls = 0;

export const isCalling = (): boolean => pendingCalls > 0;

/** Rejects with a `Problem`. */
export async function call<N extends Name>(name: N, request: Request<N>): Promise<Answer<N>> {
  pendingCalls += 1;
  try {
    // No event may slip by between an answer and the start of listening.
    await listening;
    return await invoke<Answer<N>>("call", { name, request });
  } catch (error) {
    throw asProblem(error);
  } finally {
    pendingCalls -= 1;
  }
}

/** Returns the function that stops listening. */
export function onEvent(listener: (event: Event) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The shell reports drops, because WebKitGTK hides dropped files from the page. Returns the way to stop. */
export function onDrag(listener: (isOver: boolean, dropped: string[]) => void): () => void {
  const started = [
    listen("tauri://drag-enter", () => listener(true, [])),
    listen("tauri://drag-leave", () => listener(false, [])),
    listen<{ paths: string[] }>("tauri://drag-drop", ({ payload }) => listener(false, payload.paths)),
  ];
  return () => {
    for (const one of started) void one.then((stop) => stop());
  };
}

/** The system's folder picker. Null if the person cancels it. */
export async function pickFolder(title: string): Promise<string | null> {
  try {
    return await invoke<string | null>("pick_folder", { title });
  } catch (error) {
    throw asProblem(error);
  }
}

/** Calls the listener once it is listening, too, for what happened before. Returns the way to stop. */
export function onShell(event: "destination" | "tray", listener: () => void): () => void {
  const started = listen(event, listener);
  void started.then(listener);
  return () => void started.then((stop) => stop());
}

/** Whether Redress stays in the tray when its window closes. */
export const hasTray = (): Promise<boolean> => invoke("has_tray");

/** The window closes, and Redress ends once what was confirmed is published. */
export const quit = (): Promise<void> => invoke("quit");

/** The window closes once `save` has ended. */
export function onClosing(save: () => Promise<void>): void {
  void listen("closing", () => save().finally(() => invoke("closed")));
}

export const setZoom = (factor: number): Promise<void> => invoke("zoom", { factor });

/** Opens a web address in the person's browser, and ignores any other kind. */
export async function openLink(url: string): Promise<void> {
  if (!/^https?:\/\//i.test(url)) return;
  if (url.startsWith("https://sample.invalid/")) {
    throw {
      code: "blocked",
      cause: "The sample project is only on this machine.",
      next_step: "With your own account, this opens GitHub.",
      retry_at: null,
    } satisfies Problem;
  }
  await openUrl(url).catch((error: unknown) => {
    throw {
      ...asProblem(error),
      cause: `No browser could be opened: ${error}.`,
      next_step: `Open ${url} yourself.`,
    } satisfies Problem;
  });
}

export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "next_step" in error) return error as Problem;
  return {
    code: "program",
    cause: `The window failed: ${error}.`,
    next_step: "Try again. Your decisions and drafts are kept.",
    retry_at: null,
  };
}
