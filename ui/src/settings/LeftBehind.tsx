// The offer to bring the analysis files along after their folder has changed. It stays until it is answered.

import type { ReactNode } from "react";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useAnswer, useCommand } from "../queries";
import { count } from "../words";

export function LeftBehind(): ReactNode {
  const left = useAnswer("left_behind", null).data;
  const settle = useCommand("settle_left_behind");
  if (!left) return null;
  const { from, to, files, decisions } = left;
  const answer = (label: string, isMoved: boolean): ReactNode => (
    <Button
      size="small"
      look={isMoved ? undefined : "quiet"}
      isBusy={settle.isPending && settle.variables.is_moved === isMoved}
      onClick={() => settle.mutate({ from, is_moved: isMoved })}
    >
      {label}
    </Button>
  );
  return (
    <>
      <Note
        tone="warn"
        actions={
          <>
            {answer(`Move ${count(files, "file")}`, true)}
            {answer("Leave them", false)}
          </>
        }
      >
        <p className="medium">
          Your earlier analysis folder still holds{" "}
          {decisions > 0 ? count(decisions, "decision") : `advice on ${count(files, "item")}`}.
        </p>
        <p className="note-next">
          Move the files from <code>{from}</code> to <code>{to}</code> to see them in Redress again.
        </p>
      </Note>
      <ProblemNote problem={settle.error} onDismiss={settle.reset} />
    </>
  );
}
