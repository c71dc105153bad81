// The state of a round from its preview to its report, and what the publish screen offers in each state.

import type { ItemId, Problem, PullView, RoundView, RunView } from "../generated/wire";
import { isRestack } from "../update/entries";
import { publishActions } from "./sentence";

/** While `checking`, the preview is on the screen and the remote is asked whether it still holds. */
export type Job = "preparing" | "checking" | "publishing";

export type RoundState = {
  /** The preview on the screen. */
  view?: RoundView;
  /** The round has changed since `view` was shown, so that preview can no longer be published. */
  isOutdated: boolean;
  /** The report, once publishing has ended. */
  run?: RunView;
  problem?: Problem;
  /** The job that is running, and then those that wait for it. */
  jobs: Job[];
};

export type RoundEvent =
  | { kind: "queued"; job: Job }
  | { kind: "failed"; problem: Problem }
  /** The running job has ended, whether or not it failed. */
  | { kind: "ended" }
  | { kind: "previewed"; view: RoundView }
  | { kind: "outdated" }
  | { kind: "published"; run: RunView }
  | { kind: "report_closed" };

export const NO_PREVIEW: RoundState = { isOutdated: false, jobs: [] };

export function nextState(state: RoundState, event: RoundEvent): RoundState {
  switch (event.kind) {
    case "queued":
      return { ...state, jobs: [...state.jobs, event.job], problem: undefined };
    case "failed": {
      const { problem } = event;
      const hasChanged = problem.code === "preview_changed" || problem.code === "branch_moved";
      return {
        ...state,
        problem,
        isOutdated: state.isOutdated || (hasChanged && state.jobs[0] === "publishing"),
      };
    }
    case "ended":
      return { ...state, jobs: state.jobs.slice(1) };
    case "previewed":
      return { ...state, view: event.view, isOutdated: false };
    case "outdated":
      return { ...state, isOutdated: true };
    case "published":
      return { ...state, run: event.run, view: undefined, isOutdated: false };
    case "report_closed":
      return { ...state, run: undefined };
  }
}

/** Whether `next` has a new head or a new decision. An adjustment in the preview causes neither. */
export function hasOutsideChanges(shown: RoundView, next: RoundView): boolean {
  const decisions = (view: RoundView): string[] =>
    [...view.entries, ...view.left_out.filter((left) => !isRestack(left))].map(
      ({ id, outcome }) => `${id} ${outcome}`,
    );
  const known = new Set(decisions(shown));
  return next.head !== shown.head || decisions(next).some((decision) => !known.has(decision));
}

/** Whether `next` has another pull request above it, or one at another head. */
export function hasOtherRestacks(shown: RoundView, next: RoundView): boolean {
  const heads = (view: RoundView): string =>
    view.restacks.map(({ number, head }) => `${number} ${head}`).join();
  return heads(shown) !== heads(next);
}

export type Controls = {
  /** Includes a run that was started before this screen opened. */
  busy: Job | undefined;
  isInterrupted: boolean;
  /** What publishing would do, such as "push 2 commits". */
  actions: string[];
  canPublish: boolean;
  canRenew: boolean;
  canAbort: boolean;
};

/** `editing` is the item whose reply is open for editing. */
export function controlsOf(
  { view, run, problem, isOutdated, jobs }: RoundState,
  pull: PullView | undefined,
  editing: ItemId | undefined,
): Controls {
  const busy = jobs[0] ?? (pull?.activity === "publishing" && !run ? "publishing" : undefined);
  const isInterrupted = pull?.activity === "interrupted" && !busy;
  const isIdle = !busy && !isInterrupted;
  const actions = view && !isInterrupted ? publishActions(view) : [];
  const isEditing = view?.entries.some(({ id }) => id === editing);
  return {
    busy,
    isInterrupted,
    actions,
    canPublish: isIdle && actions.length > 0 && !isOutdated && !view?.moved_from && !isEditing,
    canRenew: isIdle && (isOutdated || problem !== undefined),
    canAbort: isIdle && !run && pull?.has_round === true,
  };
}
