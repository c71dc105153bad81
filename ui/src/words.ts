// How numbers, times, hashes and decisions are worded.

import type { Advice, Problem, PullKey, PullView, Row } from "./generated/wire";

export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;
export const short = (commit: string): string => commit.slice(0, 7);
export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Ends the text with a full stop, unless a quotation at its end has a mark of its own. */
export const sentence = (text: string): string => (/[.!?…]”$/.test(text) ? text : `${text}.`);

/** A local branch has its name for a title, and a number that means nothing to people. */
export const isLocal = (pull: PullKey): boolean => pull.startsWith("local/");

/** `acme/shop#7`: the key without its host. */
export const pullLabel = (pull: PullKey): string =>
  pull.slice(pull.indexOf("/") + 1, isLocal(pull) ? pull.lastIndexOf("#") : undefined);

/** `#7`, or a local branch's name. */
export const pullName = (pull: PullView): string => (isLocal(pull.key) ? pull.title : `#${pull.number}`);

// Making a formatter takes far longer than using one.
let momentFormat: Intl.DateTimeFormat | undefined;
let listFormat: Intl.ListFormat | undefined;

export function listed(names: string[]): string {
  listFormat ??= new Intl.ListFormat("en-GB");
  return listFormat.format(new Set(names));
}

export function moment(time: string): string {
  momentFormat ??= new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return momentFormat.format(new Date(time));
}

export function ago(time: string, now: number = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  const days = Math.floor(minutes / 1440);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (days < 1) return `${count(Math.floor(minutes / 60), "hour")} ago`;
  if (days < 30) return days === 1 ? "yesterday" : `${days} days ago`;
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

export function duration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  if (seconds < 10) return `${(millis / 1000).toFixed(1)} s`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const ADVICE: Record<Advice, string> = {
  implement: "Implement",
  applies: "Applies, not judged",
  decline: "Decline",
  already_fixed: "Already fixed",
  defer: "Defer",
  ask: "Ask",
  done: "Done",
  rerun: "Re-run",
};

/** Whether a proposal of the person's own agent waits on the item, even a stale one. */
export const hasProposal = (row: Row | undefined): boolean =>
  Boolean(row?.proposal && row.proposal.state !== "dismissed");

/** "Merged" or "Closed", for a pull request that is. */
export const endingOf = (pull: PullView): string | undefined =>
  pull.state === "open" || isLocal(pull.key) ? undefined : capital(pull.state);

/** Advice ends with a sentence for the command line where that has a way of its own. The window leaves it out. */
export const forWindow = (advice: string): string => advice.replace(/\s*In a terminal, .*$/s, "");

export const nextStepOf = (problem: Problem): string => forWindow(problem.next_step);

/** For where only an item's id is at hand. */
export const isCheck = (id: string): boolean => id.startsWith("check-");
export const isConflict = (id: string): boolean => id.startsWith("conflict-");
