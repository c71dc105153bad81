// A round from preview to report. What is shown changes only when the person asks for it.

import { useEffect, useEffectEvent, useReducer, useRef, useState } from "react";
import { asProblem, call } from "../core";
import { isFor } from "../draftStore";
import { saveDrafts } from "../drafts";
import type {
  Adjustment,
  ItemId,
  PullKey,
  Refresh,
  RoundAdjustment,
  RoundView,
  RunView,
} from "../generated/wire";
import { decisionsSent } from "../inbox/useDecisions";
import { refresh, serialQueue } from "../queries";
import {
  hasOtherRestacks,
  hasOutsideChanges,
  type Job,
  NO_PREVIEW,
  nextState,
  type RoundState,
} from "./roundState";

export type Round = RoundState & {
  /** The job of this screen that is running. */
  busy: Job | undefined;
  /** The jobs in hand only skip, accept or resolve, as the person has just asked. */
  isChoosing: boolean;
  /** Shows the round as it is now. */
  show: (how: Refresh) => void;
  /** Makes a change that the person asked for, and shows its result. */
  change: (work: () => Promise<unknown>) => void;
  adjust: (id: ItemId, change: Adjustment) => void;
  adjustRound: (change: RoundAdjustment) => void;
  publish: () => void;
  resume: () => void;
  cancel: () => void;
  abort: () => void;
};

/** All previews share this queue, so that leaving one cannot switch off the fold that the next has chosen. */
const foldChanges = serialQueue();

type Options = {
  /** The preview opens with Fold fixups switched on. */
  fold: boolean;
  /** An update has just fetched what it needs, so the preview shows that at once and asks the remote afterwards. */
  isUpdate?: boolean;
  /** False while an earlier run is unfinished. */
  canPreview: boolean;
  /**
   * Changes whenever the round may have changed: after a sync, or a decision that was made elsewhere. The
   * preview is then compared with a fresh one. While it is undefined, no comparison is made.
   */
  changeToken: string | undefined;
};

export function useRound(pull: PullKey, { fold, isUpdate, canPreview, changeToken }: Options): Round {
  const [queue] = useState(serialQueue);
  const [state, dispatch] = useReducer(nextState, NO_PREVIEW);
  const { view, run, jobs } = state;
  // A queued job needs the preview as it is when the job runs, which `view` would give it too late.
  const shown = useRef<RoundView>(undefined);
  const hasLeft = useRef(false);
  const wantsFold = useRef(false);
  const [isChoosing, setIsChoosing] = useState(false);

  /** Folding is a force-push, so it holds only while its preview is on the screen. */
  function setFold(isOn: boolean): Promise<unknown> {
    if (isOn && hasLeft.current) return Promise.resolve();
    wantsFold.current = isOn;
    return foldChanges(() => call("adjust_round", { pull, change: { kind: "fold", fold: isOn } }));
  }
  const leave = useEffectEvent(() => {
    hasLeft.current = true;
    if (!wantsFold.current) return;
    // A confirmed run goes first, since it must find the round as it was shown. If switching the fold off
    // fails, the next preview sets it again.
    (jobs.includes("publishing") ? queue(() => setFold(false)) : setFold(false)).catch(() => {});
  });
  useEffect(() => () => leave(), []);

  function start(job: Job, work: () => Promise<void>, isChoice = false): void {
    setIsChoosing(isChoice && (isChoosing || jobs.length === 0));
    dispatch({ kind: "queued", job });
    void queue(work)
      .catch((error) => dispatch({ kind: "failed", problem: asProblem(error) }))
      .then(() => dispatch({ kind: "ended" }))
      .then(() => refresh([pull]));
  }

  function display(next: RoundView): void {
    shown.current = next;
    dispatch({ kind: "previewed", view: next });
  }

  async function preview(how: Refresh): Promise<RoundView> {
    await decisionsSent();
    const refused = await saveDrafts(pull);
    const next = await call("preview", { pull, refresh: how });
    // An unsaved reply of this round blocks the preview, because the core would send an older text.
    for (const { id, decision, title, route } of next.entries) {
      const problem = refused.find((draft) => isFor(draft, { pull, id }, decision))?.problem;
      if (problem && route !== "nowhere")
        throw { ...problem, cause: `The reply to “${title}” is not saved. ${problem.cause}` };
    }
    return next;
  }

  function show(how: Refresh): void {
    dispatch({ kind: "report_closed" });
    start("preparing", async () => display(await preview(how)));
  }

  function change(work: () => Promise<unknown>, isChoice = false): void {
    const job = async (): Promise<void> => {
      const failure = await work().then(() => undefined, asProblem);
      if (failure && failure.code !== "not_found") throw failure;
      // From the cache alone, an offline preview would lose its warning.
      const next = await preview(shown.current?.offline ? "remote" : "no");
      // If a follow-up has taken the item out of the round, the new preview says so and leads to it.
      if (failure && next.overtaken.length === 0) throw failure;
      if (shown.current && hasOutsideChanges(shown.current, next)) dispatch({ kind: "outdated" });
      else display(next);
    };
    start("preparing", job, isChoice);
  }

  function send(work: () => Promise<RunView>): void {
    start("publishing", async () => {
      dispatch({ kind: "published", run: await work() });
      shown.current = undefined;
    });
  }

  /** A base that has only moved on is taken in. Anything else waits until the person asks to see it. */
  async function checkRemote(): Promise<void> {
    const next = await preview("remote");
    const before = shown.current;
    if (before && (hasOutsideChanges(before, next) || hasOtherRestacks(before, next)))
      dispatch({ kind: "outdated" });
    else display(next);
  }

  const open = useEffectEvent(() => {
    if (view || run || jobs.length > 0) return;
    start("preparing", async () => {
      await setFold(fold);
      display(await preview(isUpdate ? "no" : "remote"));
      if (isUpdate && !hasLeft.current) start("checking", checkRemote);
    });
  });
  useEffect(() => {
    if (canPreview) open();
  }, [canPreview]);

  // The fingerprint covers the pull request's key, so a rename needs a new preview.
  const renew = useEffectEvent((key: PullKey) => {
    if (view && view.pull !== key && !jobs.includes("publishing")) change(async () => {});
  });
  useEffect(() => renew(pull), [pull]);

  const compare = useEffectEvent((now: string | undefined) => {
    if (now === undefined || !view || jobs.length > 0) return;
    // A failure is not shown here, because `publish` makes the same comparison and reports it.
    queue(async () => {
      if (!shown.current) return;
      const { fingerprint } = await call("preview", { pull, refresh: "no" });
      if (fingerprint !== shown.current.fingerprint) dispatch({ kind: "outdated" });
    }).catch(() => {});
  });
  useEffect(() => compare(changeToken), [changeToken]);

  return {
    ...state,
    busy: jobs[0],
    isChoosing,
    show,
    change,
    adjust: (id, how) =>
      change(
        () => call("adjust", { pull, id, change: how }),
        how.kind === "choice" || how.kind === "resolve",
      ),
    adjustRound: (how) =>
      change(() => (how.kind === "fold" ? setFold(how.fold) : call("adjust_round", { pull, change: how }))),
    publish: () => view && send(() => call("publish", { pull, fingerprint: view.fingerprint })),
    resume: () => send(() => call("resume", { pull })),
    abort: () => change(() => call("abort", { pull })),
    cancel() {
      const stop = (): void =>
        void call("cancel", { pull }).catch((error) =>
          dispatch({ kind: "failed", problem: asProblem(error) }),
        );
      // A queued preview would start the cancelled work again, so Cancel is repeated until the queue is empty.
      const timer = setInterval(stop, 250);
      void queue(async () => clearInterval(timer));
      stop();
    },
  };
}
