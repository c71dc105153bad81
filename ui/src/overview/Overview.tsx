// Where a pull request or a local branch stands: its checks and reviews, its items, and its commits.

import { ArrowLeft, ArrowRight, ArrowUpRight, GitMerge, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { declareActions, useActions } from "../actions";
import { useMergeDialogs } from "../board/Merging";
import { WayToMerge } from "../board/WayToMerge";
import type { OverviewView, PullView } from "../generated/wire";
import { NewsList } from "../inbox/NewsList";
import { Bar, Legend, type Share } from "../insights/Bar";
import { Button, IconButton } from "../parts/Button";
import { HeaderButton } from "../parts/HeaderButton";
import { ProblemNote } from "../parts/Note";
import { Part } from "../parts/Part";
import { QueryFallback } from "../parts/States";
import { useNavigation } from "../place";
import { useAnswer, useCommand } from "../queries";
import { UpdateOffer } from "../update/UpdateOffer";
import { ago, capital, count, isLocal, pullLabel, short } from "../words";
import { Commits } from "./Commits";
import { Checks, Headlines, Reviews } from "./Status";
import "./overview.css";

const ACTIONS = declareActions("Overview", {
  back: { name: "Back to the queue", icon: ArrowLeft },
  read: { name: "Read the checks and reviews again", icon: RefreshCw },
  open: { name: "Open on GitHub", keys: ["o"], icon: ArrowUpRight },
  feedback: { name: "Open its feedback", icon: ArrowRight },
  publish: { name: "Review and publish", keys: ["p"], icon: ArrowRight },
  merge: { name: "Merge…", icon: GitMerge },
});

export function Overview({ pull }: { pull: PullView }): ReactNode {
  const { back, go } = useNavigation();
  const openDialog = useMergeDialogs();
  const query = useAnswer("overview", { pull: pull.key });
  const read = useCommand("read_overview");
  const view = query.data;
  const [{ mutate }, head] = [read, view?.head];
  // GitHub is asked when the page opens and when the branch moves, never because something else changed.
  useEffect(() => {
    if (head !== undefined) mutate({ pull: pull.key, again: false });
  }, [mutate, pull.key, head]);

  const readAgain = (): void => mutate({ pull: pull.key, again: true });
  const openFeedback = (): void => go({ screen: "inbox", scope: { pull: pull.key } });
  const publish = (): void => go({ screen: "publish", pull: pull.key });
  const isRemote = !isLocal(pull.key);
  useActions(ACTIONS, {
    back,
    read: !read.isPending && readAgain,
    open: isRemote && (() => document.getElementById("overview-link")?.click()),
    feedback: openFeedback,
    publish: pull.has_round && publish,
    merge:
      isRemote &&
      pull.state === "open" &&
      (() => openDialog({ dialog: "merge", pull: pull.key, title: pull.title })),
  });

  return (
    <main className="pane">
      <header className="pane-header">
        <IconButton label="Back" className="overview-back" icon={ArrowLeft} onClick={back} />
        <strong>Overview</strong>
        <span className="dim clip grow">{pullLabel(pull.key)}</span>
        {view?.read_at && <span className="meta clip">Read {ago(view.read_at)}</span>}
        <HeaderButton label="Read again" icon={RefreshCw} isBusy={read.isPending} onClick={readAgain} />
        {isRemote && (
          <a id="overview-link" className="button is-quiet is-small" href={pull.url}>
            Open on GitHub <ArrowUpRight />
          </a>
        )}
      </header>
      {view ? (
        <article className="pane-body figures" aria-label={pull.title}>
          <div className="stack">
            <header className="stack overview-title">
              <h1 className="title">{pull.title}</h1>
              <p className="row wrap meta">
                <span className="badge">
                  {!isRemote
                    ? "Local branch"
                    : pull.is_draft && pull.state === "open"
                      ? "Draft"
                      : capital(pull.state)}
                </span>
                {view.head && (
                  <span>
                    <code>{view.head_branch}</code> at <code>{short(view.head)}</code>
                    {view.base_branch && (
                      <>
                        , into <code>{view.base_branch}</code>
                      </>
                    )}
                  </span>
                )}
              </p>
            </header>
            <div className="stack">
              {[...(read.error ? [read.error] : []), ...(read.data ?? [])].map((problem) => (
                <ProblemNote
                  key={problem.cause}
                  problem={problem}
                  tone="warn"
                  about="This shows what Redress last knew."
                >
                  <Button size="small" onClick={readAgain}>
                    Try again
                  </Button>
                </ProblemNote>
              ))}
              {view.checks_problem && (
                <ProblemNote
                  problem={view.checks_problem}
                  tone="warn"
                  about="Not every check could be read."
                />
              )}
              {view.status?.problems.map((problem) => (
                <ProblemNote key={problem.cause} problem={problem} tone="warn" />
              ))}
              {isRemote && <Headlines view={view} pull={pull} isReading={read.isPending} />}
              {isRemote && <UpdateOffer view={view} pull={pull} />}
            </div>
            <WayToMerge pull={pull} />
            <Progress view={view}>
              <Button size="small" onClick={openFeedback}>
                Open the feedback
              </Button>
              {pull.has_round && (
                <Button size="small" className="accent" onClick={publish}>
                  Review and publish <ArrowRight />
                </Button>
              )}
            </Progress>
            {isRemote && (
              <div className="side-by-side">
                <Checks pull={pull.key} view={view} />
                <Reviews view={view} />
              </div>
            )}
            {pull.news.length > 0 && (
              <Part title="Approvals and thanks" count={pull.news.length}>
                <div className="card overview-news">
                  <NewsList pull={pull} />
                </div>
              </Part>
            )}
            <Commits pull={pull} view={view} isReading={read.isPending} />
          </div>
        </article>
      ) : (
        <QueryFallback query={query} loading="Reading the pull request…" />
      )}
    </main>
  );
}

function Progress({ view, children }: { view: OverviewView; children: ReactNode }): ReactNode {
  const { done, replied, decided, deferred, waiting, set_aside } = view.progress;
  const shares: Share[] = [
    { label: "Done", tone: "ok", value: done },
    { label: "Replied, still open", tone: "grey", value: replied },
    { label: "Decided, not published", tone: "accent", value: decided },
    { label: "Deferred", tone: "mark", value: deferred },
    { label: "Waiting on me", tone: "open", value: waiting },
  ];
  const total = done + replied + decided + deferred + waiting;
  return (
    <Part
      title="Feedback"
      count={total > 0 && `${total - waiting} of ${count(total, "item")} dealt with`}
      remark={set_aside > 0 && `${set_aside} more set aside`}
    >
      {total === 0 ? (
        <p className="card row figures-row dim">There is no feedback yet.</p>
      ) : (
        <div className="card">
          <div className="stack overview-progress">
            <Bar shares={shares} />
            <div className="row wrap">
              <Legend shares={shares.filter(({ value }) => value > 0)} />
              <span className="row push">{children}</span>
            </div>
          </div>
        </div>
      )}
    </Part>
  );
}
