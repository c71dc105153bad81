// The change that Implement would make, or has made.

import { GitCommitHorizontal, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Output } from "../code/Code";
import { Diff, DiffSize } from "../code/Diff";
import { hasUnsavedEdits } from "../editor/useFiles";
import type { FixSource, FixView, ItemView, OnItem } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { short } from "../words";
import { Section } from "./Section";

const SOURCES: Record<FixSource, string> = {
  proposal: "Proposed change",
  edit: "Your edit",
  pushed: "Pushed by you in",
  reword: "Rewords",
};

function label({ source, commit, joins }: FixView): string {
  if (commit) return source === "pushed" || source === "reword" ? SOURCES[source] : "Already made by";
  return joins.length > 0 ? "Fixup of" : SOURCES[source];
}

type Props = {
  at: OnItem;
  item: ItemView;
  fix: FixView | null | undefined;
  shownPath: string | undefined;
  onEdit: (() => void) | undefined;
};

export function Fix({ at, item, fix, shownPath, onEdit }: Props): ReactNode {
  const adjust = useCommand("adjust");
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
  if (!fix) {
    if (unsaved) return <Section label="Fix">{unsaved}</Section>;
    if (!onEdit || item.row.view === "set_aside") return null;
    return (
      <Section label="Fix">
        <p className="row item-absent">
          <span className="grow dim">No change is proposed. Implement opens the editor.</span>
          <Button look="quiet" size="small" icon={Pencil} onClick={onEdit}>
            Write the fix
          </Button>
        </p>
      </Section>
    );
  }
  const commit = fix.commit ?? fix.joins[0];
  return (
    <Section label="Fix">
      {unsaved}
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
        <Diff files={fix.diff} hidesOnlyPath={shownPath} />
      </div>
      {fix.held && (
        <>
          <ProblemNote problem={fix.held.problem} tone="warn">
            {fix.held.reason === "unseen" && (
              <Button
                size="small"
                isBusy={adjust.isPending}
                onClick={() => adjust.mutate({ ...at, change: { kind: "seen" } })}
              >
                I have read it, run the checks
              </Button>
            )}
          </ProblemNote>
          <Output lines={fix.held.output} isFailure />
        </>
      )}
      <ProblemNote problem={adjust.error} />
    </Section>
  );
}
