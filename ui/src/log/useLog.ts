// The live log of a round or an analysis: the steps so far, carried on by events.

import { useEffect, useState } from "react";
import { call, onEvent } from "../core";
import type { LogEvent, PullKey, Step } from "../generated/wire";

/** As many lines as the core keeps of a step. */
const KEPT_LINES = 2000;

function replay(before: Step[], events: LogEvent[]): Step[] {
  let steps = before.map((step) => ({ ...step, output: [...step.output] }));
  for (const event of events) {
    if (event.kind === "output") {
      steps.find(({ index }) => index === event.index)?.output.push(...event.line.split("\n"));
      continue;
    }
    const { step } = event;
    const later = step.state === "running" ? [] : steps.filter(({ index }) => index > step.index);
    steps = [
      ...steps.filter(({ index }) => index < step.index),
      { ...step, output: [...step.output] },
      ...later,
    ];
  }
  return steps.map((step) => ({ ...step, output: step.output.slice(-KEPT_LINES) }));
}

export function useLog(pull: PullKey, kind: "log" | "analysis_log" = "log"): Step[] {
  const [steps, setSteps] = useState<Step[]>([]);
  useEffect(() => {
    let waiting: LogEvent[] = [];
    let isLoaded = false;
    let timer: number | undefined;
    // Events are drawn in batches, so a flood of output costs ten renders a second, and silence none.
    function drawSoon(): void {
      if (!isLoaded || waiting.length === 0) return;
      timer ??= window.setTimeout(() => {
        const events = waiting;
        waiting = [];
        timer = undefined;
        setSteps((now) => replay(now, events));
      }, 100);
    }
    const stop = onEvent((event) => {
      if (event.kind !== kind || event.pull !== pull) return;
      waiting.push(event.event);
      drawSoon();
    });
    // Without the earlier steps the log still shows the new ones, and the preview reports the cause.
    void call(kind, { pull })
      .then(setSteps, () => {})
      .then(() => {
        isLoaded = true;
        drawSoon();
      });
    return () => {
      stop();
      waiting = [];
      clearTimeout(timer);
    };
  }, [pull, kind]);
  return steps;
}
