// Offers to take back a round, for as long as the branch is where that round left it.

import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { CommitId, PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { queryFor, useCommand } from "../queries";

const ACTIONS = declareActions("Branch", {
  undo: { name: "Undo the update of the branch", icon: Undo2 },
});

export function UndoUpdate({ pull, pushed }: { pull: PullKey; pushed?: CommitId }): ReactNode {
  const branch = useQuery(queryFor("branch_view", { pull })).data;
  const undo = useCommand("undo_update");
  const isUndoable = branch?.undoable && branch.undoable === (pushed ?? branch.undoable);
  useActions(ACTIONS, { undo: Boolean(isUndoable) && !undo.isPending && (() => undo.mutate({ pull })) });
  if (!isUndoable)
    return undo.isSuccess && <Note>The branch is back where it was, and its notes wait again.</Note>;
  const button = (
    <Button size="small" icon={Undo2} isBusy={undo.isPending} onClick={() => undo.mutate({ pull })}>
      Undo the update
    </Button>
  );
  return undo.error ? (
    <ProblemNote problem={undo.error}>{button}</ProblemNote>
  ) : (
    <Note actions={button}>Redress updated this branch, and kept a backup.</Note>
  );
}
