// Below the preview: what is going on, and the one button that publishes.

import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { MOD_ENTER } from "../keys";
import { Button, Spinner } from "../parts/Button";
import { useNavigation } from "../place";
import { capital } from "../words";
import type { Controls } from "./roundState";
import type { Round } from "./useRound";

type Props = { round: Round; controls: Controls };

export function PublishFooter({ round, controls }: Props): ReactNode {
  const { back } = useNavigation();
  const { actions, canPublish } = controls;
  return (
    <footer className="pane-footer publish-footer">
      <div className="row grow meta" role="status">
        <Status round={round} controls={controls} />
      </div>
      {round.run ? (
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
  );
}

function Status({ round, controls: { busy, isInterrupted, canAbort } }: Props): ReactNode {
  const { view, run, problem } = round;
  if (busy)
    return (
      <>
        <Spinner />
        <span className="clip">{busy === "checking" ? "Checking for newer commits" : capital(busy)}…</span>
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
          title="Undo every decision that is not published yet. Fixes and drafts are kept."
          onClick={round.abort}
        >
          Undo all decisions
        </Button>
      )}
      {!problem && (
        <span className="clip">
          {view?.moved_from ? "Keep your fixes or start afresh first." : "This is not sent yet."}
        </span>
      )}
    </>
  );
}
