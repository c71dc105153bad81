// The middle of the publish screen: the report, the offer to resume, or the preview.

import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import type { ItemId, PullView } from "../generated/wire";
import { Report } from "../history/Report";
import { IntentAfterRound } from "../intent/IntentNotes";
import { MOD_ENTER } from "../keys";
import { Button } from "../parts/Button";
import { Empty, Loading } from "../parts/States";
import { Preview } from "./Preview";
import type { Controls } from "./roundState";
import type { Round } from "./useRound";

type Props = {
  round: Round;
  controls: Controls;
  pull: PullView | undefined;
  editing: ItemId | undefined;
  onEditing: (id: ItemId | undefined) => void;
};

export function PublishBody({ round, controls, pull, editing, onEditing }: Props): ReactNode {
  const { view, run, problem } = round;
  const { busy, isInterrupted } = controls;
  if (run)
    return (
      <div className="pane-body stack loose">
        {run.pushed && <IntentAfterRound pull={run.pull} />}
        <Report run={run} onRetry={run.status === "unfinished" ? round.resume : () => round.show("retry")} />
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
  if (view) return <Preview view={view} round={round} pull={pull} editing={editing} onEditing={onEditing} />;
  return problem && !busy ? (
    <div className="grow" />
  ) : (
    <Loading>{busy === "publishing" ? "Publishing…" : "Preparing the preview…"}</Loading>
  );
}
