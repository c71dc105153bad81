// Shown in place of a review when the branch has no stacks. Picking another base usually helps.

import { GitBranch, GitFork } from "lucide-react";
import type { ReactNode } from "react";
import type { BranchView } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { Empty } from "../parts/States";

type Props = { view: BranchView; backButton: ReactNode; onPickBase: () => void };

export function NoStacks({ view, backButton, onPickBase }: Props): ReactNode {
  const pickBase = (
    <Button size="small" icon={GitFork} onClick={onPickBase}>
      Pick a base
    </Button>
  );
  return (
    <main className="pane">
      {backButton && <header className="pane-header">{backButton}</header>}
      {view.problem ? (
        <div className="empty">
          <ProblemNote problem={view.problem} tone="warn" about="This branch cannot be shown as stacks.">
            {pickBase}
          </ProblemNote>
        </div>
      ) : (
        <Empty
          icon={GitBranch}
          title={`No commits ahead of ${view.base}`}
          text="If the branch tracks its own remote branch, pick the one that it will be merged into."
        >
          {pickBase}
        </Empty>
      )}
    </main>
  );
}
