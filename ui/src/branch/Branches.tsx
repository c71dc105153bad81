// The Branches view: one of the local branches that were opened, or the way to open the first.

import { FolderGit2, GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { PullKey, PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Empty } from "../parts/States";
import { latestKey, stableKey } from "../renames";
import { useStored } from "../stored";
import { isLocal } from "../words";
import { Branch } from "./Branch";
import { BranchMenu } from "./BranchMenu";
import { OpenRepository } from "./OpenRepository";
import "./branch.css";

const ACTIONS = declareActions("Branch", {
  open: { name: "Open a local repository…", icon: FolderGit2 },
  next: { name: "Switch to the next branch", icon: GitBranch },
});

export function Branches({ pulls }: { pulls: PullView[] }): ReactNode {
  const [chosen, choose] = useStored<PullKey>("branch", "");
  const [isOpening, setIsOpening] = useState(false);
  const branches = pulls.filter((pull) => isLocal(pull.key));
  const pull = branches.find(({ key }) => key === latestKey(chosen)) ?? branches[0];
  const open = (): void => setIsOpening(true);
  const next = pull && branches[(branches.indexOf(pull) + 1) % branches.length];
  useActions(ACTIONS, { open, next: next && next !== pull && (() => choose(next.key)) });
  return (
    <>
      {pull ? (
        <Branch
          key={stableKey(pull.key)}
          pull={pull}
          menu={<BranchMenu pull={pull} branches={branches} onChoose={choose} onOpen={open} />}
        />
      ) : (
        <main className="pane">
          <Empty
            icon={GitBranch}
            title="Review a branch before its pull request"
            text="Read its commits one stack at a time. Your notes become feedback, and their fixes become fixups."
          >
            <Button look="primary" size="large" icon={FolderGit2} onClick={open}>
              Open a local repository
            </Button>
          </Empty>
        </main>
      )}
      {isOpening && <OpenRepository onOpened={choose} onClose={() => setIsOpening(false)} />}
    </>
  );
}
