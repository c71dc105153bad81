// The questions about a branch: its base, and which files to review.

import { type ReactNode, useState } from "react";
import type { BranchView, PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field, Toggle } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { useTypedText } from "../stored";

export type BranchDialogName = "base" | "files" | "import";

type Props = { pull: PullKey; view: BranchView; onClose: () => void };

export function PickBase({ pull, view, onClose }: Props): ReactNode {
  const [base, setBase] = useState((view.is_base_picked && view.base) || "");
  const set = useCommand("set_base");
  const pick = (name: string): void =>
    set.mutate({ pull, base: name.trim() || null }, { onSuccess: onClose });
  return (
    <Dialog title="Pick a base" detail={view.name} onClose={onClose}>
      <DialogForm
        onSubmit={() => pick(base)}
        actions={
          <MainButton isBusy={set.isPending}>{base.trim() ? "Use this base" : "Use the upstream"}</MainButton>
        }
      >
        <Field
          label="Base"
          placeholder="A branch, a tag or a commit"
          value={base}
          onChange={setBase}
          hint="The stacks are the commits since the branch left its base."
        />
        <div className="row wrap">
          {view.bases
            .filter((name) => name.includes(base.trim()))
            .slice(0, 8)
            .map((name) => (
              <Button key={name} size="small" onClick={() => pick(name)}>
                {name}
              </Button>
            ))}
        </div>
        <ProblemNote problem={set.error} />
      </DialogForm>
    </Dialog>
  );
}

export function PickFiles({ pull, view, onClose, onStarted }: Props & { onStarted: () => void }): ReactNode {
  const [path = "", setPath] = useTypedText<string>(`${pull} path to review`);
  const [untracked, setUntracked] = useState(true);
  const start = useCommand("start_review");
  const onSuccess = (): void => {
    setPath(undefined);
    onClose();
    onStarted();
  };
  return (
    <Dialog title="Review files" detail={view.dir} onClose={onClose}>
      <DialogForm
        onSubmit={() =>
          start.mutate({ pull, what: { kind: "files", path, untracked }, choice: null }, { onSuccess })
        }
        actions={<MainButton isBusy={start.isPending}>Start the review</MainButton>}
      >
        <Field
          label="File or folder"
          placeholder="The whole repository"
          value={path}
          onChange={setPath}
          hint="Files are shown as they are on disk. Fixes become ordinary commits, so commit an untracked file before Redress fixes it."
        />
        <Toggle label="Include untracked files" isOn={untracked} onChange={setUntracked} />
        <ProblemNote problem={start.error} />
      </DialogForm>
    </Dialog>
  );
}
