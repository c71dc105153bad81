// The change that Implement would make, or has made.

import { Compass, GitCommitHorizontal, MessageSquare, Pencil, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import { Output } from "../code/Code";
import { Diff, DiffSize } from "../code/Diff";
import { DiffTools } from "../code/DiffTools";
import { hasUnsavedEdits } from "../editor/useFiles";
import { Account, AgentAtWork, Flags } from "../fixing/AgentFix";
import { GuidanceForm, ReviseForm } from "../fixing/Forms";
import type { Guidance } from "../fixing/useGuidance";
import type {
  AgentFixView,
  FixSource,
  FixView,
  Held,
  ItemView,
  OnItem,
  RelatedItem,
} from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { hasProposal, short } from "../words";
import { RelatedFixes } from "./RelatedFixes";
import { Section } from "./Section";

const ACTIONS = declareActions("Agent", {
  revise: { name: "Revise the fix…", icon: MessageSquare },
  seen: { name: "I have read this fix" },
});

const OWN_ACTIONS = declareActions("Item", {
  previous: { name: "Bring back the previous fix", icon: Undo2 },
});

const SOURCES: Record<FixSource, string> = {
  proposal: "Proposed change",
  edit: "Your edit",
  agent: "Written by the agent",
  pushed: "Pushed by you in",
  reword: "Rewords",
};

function label({ source, proposed_by, commit, joins }: FixView): string {
  if (commit) return source === "pushed" || source === "reword" ? SOURCES[source] : "Already made by";
  if (source === "agent" && joins.length > 0) return "The agent's fixup of";
  if (proposed_by) return `Proposed by ${proposed_by}${joins.length > 0 ? ", as a fixup of" : ""}`;
  return joins.length > 0 ? "Fixup of" : SOURCES[source];
}

function agentHint(held: Held, agent: AgentFixView | null): string | undefined {
  if (!agent) return undefined;
  if (held.reason === "no_fix") return "Implement has the agent write the fix instead.";
  return held.reason === "unseen" && agent.has_mended
    ? "The agent changed this fix after a failed check."
    : undefined;
}

type Props = {
  at: OnItem;
  item: ItemView;
  fix: FixView | null | undefined;
  related: RelatedItem[];
  shownPath: string | undefined;
  guidance: Guidance;
  onEdit: (() => void) | undefined;
};

export function Fix({ at, item, fix, related, shownPath, guidance, onEdit }: Props): ReactNode {
  const adjust = useCommand("adjust");
  const [isRevising, setIsRevising] = useState(false);
  const unsaved = onEdit && hasUnsavedEdits(at) && (
    <Note
      tone="warn"
      actions={
        <Button size="small" onClick={onEdit}>
          Go on editing
        </Button>
      }
    >
      You have edits that are not saved as the fix yet.
    </Note>
  );
  const agent = onEdit ? item.agent : null;
  const isAgentsTurn = Boolean(agent?.doing || agent?.failure);
  const offers = onEdit && <RelatedFixes at={at} related={related} onEdit={onEdit} />;
  const isOverlap =
    fix?.held?.reason === "conflict" && related.some(({ relation }) => relation === "overlaps");
  const held = isAgentsTurn || isOverlap ? null : fix?.held;
  const canRevise = agent && !isAgentsTurn && Boolean(fix?.diff.length) && item.row.in_round && item.can_undo;
  const markSeen = (): unknown =>
    fix && adjust.mutate({ ...at, change: { kind: "seen", digest: fix.digest } });
  useActions(ACTIONS, {
    revise: canRevise && (() => setIsRevising(true)),
    seen: held?.reason === "unseen" && !adjust.isPending && markSeen,
  });
  const save = useCommand("save_fix");
  const undoFix =
    onEdit && fix?.has_previous && !isAgentsTurn && (() => save.mutate({ ...at, fix: { kind: "previous" } }));
  useActions(OWN_ACTIONS, { previous: !save.isPending && undoFix });
  const working = agent && (
    <>
      <AgentAtWork
        at={at}
        item={item}
        agent={agent}
        canKeep={Boolean(fix?.diff.length)}
        onGuide={guidance.open}
      />
      {guidance.isOpen && <GuidanceForm agent={agent} guidance={guidance} />}
    </>
  );
  const guide = agent && !guidance.isOpen && (
    <Button look="quiet" size="small" icon={Compass} keys="⇧I" onClick={() => guidance.open()}>
      Guide the agent
    </Button>
  );
  if (!fix || (isAgentsTurn && fix.diff.length === 0)) {
    if (unsaved || isAgentsTurn || (agent && guidance.isOpen))
      return (
        <Section label="Fix">
          {unsaved}
          {working}
        </Section>
      );
    if (!onEdit || item.row.view === "set_aside") return null;
    return (
      <Section label="Fix">
        {offers}
        <p className="row item-absent">
          <span className="grow dim">
            {agent
              ? "Implement has the agent write the fix."
              : hasProposal(item.row)
                ? "Implement opens the editor, for a fix of your own."
                : "No change is proposed. Implement opens the editor."}
          </span>
          {guide}
          <Button look="quiet" size="small" icon={Pencil} onClick={onEdit}>
            Write the fix
          </Button>
        </p>
      </Section>
    );
  }
  const commit = fix.commit ?? fix.joins[0];
  const account = item.agent?.account;
  return (
    <Section label="Fix">
      {unsaved}
      {working}
      {isRevising && agent && <ReviseForm at={at} onClose={() => setIsRevising(false)} />}
      {account && <Flags flags={account.flags} />}
      <div className="card">
        <header className="card-header meta">
          <GitCommitHorizontal />
          {label(fix)}
          {commit && (
            <>
              <code>{short(commit.id)}</code>
              <span className="clip item-subject">{commit.subject}</span>
            </>
          )}
          {fix.joins.length > 1 && `and ${fix.joins.length - 1} more`}
          <span className="push" />
          <DiffSize files={fix.diff} />
          {fix.diff.length > 0 && <DiffTools />}
          {undoFix && (
            <Button
              look="quiet"
              size="small"
              icon={Undo2}
              title="Bring back the previous fix"
              isBusy={save.isPending}
              onClick={undoFix}
            >
              Undo fix
            </Button>
          )}
          {canRevise && (
            <Button look="quiet" size="small" icon={MessageSquare} onClick={() => setIsRevising(true)}>
              Revise…
            </Button>
          )}
          {onEdit && (
            <Button
              look="quiet"
              size="small"
              className="card-action"
              icon={Pencil}
              aria-label="Edit fix"
              onClick={onEdit}
            >
              Edit
            </Button>
          )}
        </header>
        {fix.message !== null && <pre className="item-message">{fix.message}</pre>}
        {account && <Account account={account} />}
        <Diff files={fix.diff} source={{ fix: at }} hidesOnlyPath={shownPath} />
      </div>
      {offers}
      {held && (
        <>
          <ProblemNote problem={held.problem} tone="warn" about={agentHint(held, agent)}>
            {agent && (held.reason === "conflict" || held.reason === "no_fix") && guide}
            {held.reason === "unseen" && (
              <Button look="primary" size="small" isBusy={adjust.isPending} onClick={markSeen}>
                I have read this fix
              </Button>
            )}
          </ProblemNote>
          <Output lines={held.output} isFailure isCause />
        </>
      )}
      <ProblemNote problem={adjust.error ?? save.error} />
    </Section>
  );
}
