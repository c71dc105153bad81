// The change that Implement would make, or has made.

import { GitCommitHorizontal, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Output } from "../code/Code";
import { Diff, DiffSize } from "../code/Diff";
import type { FixSource, FixView, ItemView, OnItem } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { short } from "../words";
import { Section } from "./Section";

const SOURCES: Record<FixSource, string> = {
  proposal: "Proposed change",
  edit: "Your edit",
  pushed: "Pushed by you in",
  reword: "Rewords",
};

type Props = {
  at: OnItem;
  item: ItemView;
  fix: FixView | null | undefined;
  shownPath: string | undefined;
  onEdit: (() => void) | undefined;
};

export function Fix({ at, item, fix, shownPath, onEdit }: Props): ReactNode {
  const adjust = useCommand("adjust");
  if (!fix) {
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
      <div className="card">
        <header className="card-header meta">
          <GitCommitHorizontal />
          {commit && !fix.commit ? "Fixup of" : SOURCES[fix.source]}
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
