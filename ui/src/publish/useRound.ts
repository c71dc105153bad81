// A round from preview to report. What is shown changes only when the person asks for it.

import { useEffect, useEffectEvent, useRef, useState } from "react";
import { asProblem, call } from "../core";
import { isFor } from "../draftStore";
import { saveDrafts } from "../drafts";
import type {
  Adjustment,
  ItemId,
  Problem,
  PullKey,
  Refresh,
  RoundAdjustment,
  RoundView,
  RunView,
} from "../generated/wire";
import { decisionsSent } from "../inbox/useDecisions";
import { inOrder, refresh } from "../queries";

export type Round = {
  view: RoundView | undefined;
  /** The round is no longer what `view` shows. */
  isOutdated: boolean;
  run: RunView | undefined;
  problem: Problem | undefined;
  busy: "preparing" | "publishing" | undefined;
  /** Shows the round as it is now. */
  show: (how: Refresh) => void;
  /** Makes a change that the person asked for, and shows its result. */
  change: (work: () => Promise<unknown>) => void;
  adjust: (id: ItemId, change: Adjustment) => void;
  adjustRound: (change: RoundAdjustment) => void;
  publish: () => void;
  resume: () => void;
  cancel: () => void;
};

/** One line for all previews, so that leaving one cannot undo what the next has chosen. */
const foldChanges = inOrder();

/** Whether `next` holds something that the person's own change to `shown` cannot account for. */
function hasNews(shown: RoundView, next: RoundView): boolean {
  const decisions = (view: RoundView): string[] =>
    [...view.entries, ...view.left_out].map(({ id, decision }) => `${id} ${decision}`);
  const known = new Set(decisions(shown));
  return next.head !== shown.head || decisions(next).some((decision) => !known.has(decision));
}

/**
 * `fold` is how the preview opens. `canPreview` is false while an earlier run is unfinished. `signs` changes whenever the round may have:
 * after a sync, or a decision made elsewhere. It is absent while no comparison should be made.
 */
export function useRound(
  pull: PullKey,
  fold: boolean,
  canPreview: boolean,
  signs: string | undefined,
): Round {
  const [queue] = useState(inOrder);
  const shown = useRef<RoundView>(undefined);
  const [view, setView] = useState<RoundView>();
  const [isOutdated, setIsOutdated] = useState(false);
  const [run, setRun] = useState<RunView>();
  const [problem, setProblem] = useState<Problem>();
  const [jobs, setJobs] = useState<("preparing" | "publishing")[]>([]);
  const hasLeft = useRef(false);
  const wantsFold = useRef(false);

  /** Folding is a force-push, so it holds only while its preview is on the screen. */
  function setFold(isOn: boolean): Promise<unknown> {
    if (isOn && hasLeft.current) return Promise.resolve();
    wantsFold.current = isOn;
    return foldChanges(() => call("adjust_round", { pull, change: { kind: "fold", fold: isOn } }));
  }
  const leave = useEffectEvent(() => {
    hasLeft.current = true;
    if (!wantsFold.current) return;
    // A confirmed run must still find the round as it was shown. A failure is mended by the next preview.
    (jobs.includes("publishing") ? queue(() => setFold(false)) : setFold(false)).catch(() => {});
  });
  useEffect(() => () => leave(), []);

  function start(kind: "preparing" | "publishing", job: () => Promise<void>): void {
    setJobs((now) => [...now, kind]);
    setProblem(undefined);
    void queue(job)
      .catch((error) => setProblem(asProblem(error)))
      .then(() => setJobs((now) => now.slice(1)))
      .then(refresh);
  }

  function display(next: RoundView | undefined): void {
    shown.current = next;
    setView(next);
    setIsOutdated(false);
  }

  async function preview(how: Refresh): Promise<RoundView> {
    await decisionsSent();
    const refused = await saveDrafts(pull);
    const next = await call("preview", { pull, refresh: how });
    // Only a reply of this round stands in its way, because the core would send an older text.
    for (const { id, decision, title, route } of next.entries) {
      const problem = refused.find((draft) => isFor(draft, { pull, id }, decision))?.problem;
      if (problem && route !== "nowhere")
        throw { ...problem, cause: `The reply to “${title}” is not saved. ${problem.cause}` };
    }
    return next;
  }

  function show(how: Refresh): void {
    setRun(undefined);
    start("preparing", async () => display(await preview(how)));
  }

  function change(work: () => Promise<unknown>): void {
    start("preparing", async () => {
      await work();
      const next = await preview("no");
      if (shown.current && hasNews(shown.current, next)) setIsOutdated(true);
      else display(next);
    });
  }

  function send(work: () => Promise<RunView>): void {
    start("publishing", async () => {
      try {
        setRun(await work());
        display(undefined);
      } catch (error) {
        const { code } = asProblem(error);
        if (code === "preview_changed" || code === "branch_moved") setIsOutdated(true);
        throw error;
      }
    });
  }

  const open = useEffectEvent(() => {
    if (view || run || jobs.length > 0) return;
    start("preparing", async () => {
      await setFold(fold);
      display(await preview("remote"));
    });
  });
  useEffect(() => {
    if (canPreview) open();
  }, [canPreview]);

  const compare = useEffectEvent((now: string | undefined) => {
    if (now === undefined || !view || jobs.length > 0) return;
    // A failure here needs no word, because `publish` makes the same comparison and reports it.
    queue(async () => {
      if (!shown.current) return;
      const { fingerprint } = await call("preview", { pull, refresh: "no" });
      if (fingerprint !== shown.current.fingerprint) setIsOutdated(true);
    }).catch(() => {});
  });
  useEffect(() => compare(signs), [signs]);

  return {
    view,
    isOutdated,
    run,
    problem,
    busy: jobs[0],
    show,
    change,
    adjust: (id, how) => change(() => call("adjust", { pull, id, change: how })),
    adjustRound: (how) =>
      change(() => (how.kind === "fold" ? setFold(how.fold) : call("adjust_round", { pull, change: how }))),
    publish: () => view && send(() => call("publish", { pull, fingerprint: view.fingerprint })),
    resume: () => send(() => call("resume", { pull })),
    cancel() {
      const stop = (): void => void call("cancel", { pull }).catch((error) => setProblem(asProblem(error)));
      // A preview that waited for the stopped work would begin it again, so this goes on until none is left.
      const timer = setInterval(stop, 250);
      void queue(async () => clearInterval(timer));
      stop();
    },
  };
}
