// Switches between the local branches, opens another, or closes this one.

import { ChevronsUpDown, EyeOff, FolderGit2, GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { PullKey, PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemDialog } from "../parts/Dialog";
import { ActionItem, Menu, MenuChoice, MenuItem } from "../parts/Menu";
import { useCommand } from "../queries";

const ACTIONS = declareActions("Branch", {
  close: { name: "Close this branch, and keep its reviews", icon: EyeOff },
});

type Props = { pull: PullView; branches: PullView[]; onChoose: (pull: PullKey) => void; onOpen: () => void };

export function BranchMenu({ pull, branches, onChoose, onOpen }: Props): ReactNode {
  const close = useCommand("remove_pull");
  useActions(ACTIONS, { close: () => close.mutate({ pull: pull.key }) });
  const options = branches.map(({ key, title, repo }) => ({
    value: key,
    label: (
      <>
        {title} <span className="meta">{repo}</span>
      </>
    ),
  }));
  return (
    <>
      <Menu
        align="start"
        trigger={
          <Button
            look="quiet"
            className="branch-name"
            icon={GitBranch}
            aria-label={`${pull.title}: switch branch`}
          >
            <strong className="clip">{pull.title}</strong>
            <ChevronsUpDown />
          </Button>
        }
      >
        <MenuChoice value={pull.key} options={options} onChange={onChoose} />
        <MenuItem icon={FolderGit2} onSelect={onOpen}>
          Open a local repository…
        </MenuItem>
        <ActionItem action={ACTIONS.actions.close} />
      </Menu>
      <ProblemDialog problem={close.error} title={pull.title} onClose={close.reset} />
    </>
  );
}
