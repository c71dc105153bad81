// Stands in for the Rust core behind Tauri. It records each call, and answers as the test has told it to.

import { act } from "@testing-library/react";
import { vi } from "vitest";

const listeners = [];
let handlers = {};
let calls = [];

export const core = {
  /** Sets the function that answers each named command. A command with none is answered with null. */
  answer(more) {
    Object.assign(handlers, more);
  },
  /** The requests that a command has received, oldest first. */
  requests: (command) => calls.filter(({ name }) => name === command).map(({ request }) => request),
  /** The names of the calls so far, keeping only those among `commands`. */
  order: (...commands) => calls.map(({ name }) => name).filter((name) => commands.includes(name)),
  emit(event) {
    for (const listener of listeners) listener({ payload: event });
  },
  listen: (listener) => listeners.push(listener),
  async invoke(name, request) {
    calls.push({ name, request });
    return handlers[name] ? handlers[name](request) : null;
  },
  reset() {
    handlers = {};
    calls = [];
  },
};

/** Moves the fake clock past every delay of the UI, and renders what follows from that. */
export async function settle() {
  // React renders only when an `act` ends, and what it renders may start another timer.
  for (let pass = 0; pass < 6; pass++) await act(() => vi.advanceTimersByTimeAsync(500));
}

/** An answer that comes only when the test calls `resolve`. */
export function delayed() {
  const answer = {};
  answer.promise = new Promise((resolve) => {
    answer.resolve = resolve;
  });
  return answer;
}
