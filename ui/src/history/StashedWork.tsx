// Uncommitted work that "Update my checkout" left in the stash. It shows on every screen until it is dealt with.

import { useQuery } from "@tanstack/react-query";
import { ArchiveRestore } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../parts/Button";
import { dismiss, useDismissed } from "../parts/dismissed";
import { Note, ProblemNote } from "../parts/Note";
import { queryFor, useCommand } from "../queries";

/** The person may settle it with git, which tells Redress nothing. In milliseconds. */
const LOOK_AGAIN = 3000;

export function StashedWork(): ReactNode {
  const { data = [] } = useQuery({
    ...queryFor("stashed_work", null),
    refetchInterval: (query) => (query.state.data?.length ? LOOK_AGAIN : false),
  });
  const restore = useCommand("restore_stash");
  const dismissed = useDismissed();
  return (
    <>
      {data
        .filter(({ id }) => !dismissed.has(id))
        .map(({ id, branch, clone }) => (
          <Note
            key={id}
            tone="warn"
            onDismiss={() => dismiss(id)}
            actions={
              <Button
                size="small"
                icon={ArchiveRestore}
                isBusy={restore.isPending}
                onClick={() => restore.mutate({ id })}
              >
                Restore my changes
              </Button>
            }
          >
            <p className="medium">
              Your uncommitted changes on <code>{branch}</code> are still in the stash
            </p>
            <p className="note-next">
              They could not be put back when {clone} was updated. Restoring marks each conflict in your
              files.
            </p>
          </Note>
        ))}
      {data.length > 0 && <ProblemNote problem={restore.error} onDismiss={restore.reset} />}
      {restore.data && <Note onDismiss={restore.reset}>{restore.data}</Note>}
    </>
  );
}
