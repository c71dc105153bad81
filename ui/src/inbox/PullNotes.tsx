// What stands in the way of a pull request, shown below the queue, where it moves no row.

import { type ReactNode, useMemo } from "react";
import type { Problem, PullView, SyncState } from "../generated/wire";
import { WorseCriteria } from "../intent/IntentNotes";
import { Button } from "../parts/Button";
import { dismiss, useDismissed } from "../parts/dismissed";
import { Note, ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { SyncProblems } from "../sidebar/Sync";
import { count, pullLabel } from "../words";
import { NewsList } from "./NewsList";

const SHOWN = 10;

type Props = { sync: SyncState; pulls: PullView[]; scoped: PullView | undefined; problem: Problem | null };

export function QueueNotes({ sync, pulls, scoped, problem }: Props): ReactNode {
  const troubled = useMemo(
    () => pulls.filter((pull) => pull.problem || pull.activity === "interrupted" || pull.worse_criteria > 0),
    [pulls],
  );
  return (
    <div className="stack queue-notes">
      <SyncProblems sync={sync} />
      <ProblemNote problem={problem} />
      {(scoped ? [scoped] : troubled.slice(0, SHOWN)).map((pull) => (
        <PullNotes key={pull.key} pull={pull} isAlone={pull === scoped} />
      ))}
      {!scoped && troubled.length > SHOWN && (
        <Note>
          {count(troubled.length - SHOWN, "more pull request has a note", "more pull requests have notes")}.
        </Note>
      )}
    </div>
  );
}

/** `isAlone` says that the queue shows only this pull request, which makes room for lesser notes. */
function PullNotes({ pull, isAlone }: { pull: PullView; isAlone: boolean }): ReactNode {
  const { go } = useNavigation();
  const add = useCommand("add_pull");
  const label = pullLabel(pull.key);
  const dismissed = useDismissed();
  const problemName = `${pull.key} ${pull.problem?.cause}`;
  return (
    <>
      {!dismissed.has(problemName) && (
        <ProblemNote
          problem={pull.problem}
          about={isAlone ? undefined : label}
          onDismiss={() => dismiss(problemName)}
        />
      )}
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
      <ProblemNote problem={add.error} onDismiss={add.reset} />
      <WorseCriteria pull={pull} />
      {isAlone && <NewsList pull={pull} most={3} />}
    </>
  );
}
