// Review and publish: the preview, its log, the one confirmation, and then the report.

import { ArrowLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import type { ItemId, PullKey, PullView, SyncState } from "../generated/wire";
import { LogPane } from "../log/LogPane";
import { useLog } from "../log/useLog";
import { IconButton, Key } from "../parts/Button";
import { useNavigation } from "../place";
import { capital, pullLabel } from "../words";
import { PUBLISH } from "./actions";
import { PublishBody } from "./PublishBody";
import { PublishFooter } from "./PublishFooter";
import { PublishNotes } from "./PublishNotes";
import { controlsOf } from "./roundState";
import { usePublishKey } from "./usePublishKey";
import { useRound } from "./useRound";
import "./publish.css";

const HINTS = { Edit: "W", Skip: "S", Resolve: "T" };

type Props = {
  pullKey: PullKey;
  pull: PullView | undefined;
  sync: SyncState;
  /** The preview opens with Fold fixups switched on. */
  fold?: boolean;
  /** The person has come from asking for an update. */
  isUpdate?: boolean;
};

export function Publish({ pullKey, pull, sync, fold = false, isUpdate }: Props): ReactNode {
  const { back } = useNavigation();
  const [editing, setEditing] = useState<ItemId>();
  const decided = pull?.items.filter((row) => row.in_round).map((row) => `${row.id} ${row.outcome}`);
  const round = useRound(pullKey, {
    fold,
    isUpdate,
    canPreview: pull?.activity !== "interrupted" && pull?.activity !== "publishing",
    // A reply is saved as it is typed, which must not be taken for a change from elsewhere.
    changeToken: editing ? undefined : `${sync.synced_at} ${decided}`,
  });
  const { view, run } = round;
  const steps = useLog(pullKey);

  const controls = controlsOf(round, pull, editing);
  const { busy, actions } = controls;
  usePublishKey(round, controls);
  useActions(PUBLISH, {
    renew: controls.canRenew && (() => round.show("remote")),
    cancel: busy && round.cancel,
    abort: controls.canAbort && round.abort,
  });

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
        <PublishNotes round={round} controls={controls} />
        <PublishBody {...{ round, controls, pull, editing }} onEditing={setEditing} />
      </main>
      <LogPane
        steps={run?.log ?? steps}
        ahead={busy === "publishing" ? [] : actions.map(capital)}
        isOver={run !== undefined && run.status !== "unfinished"}
      />
      <PublishFooter round={round} controls={controls} />
    </div>
  );
}
