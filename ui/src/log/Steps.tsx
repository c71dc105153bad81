// The steps of a log by phase, each with its output and its problem.

import { Fragment, type ReactNode, useState } from "react";
import { Output } from "../code/Code";
import type { Phase, Step, StepState } from "../generated/wire";
import { type Status, StatusMark } from "../parts/Marks";
import { ProblemNote } from "../parts/Note";
import { duration, nextStepOf } from "../words";
import "./log.css";

const PHASES: Record<Phase, string> = {
  wait: "Wait",
  analyse: "Analyse",
  prepare: "Prepare",
  fix: "Fix and check",
  publish: "Publish",
};
const STATUS: Record<StepState, Status> = {
  running: "running",
  done: "ok",
  untested: "untested",
  failed: "failed",
};
const REMARKS: Partial<Record<StepState, string>> = { untested: "not tested · ", failed: "failed · " };

/** While a step runs only its last lines are drawn. */
const LIVE_LINES = 100;

/** By phase, with only the last attempt at each step, as a round is prepared anew after every change. */
export function latest(steps: Step[]): Step[] {
  const name = ({ phase, title, item }: Step): string => `${phase} ${item} ${title}`;
  const last = new Map(steps.map((step) => [name(step), step]));
  // A wait that was cancelled may never be tried again, so any later step takes its place.
  const isOver = (step: Step): boolean =>
    step.phase === "wait" && step.state === "failed" && step !== steps.at(-1);
  return Object.keys(PHASES).flatMap((phase) =>
    steps.filter((step) => step.phase === phase && last.get(name(step)) === step && !isOver(step)),
  );
}

export function logText(steps: Step[]): string {
  return steps
    .flatMap(({ title, state, output, problem }) => [
      `[${state}] ${title}`,
      ...output,
      ...(problem ? [`${problem.cause} ${nextStepOf(problem)}`] : []),
    ])
    .join("\n");
}

export function Steps({ steps }: { steps: Step[] }): ReactNode {
  return (
    <div className="steps">
      {steps.map((step, place) => (
        <Fragment key={`${step.index} ${step.title}`}>
          {step.phase !== steps[place - 1]?.phase && <h3 className="rule">{PHASES[step.phase]}</h3>}
          <StepLine step={step} isRepeat={isRepeat(step, steps[place - 1])} />
        </Fragment>
      ))}
    </div>
  );
}

/** Of several steps that fail alike, only the first begins open. */
const isRepeat = (step: Step, before: Step | undefined): boolean =>
  step.problem !== null && step.problem.cause === before?.problem?.cause;

function StepLine({ step, isRepeat }: { step: Step; isRepeat: boolean }): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const hasDetail = step.output.length > 0 || step.problem !== null;
  const isCalm = step.state === "done" || step.state === "untested";
  const isOpen = hasDetail && (chosen ?? !(isCalm || isRepeat));
  const line = (
    <>
      <StatusMark status={STATUS[step.state]} />
      <span className={`grow clip ${isCalm ? "" : "medium"}`} title={step.title}>
        {step.title}
      </span>{" "}
      <span className="meta figure">
        {step.state === "running" ? "running" : `${REMARKS[step.state] ?? ""}${duration(step.millis)}`}
      </span>
    </>
  );
  return (
    <div data-state={step.state} data-phase={step.phase}>
      {hasDetail ? (
        <button type="button" className="row step" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
          {line}
        </button>
      ) : (
        <p className="row step">{line}</p>
      )}
      {isOpen && (
        <div className="stack step-detail">
          <Output
            lines={step.state === "running" ? step.output.slice(-LIVE_LINES) : step.output}
            isFailure={step.state === "failed"}
          />
          <ProblemNote problem={step.problem} />
        </div>
      )}
    </div>
  );
}
