// What stands in the way of a pull request, shown above the queue.

import type { ReactNode } from "react";
import type { PullView } from "../generated/wire";
import { WorseCriteria } from "../intent/IntentNotes";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { pullLabel } from "../words";

/** `isAlone` says that the queue shows only this pull request, which makes room for lesser notes. */
export function PullNotes({ pull, isAlone }: { pull: PullView; isAlone: boolean }): ReactNode {
  const { go } = useNavigation();
  const add = useCommand("add_pull");
  const label = pullLabel(pull.key);
  return (
    <>
      <ProblemNote problem={pull.problem} about={isAlone ? undefined : label} />
      {pull.activity === "interrupted" && (
        <Note
          tone="warn"
          actions={
            <Button size="small" onClick={() => go({ screen: "publish", pull: pull.key })}>
              Resume…
            </Button>
          }
        >
          Publishing {label} was interrupted.
        </Note>
      )}
      {isAlone && pull.state !== "open" && <Note>This pull request is {pull.state}.</Note>}
      {isAlone && !pull.is_synced && (
        <Note
          actions={
            <Button
              size="small"
              isBusy={add.isPending}
              onClick={() => add.mutate({ text: pull.url || label })}
            >
              Sync it
            </Button>
          }
        >
          Only its analysis files tell of this pull request.
        </Note>
      )}
      <ProblemNote problem={add.error} />
      <WorseCriteria pull={pull} />
    </>
  );
}
