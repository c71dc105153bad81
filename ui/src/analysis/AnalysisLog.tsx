// The agent at work on a pull request, and the way to switch one on where there is none.

import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { PullKey } from "../generated/wire";
import { Steps } from "../log/Steps";
import { useLog } from "../log/useLog";
import { Button, Spinner } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useAnswer, useCommand, useInbox } from "../queries";
import "./analysis.css";

const ACTIONS = declareActions("Agent", {
  cancel: { name: "Cancel the analysis" },
  log: { name: "Show or hide the analysis log" },
});

export function AnalysisLog({ pull }: { pull: PullKey }): ReactNode {
  const steps = useLog(pull, "analysis_log");
  return (
    <div className="analysis-log" role="log" aria-label="Analysis log" aria-live="off">
      {steps.length === 0 ? <p className="meta">Nothing has been logged yet.</p> : <Steps steps={steps} />}
    </div>
  );
}

export function AnalysisProgress({ pull, children }: { pull: PullKey; children: string }): ReactNode {
  const cancel = useCommand("cancel_analysis");
  useActions(ACTIONS, { cancel: () => cancel.mutate({ pull }) });
  return (
    <div className="card">
      <div className="analysis">
        <p className="row">
          <span className="row grow accent medium" role="status">
            <Spinner />
            {children}
          </span>
          <Button size="small" isBusy={cancel.isPending} onClick={() => cancel.mutate({ pull })}>
            Cancel
          </Button>
        </p>
        <AnalysisLog pull={pull} />
        <ProblemNote problem={cancel.error} />
      </div>
    </div>
  );
}

/** The log of a run that has ended, on request. */
export function PastLog({ pull }: { pull: PullKey }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const hasLog = Boolean(useAnswer("analysis_log", { pull }).data?.length);
  useActions(ACTIONS, { log: hasLog && (() => setIsOpen(!isOpen)) });
  if (!hasLog) return null;
  return (
    <>
      <p className="row meta">
        <Button look="link" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? "Hide the log" : "Show the log"}
        </Button>
      </p>
      {isOpen && <AnalysisLog pull={pull} />}
    </>
  );
}

export function NoAgent({ pull, children }: { pull: PullKey; children: string }): ReactNode {
  const { go } = useNavigation();
  const repo = useInbox().data?.pulls.find(({ key }) => key === pull)?.repo;
  if (!repo) return null;
  return (
    <p className="meta">
      {children}{" "}
      <Button look="link" onClick={() => go({ screen: "settings", page: { repo } })}>
        Switch one on for {repo}
      </Button>
    </p>
  );
}

/** Says why the agent has not begun by itself, where that is for want of confinement. */
export function NotStarted({ pull }: { pull: PullKey }): ReactNode {
  const { go } = useNavigation();
  const repo = useInbox().data?.pulls.find(({ key }) => key === pull)?.repo ?? null;
  const values = useAnswer("settings", { repo }).data?.values;
  const unconfined = useAnswer("agents", null).data?.unconfined;
  if (!repo || !unconfined || !values?.background_analysis || values.agent_unconfined) return null;
  return (
    <p className="meta">
      It cannot be confined here, so it reads other people's text only when you ask.{" "}
      <Button look="link" onClick={() => go({ screen: "settings", page: { repo } })}>
        Let it start by itself…
      </Button>
    </p>
  );
}
