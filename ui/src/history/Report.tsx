// What a run did: failures first, then what was fixed, declined and deferred.

import { ArrowDownToLine, Copy, FileDiff, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import { UndoUpdate } from "../branch/UndoUpdate";
import { CommitDiff } from "../code/Diff";
import { DiffTools } from "../code/DiffTools";
import type {
  CheckResult,
  CommitId,
  ItemResult,
  PullKey,
  Row,
  RunStatus,
  RunSummary,
  RunView,
} from "../generated/wire";
import { OUTCOMES } from "../outcomes";
import { Button, CopyButton } from "../parts/Button";
import { type Status, StatusMark } from "../parts/Marks";
import { Note, ProblemNote } from "../parts/Note";
import { OpenItemButton } from "../parts/OpenItemButton";
import { Part } from "../parts/Part";
import { useCommand, useInbox } from "../queries";
import { latestKey } from "../renames";
import { capital, isCheck, isLocal, moment, nextStepOf, short } from "../words";
import { UpdateCheckout } from "./UpdateCheckout";
import "./history.css";

const RUN_STATUS: Record<RunStatus, { status: Status; text: string; ofMerge: string }> = {
  done: { status: "ok", text: "Published", ofMerge: "Done" },
  partial: { status: "attention", text: "Published in part", ofMerge: "Done in part" },
  failed: { status: "failed", text: "Publishing failed", ofMerge: "Not done" },
  unfinished: { status: "attention", text: "Not finished", ofMerge: "Not finished" },
};

/** A run that sent a fix past its check gets no green tick. */
export const markOf = (run: RunSummary): Status =>
  run.status === "done" && run.was_published_anyway ? "attention" : RUN_STATUS[run.status].status;

const ACTIONS = declareActions("Report", {
  retry: { name: "Retry or resume the run", icon: RefreshCw },
  changes: { name: "Show or hide the run's changes", icon: FileDiff },
  copy: { name: "Copy the report as Markdown", icon: Copy },
  checkout: { name: "Update my checkout", icon: ArrowDownToLine },
});

const CHECK_WARNINGS: Partial<Record<CheckResult, { status: Status; text: string }>> = {
  failed: { status: "attention", text: "Check failed, published anyway" },
  inconclusive: { status: "untested", text: "Not tested, published anyway" },
};

type Props = {
  run: RunView;
  /** It comes from History, so what it could not send may have gone out since. */
  isPast?: boolean;
  onRetry: () => void;
};

export function Report({ run, isPast, onRetry }: Props): ReactNode {
  const pull = useInbox().data?.pulls.find(({ key }) => key === latestKey(run.pull));
  const leftOut = run.outcomes.filter(({ id }) => run.left_out.includes(id));
  const stopped = run.outcomes.filter((outcome) => outcome.problem && !leftOut.includes(outcome));
  // No retry gets a fix into a pull request that is merged or closed.
  const heldBack = stopped.filter(
    ({ decision, problem }) =>
      decision === "implement" && problem?.code === "blocked" && pull && pull.state !== "open",
  );
  const failures = stopped.filter((outcome) => !heldBack.includes(outcome));
  const unfinished = run.outcomes.filter((outcome) => !outcome.problem && !outcome.is_executed);
  const isUnfinished = run.status === "unfinished";
  const { commits } = run;
  // One refused write can stop many items, and is told once.
  const problems = [...run.problems, ...failures.flatMap(({ problem }) => problem ?? [])];
  const causes = [...new Map(problems.map((problem) => [problem.cause, problem])).values()];
  const [showsChanges, setShowsChanges] = useState(false);
  const toggleChanges = (): void => setShowsChanges(!showsChanges);
  const rowOf = ({ id }: ItemResult): Row | undefined =>
    pull?.items.find((one) => one.id === id || one.earlier_ids.includes(id));
  const isStillDue = (outcome: ItemResult): boolean =>
    !isPast || isUnfinished || rowOf(outcome)?.in_round === true;
  const isMerge = run.has_landed !== null;
  const canRetry = (!isPast && !isMerge) || isUnfinished || [...failures, ...unfinished].some(isStillDue);
  useActions(ACTIONS, {
    retry: canRetry && (isUnfinished || run.problems.length + failures.length > 0) && onRetry,
    changes: commits.length > 0 && toggleChanges,
    copy: () => document.getElementById("copy-report")?.click(),
  });
  const retry = canRetry && (
    <Button size="small" icon={RefreshCw} onClick={onRetry}>
      {isUnfinished ? "Resume" : "Retry"}
    </Button>
  );
  function wayTo(outcome: ItemResult): ReactNode {
    const row = rowOf(outcome);
    return pull && row && <OpenItemButton at={{ pull: pull.key, id: row.id }} />;
  }
  return (
    <article className="stack loose" aria-label="Report">
      <header className="stack">
        <div className="row">
          <StatusMark status={markOf(run)} />
          <h2 className="title grow">{RUN_STATUS[run.status][isMerge ? "ofMerge" : "text"]}</h2>
          <CopyButton id="copy-report" text={run.markdown}>
            Copy as Markdown
          </CopyButton>
        </div>
        <p className="dim">
          {capital(run.summary)}
          {run.pushed && (
            <>
              {" "}
              · the branch is at <code>{short(run.pushed)}</code>
            </>
          )}{" "}
          · {moment(run.started_at)}
        </p>
      </header>
      {run.pushed && isLocal(run.pull) && <UndoUpdate pull={run.pull} pushed={run.pushed} />}
      {isUnfinished && run.problems.length + failures.length === 0 && (
        <Note tone="warn" actions={retry}>
          This run is still going, or was cut off.
        </Note>
      )}
      {causes.map((problem) => {
        const stoppedBy = failures.filter((outcome) => outcome.problem?.cause === problem.cause);
        const isDue = stoppedBy.length === 0 || stoppedBy.some(isStillDue);
        return (
          <section key={problem.cause} className="stack" aria-label="Failed">
            <ProblemNote problem={problem} tone={isDue ? "danger" : "info"}>
              {isDue ? retry : <span className="meta">Dealt with since</span>}
            </ProblemNote>
            {stoppedBy.length > 0 && (
              <ul className="card">
                {stoppedBy.map((outcome) => {
                  const isPushed = run.unanswered.includes(outcome.id);
                  const state = isPushed
                    ? "Pushed, not answered"
                    : outcome.reply_url
                      ? "Not finished"
                      : "Not sent";
                  return (
                    <OutcomeRow key={outcome.id} outcome={outcome} status="attention" state={state}>
                      {wayTo(outcome)}
                    </OutcomeRow>
                  );
                })}
              </ul>
            )}
          </section>
        );
      })}
      {Object.entries({ "Held back": heldBack, "Left out": leftOut }).map(
        ([title, outcomes]) =>
          outcomes.length > 0 && (
            <Part key={title} title={title} count={outcomes.length}>
              <ul className="card">
                {outcomes.map((outcome) => (
                  <OutcomeRow key={outcome.id} outcome={outcome} status="attention">
                    {wayTo(outcome)}
                  </OutcomeRow>
                ))}
              </ul>
            </Part>
          ),
      )}
      {unfinished.length > 0 && (
        <Part title="Unfinished" count={unfinished.length}>
          <ul className="card">
            {unfinished.map((outcome) => (
              <OutcomeRow key={outcome.id} outcome={outcome} status="attention" />
            ))}
          </ul>
        </Part>
      )}
      {run.groups.map(({ name, awaits_checks, ids }) => (
        <Part key={name} title={capital(name)} count={ids.length}>
          <ul className="card">
            {run.outcomes
              .filter(({ id }) => ids.includes(id))
              .map((one) => (
                <OutcomeRow
                  key={one.id}
                  outcome={one}
                  status={awaits_checks ? "prepared" : statusOf(one, name)}
                />
              ))}
          </ul>
        </Part>
      ))}
      {commits.length > 0 && (
        <Changes pull={run.pull} commits={commits} isOpen={showsChanges} onToggle={toggleChanges} />
      )}
      <Checkout key={run.id} pull={run.pull} isOffered={run.can_update_checkout} />
    </article>
  );
}

type ChangesProps = { pull: PullKey; commits: CommitId[]; isOpen: boolean; onToggle: () => void };

function Changes({ pull, commits, isOpen, onToggle }: ChangesProps): ReactNode {
  const tools = (
    <span className="row">
      {isOpen && <DiffTools />}
      <Button look="quiet" size="small" icon={FileDiff} aria-expanded={isOpen} onClick={onToggle}>
        {isOpen ? "Hide the changes" : "Show the changes"}
      </Button>
    </span>
  );
  return (
    <Part title="Commits" count={commits.length} remark={tools}>
      {isOpen &&
        commits.map((commit) => (
          <div key={commit} className="card">
            <header className="card-header meta">
              <code>{short(commit)}</code>
            </header>
            <CommitDiff at={{ pull, commit }} />
          </div>
        ))}
    </Part>
  );
}

const statusOf = ({ outcome, decision }: ItemResult, group: string): Status =>
  group === "already fixed" ? "done" : OUTCOMES[outcome ?? decision].status;

function OutcomeRow({
  outcome,
  status,
  state,
  children,
}: {
  outcome: ItemResult;
  status: Status;
  /** How far it got, for an item whose problem is told above it. */
  state?: string;
  children?: ReactNode;
}): ReactNode {
  const { problem, draft } = outcome;
  const warning = outcome.commit && outcome.check && CHECK_WARNINGS[outcome.check];
  return (
    <li className="stack outcome">
      <div className="row">
        <StatusMark status={warning && status === "ok" ? warning.status : status} />
        <span className="grow clip">{outcome.title}</span>
        {warning && <span className="medium warn outcome-facts">{warning.text}</span>}
        <span className="row meta outcome-facts">
          {state && <span className="medium">{state}</span>}
          {outcome.commit && <code>{short(outcome.commit)}</code>}
          {outcome.issue_url && <a href={outcome.issue_url}>Issue filed</a>}
          {outcome.reply_url && <a href={outcome.reply_url}>Replied</a>}
          {!outcome.reply_url && !draft && !problem && !isCheck(outcome.id) && (
            <span>{outcome.is_executed ? "No reply" : "No reply confirmed"}</span>
          )}
          {outcome.has_thumbs_up && <span>Thumbs-up</span>}
          {outcome.is_resolved && <span>Resolved</span>}
        </span>
        {children}
      </div>
      {problem && !state && (
        <p className="outcome-more">
          {problem.cause} <span className="note-next">{nextStepOf(problem)}</span>
        </p>
      )}
      {draft && (
        <div className="row outcome-more">
          <p className="grow note-next">{draft}</p>
          <CopyButton text={draft}>Copy draft</CopyButton>
        </div>
      )}
    </li>
  );
}

function Checkout({ pull, isOffered }: { pull: PullKey; isOffered: boolean }): ReactNode {
  const update = useCommand("update_checkout");
  useActions(ACTIONS, {
    checkout: isOffered && !update.data && !update.isPending && (() => update.mutate({ pull, stash: false })),
  });
  // The update ends the offer, and its result stays.
  return (isOffered || !update.isIdle) && <UpdateCheckout pull={pull} update={update} />;
}
