// The live log: a pane beside the preview, or a drawer under it in a narrow window.

import { Circle, PanelRightClose, PanelRightOpen } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { Step } from "../generated/wire";
import { CopyButton, IconButton } from "../parts/Button";
import { count } from "../words";
import { latest, logText, Steps } from "./Steps";

const ACTIONS = declareActions("Publish", {
  log: { name: "Show or hide the log", keys: ["l"], icon: PanelRightOpen },
});

type Props = {
  steps: Step[];
  /** The steps that publishing would take. */
  ahead: string[];
  /** The run has ended, so nothing is left to resume. */
  isOver: boolean;
};

export function LogPane({ steps: all, ahead, isOver }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(() => window.innerWidth >= 1200);
  const body = useRef<HTMLDivElement>(null);
  const steps = latest(all);
  const running = steps.find((step) => step.state === "running");
  const failed = steps.filter((step) => step.state === "failed").length;
  useActions(ACTIONS, { log: () => setIsOpen(!isOpen) });
  useEffect(() => {
    if (failed > 0) setIsOpen(true);
  }, [failed]);
  const withLatestId = running ?? steps.find((step) => step.state === "failed");
  useEffect(() => {
    if (!isOpen || withLatestId?.index === undefined) return;
    body.current?.querySelector(`[data-state=${withLatestId.state}]`)?.scrollIntoView({ block: "nearest" });
  }, [isOpen, withLatestId?.index, withLatestId?.state]);

  const summary =
    [running?.title, failed > 0 && `${failed} failed`].filter(Boolean).join(" · ") ||
    count(steps.length, "step");
  return (
    <aside className={`pane log ${isOpen ? "is-open" : ""}`} aria-label="Log">
      <header className="pane-header">
        <h2>Log</h2>
        <span className="grow clip meta">{summary}</span>
        {isOpen && (
          <CopyButton look="quiet" aria-label="Copy the log" title="Copy the log" text={logText(all)} />
        )}
        <IconButton
          label={isOpen ? "Hide the log" : "Show the log"}
          icon={isOpen ? PanelRightClose : PanelRightOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
      </header>
      {isOpen && (
        <>
          <div ref={body} className="pane-body">
            {steps.length + ahead.length === 0 && <p className="empty dim">Nothing has run yet.</p>}
            <Steps steps={steps} />
            {ahead.length > 0 && (
              <div className="steps">
                <h3 className="rule">Publish, once you confirm</h3>
                {ahead.map((title) => (
                  <p key={title} className="row step dim">
                    <Circle />
                    {title}
                  </p>
                ))}
              </div>
            )}
          </div>
          {!isOver && (
            <footer className="pane-footer meta wide-only">
              If interrupted, publishing resumes where it stopped.
            </footer>
          )}
        </>
      )}
    </aside>
  );
}
