// What the window keeps by itself: preferences, and typed text that the core does not have yet.

import { useState } from "react";

export function load<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "") as T;
  } catch {
    return undefined;
  }
}

/** Stores the value, or removes it if it is undefined. False if the storage is full. */
export function store(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Keys of a pull request's text begin with its key and a space. */
export function forget(pull: string): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(`${pull} `)) localStorage.removeItem(key);
}

/** Gives every key that begins with `from` the beginning `to`. What is under the new key already is newer. */
export function moveStored(from: string, to: string): void {
  for (const key of Object.keys(localStorage).filter((one) => one.startsWith(from))) {
    const moved = to + key.slice(from.length);
    if (load(moved) !== undefined || store(moved, load(key))) store(key, undefined);
  }
}

export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState<T>(() => load<T>(key) ?? initial);
  return [
    value,
    (next) => {
      setValue(next);
      store(key, next);
    },
  ];
}

/** What is typed in a dialog, kept across closing it and a crash. Setting `undefined` forgets it. */
export const useTypedText = <T>(key: string): [T | undefined, (value: T | undefined) => void] =>
  useStored<T | undefined>(key, undefined);
