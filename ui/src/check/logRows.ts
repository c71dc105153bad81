// A log as one flat list, which is what a virtual scroller needs: each step's heading, then its lines if it is open.

import type { LogStep } from "../generated/wire";

/** `line` is an index into the step's lines, or -1 for its heading. */
export type Spot = { step: number; line: number };

export type Layout = { count: number; spotAt: (row: number) => Spot; rowOf: (spot: Spot) => number };

/** It keeps one number for each step, since a log can have a million lines. */
export function layOut(steps: LogStep[], open: ReadonlySet<number>): Layout {
  const starts: number[] = [];
  let count = 0;
  steps.forEach(({ lines }, step) => {
    starts.push(count);
    count += 1 + (open.has(step) ? lines.length : 0);
  });
  return {
    count,
    spotAt(row) {
      const step = starts.findLastIndex((start) => start <= row);
      return { step, line: row - (starts[step] ?? 0) - 1 };
    },
    rowOf: ({ step, line }) => (starts[step] ?? 0) + 1 + line,
  };
}

/** Matches the text as it was typed, in any letter case. Splitting by it keeps the matches. */
export const patternOf = (text: string): RegExp | undefined =>
  text.trim() ? new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i") : undefined;

export function spotsWhere(steps: LogStep[], isWanted: (line: LogStep["lines"][number]) => boolean): Spot[] {
  const spots: Spot[] = [];
  steps.forEach(({ lines }, step) => {
    lines.forEach((one, line) => {
      if (isWanted(one)) spots.push({ step, line });
    });
  });
  return spots;
}

/** Where a log opens: at the cause's line, or else at the end of the step that failed, or of the last one. */
export function firstSpot(steps: LogStep[], number: number | null): Spot {
  const [cause] = spotsWhere(steps, ([own]) => own === number);
  const failed = steps.findIndex(({ has_failed }) => has_failed);
  const step = failed < 0 ? steps.length - 1 : failed;
  return cause ?? { step, line: (steps[step]?.lines.length ?? 0) - 1 };
}
