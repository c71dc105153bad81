// Everything that a round would send.

import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { useActions } from "../actions";
import { AgentProgress, AgentReview, ToTest } from "../fixing/AgentRound";
import type { ItemId, PullView, RoundAdjustment, RoundView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { InlineCode } from "../parts/InlineCode";
import { Note } from "../parts/Note";
import { OpenItemButton } from "../parts/OpenItemButton";
import { Part } from "../parts/Part";
import { Empty } from "../parts/States";
import { isOfUpdate, isRestack } from "../update/entries";
import { ParentFixes } from "../update/ParentFixes";
import { RestackPart } from "../update/RestackPart";
import { UpdatePart } from "../update/UpdatePart";
import { forWindow, isLocal, listed, short } from "../words";
import { PUBLISH } from "./actions";
import { CommitList } from "./CommitList";
import { ProposedChecks } from "./ProposedChecks";
import { Replies } from "./Replies";
import type { Round } from "./useRound";

export type PreviewProps = { view: RoundView; round: Round };

type Props = PreviewProps & {
  pull: PullView | undefined;
  editing: ItemId | undefined;
  onEditing: (id: ItemId | undefined) => void;
};

export function Preview({ view, round, pull, editing, onEditing }: Props): ReactNode {
  const isEmpty = view.commits.length + view.entries.length + view.left_out.length === 0 && !view.former_base;
  const leftOut = view.left_out.filter((left) => !isOfUpdate(left) && !isRestack(left));
  const canFold = view.can_fold || view.fold;
  const isFixed = round.busy === "publishing" || round.isOutdated;
  const adjust = (change: RoundAdjustment) => !isFixed && (() => round.adjustRound(change));
  useActions(PUBLISH, {
    replay: view.moved_from !== null && adjust({ kind: "replay" }),
    afresh: view.moved_from !== null && adjust({ kind: "start_afresh" }),
    fold: canFold && adjust({ kind: "fold", fold: !view.fold }),
    request: view.reviewers.length > 0 && adjust({ kind: "request_review", request: !view.request_review }),
  });
  return (
    <div className="pane-body">
      <fieldset className="preview" disabled={isFixed}>
        <div className="stack">
          {view.moved_from && (
            <Note
              tone="warn"
              actions={
                <>
                  <Button size="small" onClick={() => round.adjustRound({ kind: "replay" })}>
                    Keep my fixes
                  </Button>
                  <Button size="small" onClick={() => round.adjustRound({ kind: "start_afresh" })}>
                    Start afresh
                  </Button>
                </>
              }
            >
              <p className="medium">
                The branch moved from <code>{short(view.moved_from)}</code> to <code>{short(view.head)}</code>
                .
              </p>
              <p className="note-next">
                Keep your fixes as they are shown below, on top of the new commits, or undo them and decide
                again on today's code.
              </p>
            </Note>
          )}
          <AgentProgress view={view} round={round} pull={pull} />
          {view.overtaken.map(({ id, text }) => (
            <Note key={id} tone="warn" actions={<OpenItemButton at={{ pull: view.pull, id }} />}>
              <p className="medium">{text}</p>
              <p className="note-next">It waits for you again, and what you typed is kept.</p>
            </Note>
          ))}
          {view.warnings.map((warning) => (
            <Note
              key={warning}
              tone="warn"
              actions={
                warning === view.offline && (
                  <Button
                    size="small"
                    disabled={round.busy !== undefined}
                    onClick={() => round.show("remote")}
                  >
                    Try again
                  </Button>
                )
              }
            >
              <InlineCode text={forWindow(warning)} />
            </Note>
          ))}
          <ParentFixes view={view} round={round} />
          {view.gate && (
            <Note>
              <span className="medium">Replies stay drafts to copy.</span> {view.gate}
            </Note>
          )}
          {view.is_unchecked && view.commits.length > 0 && pull && (
            <ProposedChecks repo={pull.repo} round={round} />
          )}
          {view.adds_suppressions && (
            <Note
              actions={
                <Button size="small" onClick={() => round.adjustRound({ kind: "drop_suppressions" })}>
                  Leave the rules out
                </Button>
              }
            >
              Publishing adds rules to the repository's suppressions file.
            </Note>
          )}
        </div>
        {isEmpty && (
          <Empty
            icon={Send}
            title="Nothing to publish"
            text={
              view.fold
                ? view.fold_problem
                  ? "The fixups stay as they are."
                  : "This branch has no fixups to fold."
                : "Decide some of this pull request's feedback, and it appears here."
            }
          />
        )}
        <UpdatePart view={view} round={round} />
        {view.commits.length + leftOut.length > 0 && (
          <CommitList view={{ ...view, left_out: leftOut }} round={round} pull={pull} />
        )}
        <RestackPart view={view} round={round} />
        <AgentReview view={view} round={round} />
        <ToTest view={view} />
        <Replies view={view} round={round} editing={editing} onEditing={onEditing} />
        {(canFold || view.reviewers.length > 0) && (
          <Part title="Also">
            <div className="card">
              {canFold && (
                <p className="row preview-option">
                  <Toggle
                    label="Fold fixups"
                    isOn={view.fold}
                    onChange={(fold) => round.adjustRound({ kind: "fold", fold })}
                  />
                  <span className="meta">
                    Squashes every fixup into its commit, ready to merge.
                    {!isLocal(view.pull) && " This is a force-push."}
                  </span>
                </p>
              )}
              {view.reviewers.length > 0 && (
                <p className="row preview-option">
                  <Toggle
                    label="Re-request review"
                    isOn={view.request_review}
                    onChange={(request) => round.adjustRound({ kind: "request_review", request })}
                  />
                  <span className="meta">
                    From {listed(view.reviewers.map((reviewer) => reviewer.login))}.
                  </span>
                </p>
              )}
            </div>
          </Part>
        )}
      </fieldset>
    </div>
  );
}
