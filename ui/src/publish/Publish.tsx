// Review and publish: the preview, its log, the one confirmation, and then the report.

import { ArrowLeft, CirclePause, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { call } from "../core";
import type { PullKey, PullView, SyncState } from "../generated/wire";
import { Report } from "../history/Report";
import { IntentAfterRound } from "../intent/IntentNotes";
import { MOD_ENTER } from "../keys";
import { LogPane } from "../log/LogPane";
import { useLog } from "../log/useLog";
import { Button, IconButton, Key, Spinner } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { Empty, Loading } from "../parts/States";
import { useNavigation } from "../place";
import { capital, pullLabel } from "../words";
import { PUBLISH } from "./actions";
import { Preview } from "./Preview";
import { actionsOf } from "./sentence";
import { useRound } from "./useRound";
import "./publish.css";

const HINTS = { Accept: "A", Edit: "E", Skip: "S", Resolve: "R" };

export function Publish({
  pullKey,
  pull,
  sync,
  fold = false,
}: {
  pullKey: PullKey;
  pull: PullView | undefined;
  sync: SyncState;
  /** The preview opens with Fold fixups switched on. */
  fold?: boolean;
}): ReactNode {
  const { back } = useNavigation();
  const activity = pull?.activity;
  const decided = pull?.items.filter((row) => row.in_round).map((row) => `${row.id} ${row.decision}`);
  const [editing, setEditing] = useState<string>();
  const round = useRound(
    pullKey,
    fold,
    activity !== "interrupted" && activity !== "publishing",
    // A reply is saved as it is typed, which must not read as a change from elsewhere.
    editing ? undefined : `${sync.synced_at} ${decided}`,
  );
  const { view, run, problem, isOutdated } = round;
  const steps = useLog(pullKey);

  const busy = round.busy ?? (activity === "publishing" && !run ? activity : undefined);
  const isInterrupted = activity === "interrupted" && !busy;
  const actions = view && !isInterrupted ? actionsOf(view) : [];
  const canPublish =
    actions.length > 0 &&
    !busy &&
    !isOutdated &&
    !view?.moved_from &&
    !view?.entries.some(({ id }) => id === editing);
  const abort = (): void => round.change(() => call("abort", { pull: pullKey }));
  const canAbort = pull?.has_round && !busy && !run && !isInterrupted;
  useActions(PUBLISH, {
    publish: isInterrupted ? round.resume : canPublish && round.publish,
    renew: (isOutdated || problem) && !busy && !isInterrupted && (() => round.show("remote")),
    cancel: busy && round.cancel,
    abort: canAbort && abort,
  });

  function body(): ReactNode {
    if (run)
      return (
        <div className="pane-body stack loose">
          {run.pushed && <IntentAfterRound pull={run.pull} />}
          <Report
            run={run}
            onRetry={run.status === "unfinished" ? round.resume : () => round.show("retry")}
          />
        </div>
      );
    if (isInterrupted) {
      return (
        <Empty
          icon={CirclePause}
          title="Publishing was interrupted"
          text="You confirmed this run before. Resuming asks GitHub what arrived, and sends only the rest."
        >
          <Button look="primary" size="large" keys={MOD_ENTER} onClick={round.resume}>
            Resume
          </Button>
        </Empty>
      );
    }
    if (view)
      return <Preview view={view} round={round} pull={pull} editing={editing} onEditing={setEditing} />;
    return problem && !busy ? (
      <div className="grow" />
    ) : (
      <Loading>{busy === "publishing" ? "Publishing…" : "Preparing the round…"}</Loading>
    );
  }

  function status(): ReactNode {
    if (busy)
      return (
        <>
          <Spinner />
          <span className="clip">{capital(busy)}…</span>
          <Button size="small" onClick={round.cancel}>
            Cancel
          </Button>
        </>
      );
    if (run || isInterrupted) return run && <span className="clip">This report is kept in History.</span>;
    return (
      <>
        {canAbort && (
          <Button
            look="quiet"
            size="small"
            className="publish-abort"
            title="Undo every decision of this round. Fixes and drafts are kept."
            onClick={abort}
          >
            Abort round
          </Button>
        )}
        {!problem && (
          <span className="clip">
            {view?.moved_from ? "Choose replay or start afresh first." : "Nothing has been sent yet."}
          </span>
        )}
      </>
    );
  }

  return (
    <div className="publish">
      <main className="pane">
        <header className="pane-header">
          <IconButton label="Back" className="publish-back" icon={ArrowLeft} onClick={back} />
          <h1>{run ? "Report" : "Review and publish"}</h1>
          <span className="grow clip dim">
            {pullLabel(pullKey)} · {pull?.title ?? view?.title}
          </span>
          {view &&
            view.entries.length > 0 &&
            Object.entries(HINTS).map(([name, key]) => (
              <span key={key} className="row meta publish-hint wide-only">
                {name}
                <Key>{key}</Key>
              </span>
            ))}
        </header>
        <div className="stack publish-notes">
          {isOutdated && (
            <Note
              tone="warn"
              actions={
                <Button
                  size="small"
                  keys="N"
                  disabled={busy !== undefined}
                  onClick={() => round.show("remote")}
                >
                  Show the new preview
                </Button>
              }
            >
              <p className="medium">The round has changed since this preview.</p>
              <p className="note-next">{problem?.cause ?? "Nothing goes out until you have seen it."}</p>
            </Note>
          )}
          {!isOutdated && (
            <ProblemNote problem={problem}>
              {!isInterrupted && (
                <Button size="small" onClick={() => round.show("remote")}>
                  Try again
                </Button>
              )}
            </ProblemNote>
          )}
        </div>
        {body()}
      </main>
      <LogPane steps={run?.log ?? steps} ahead={busy === "publishing" ? [] : actions.map(capital)} />
      <footer className="pane-footer publish-footer">
        <div className="row grow meta" role="status">
          {status()}
        </div>
        {run ? (
          <Button size="large" keys="Esc" onClick={back}>
            Back to the inbox
          </Button>
        ) : (
          actions.length > 0 && (
            <Button
              look="primary"
              size="large"
              className="publish-button"
              icon={Send}
              keys={MOD_ENTER}
              disabled={!canPublish}
              onClick={round.publish}
            >
              Publish: {actions.join(", ")}
            </Button>
          )
        )}
      </footer>
    </div>
  );
}
