// What the person's own agent proposes for an item: its outcome, its diff and its reply.

import { Bot, Check } from "lucide-react";
import type { ReactNode } from "react";
import { Path } from "../code/Code";
import { DiffSize, PartialDiff } from "../code/Diff";
import { Flags } from "../fixing/AgentFix";
import type { OnItem, ProposalView } from "../generated/wire";
import { Section } from "../item/Section";
import { proposedWords } from "../outcomes";
import { Button } from "../parts/Button";
import { InlineCode } from "../parts/InlineCode";
import { Note, ProblemNote } from "../parts/Note";
import { ReplyText } from "../parts/ReplyText";
import { Loading } from "../parts/States";
import { count, isConflict, listed } from "../words";
import { resultOf } from "./result";
import type { OpenProposal } from "./useProposal";
import "./proposal.css";

type Props = {
  at: OnItem;
  proposal: OpenProposal;
  /** The person's own draft for the proposed outcome. */
  draft?: string;
  /** Nothing is posted for the item. */
  isSilent?: boolean;
  onShow: (at: OnItem) => void;
};

export function Proposal({ at, proposal, draft, isSilent, onShow }: Props): ReactNode {
  const { view, problem, isLoading, isNew, wasStopped, accept, dismiss, restore } = proposal;
  if (!view && !problem && !isLoading) return null;
  return (
    <Section label="Proposal">
      {isLoading && <Loading>Reading the proposal…</Loading>}
      {view && restore && (
        <p className="row item-absent">
          <span className="grow dim">You dismissed what {view.source} proposed.</span>
          <Button look="quiet" size="small" onClick={restore}>
            Bring it back
          </Button>
        </p>
      )}
      {view && dismiss && (
        <>
          <ProblemNote
            problem={view.obstacle}
            tone="warn"
            about={view.state === "stale" ? "This proposal is stale." : undefined}
          />
          {isNew && accept && (
            <Note tone="warn">
              This came while you had the item open.{" "}
              {wasStopped && <span className="medium">Nothing was decided. Read it, then accept again.</span>}
            </Note>
          )}
          <div ref={proposal.card} className={`card proposal ${accept ? "is-open" : ""}`}>
            <header className="card-header">
              <Bot />
              <span className="grow clip">
                <strong>{view.source}</strong> proposes {proposedWords(at.id, view.outcome)}
              </span>
              {!isConflict(at.id) && <DiffSize files={view.diff} />}
              <Button look="quiet" size="small" onClick={dismiss}>
                Dismiss
              </Button>
              {accept && (
                <Button
                  look="primary"
                  size="small"
                  className="card-action"
                  icon={Check}
                  keys="Y"
                  disabled={!proposal.isReady}
                  onClick={accept}
                >
                  Accept
                </Button>
              )}
            </header>
            <Contents at={at} view={view} isSilent={isSilent} onShow={onShow} />
          </div>
          {accept && <Replaces view={view} draft={draft} />}
        </>
      )}
      <ProblemNote problem={problem} />
    </Section>
  );
}

function Contents({
  at,
  view,
  isSilent,
  onShow,
}: Omit<Props, "proposal"> & { view: ProposalView }): ReactNode {
  return (
    <>
      <Overview view={view} />
      {view.diff.map((file) => (
        <figure key={file.path} className="diff" aria-label={`Proposed changes to ${file.path}`}>
          <figcaption className="row">
            <Path path={file.path} />
            {file.note && <span className="meta">{file.note}</span>}
          </figcaption>
          <PartialDiff file={isConflict(at.id) ? resultOf(file) : file} />
        </figure>
      ))}
      {view.reply && (
        <div className="proposal-part">
          <p className="meta">{isSilent ? "Reason, which is not posted" : "Reply"}</p>
          {/* As it was written and not as Markdown, so that nothing in it is hidden. */}
          <p className="proposal-text">
            <ReplyText text={view.reply} />
          </p>
        </div>
      )}
      {view.others.map(({ id, title, is_included, reply }) => (
        <div key={id} className="proposal-part">
          <p className="row">
            <span className="meta">{is_included ? "Also fixes" : "Leaves your decision on"}</span>
            <Button look="link" onClick={() => onShow({ ...at, id })}>
              <span className="clip">{title}</span>
            </Button>
          </p>
          {is_included && reply && (
            <p className="proposal-text">
              <ReplyText text={reply} />
            </p>
          )}
        </div>
      ))}
    </>
  );
}

/** All that the proposal touches, in one look. */
function Overview({ view: { summary, flags, diff } }: { view: ProposalView }): ReactNode {
  if (!summary && flags.length === 0 && diff.length < 2) return null;
  return (
    <div className="proposal-part proposal-overview">
      {summary && (
        <p className="proposal-text">
          <InlineCode text={summary} />
        </p>
      )}
      <Flags flags={flags} />
      {diff.length > 1 && (
        <ul aria-label={`Changes ${count(diff.length, "file")}`}>
          {diff.map((file) => (
            <li key={file.path} className="row">
              <Path path={file.path} />
              <span className="grow meta">{file.note}</span>
              <DiffSize files={[file]} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Replaces({ view, draft }: { view: ProposalView; draft: string | undefined }): ReactNode {
  const own = [
    ...(view.replaces_fix ? ["fix"] : []),
    ...(view.has_own_reply && draft?.trim() && draft !== view.reply ? ["draft"] : []),
  ];
  if (own.length === 0) return null;
  return <p className="meta">Accepting replaces the {listed(own)} below, and Undo takes that back.</p>;
}
