// The agent's part of a preview: what it is still doing, what its review left, and what to test.

import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { declareActions, useActions } from "../actions";
import { call } from "../core";
import type { FindingWeight, FixKind, PullView, RoundView } from "../generated/wire";
import { Button, Spinner } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { Part } from "../parts/Part";
import type { PreviewProps } from "../publish/Preview";
import "./fixing.css";

const ACTIONS = declareActions("Publish", {
  preview: { name: "Show the preview with the agent's new work" },
  stop: { name: "Stop the agent" },
  review: { name: "Have the agent review the fixes again", icon: RefreshCw },
});

const WEIGHTS: Record<FindingWeight, string> = {
  serious: "Serious",
  simplify: "Could be simpler",
  minor: "Minor",
};
const KINDS: [FixKind, string, string][] = [
  ["logic-change", "Logic changes", "Behaviour differs, so try each"],
  ["hardening", "Hardening", "Ordinary use should show no difference"],
];

export function AgentProgress({
  view,
  round,
  pull,
}: PreviewProps & { pull: PullView | undefined }): ReactNode {
  const hasMovedOn = !round.busy && !round.problem && (pull?.agent_progress ?? 0) > view.agent.progress;
  // What could be confirmed changes only when the person asks. An empty round has nothing to protect.
  const follows = hasMovedOn && view.counts.items + view.counts.commits === 0;
  const show = useEffectEvent(() => round.show("no"));
  useEffect(() => {
    if (follows) show();
  }, [follows]);
  const isBehind = hasMovedOn && !follows && !round.isOutdated;
  const stop = (): void => round.change(() => call("cancel", { pull: view.pull }));
  useActions(ACTIONS, {
    preview: isBehind && (() => round.show("no")),
    stop: view.agent.doing.length > 0 && stop,
  });
  if (isBehind) {
    return (
      <Note
        actions={
          <Button size="small" onClick={() => round.show("no")}>
            Show the new preview
          </Button>
        }
      >
        The agent has moved on since this preview.
      </Note>
    );
  }
  if (view.agent.doing.length === 0) return null;
  return (
    <div className="card">
      {view.agent.doing.map((doing, place) => (
        <p key={doing} className="row agent-line" role="status">
          <Spinner />
          <span className="grow clip">{doing}</span>
          {place === 0 && (
            <Button size="small" onClick={stop}>
              Stop the agent
            </Button>
          )}
        </p>
      ))}
    </div>
  );
}

export function AgentReview({ view, round }: PreviewProps): ReactNode {
  const { review } = view.agent;
  const reviewAgain = (): void => round.change(() => call("review_again", { pull: view.pull }));
  useActions(ACTIONS, { review: review?.problem && reviewAgain });
  if (!review) return null;
  const titles = new Map([...view.entries, ...view.left_out].map(({ id, title }) => [id, title]));
  const isClean = !review.problem && review.findings.length === 0;
  return (
    <Part
      title="The agent's review"
      count={review.findings.length || null}
      remark={isClean && "Nothing left to report"}
    >
      <ProblemNote problem={review.problem} tone="warn" about="The fixes were not reviewed.">
        <Button size="small" icon={RefreshCw} onClick={reviewAgain}>
          Review again
        </Button>
      </ProblemNote>
      {review.findings.length > 0 && (
        <ul className="card">
          {review.findings.map(({ item, weight, text }) => (
            <li key={`${item} ${text}`} className="agent-line">
              <p className="row">
                <span className="grow clip medium">{titles.get(item) ?? item}</span>
                <span className={`medium ${weight === "serious" ? "danger" : "meta"}`}>
                  {WEIGHTS[weight]}
                </span>
              </p>
              <p className="note-next">{text}</p>
            </li>
          ))}
        </ul>
      )}
    </Part>
  );
}

export function ToTest({ view }: { view: RoundView }): ReactNode {
  return KINDS.map(([kind, title, remark]) => {
    const changes = view.agent.changes.filter((change) => change.kind === kind);
    if (changes.length === 0) return null;
    return (
      <Part key={kind} title={title} count={changes.length} remark={remark}>
        <ul className="card">
          {changes.map((change) => (
            <li key={change.id} className="agent-line">
              <p className="clip medium">{change.title}</p>
              {change.test_scenario && <p className="note-next">{change.test_scenario}</p>}
            </li>
          ))}
        </ul>
      </Part>
    );
  });
}
