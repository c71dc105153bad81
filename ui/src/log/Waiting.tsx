// What a pull request's work is waiting for, where its log is not on screen.

import type { ReactNode } from "react";
import type { PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { useLog } from "./useLog";

export function Waiting({ pull }: { pull: PullKey }): ReactNode {
  const cancel = useCommand("cancel");
  const wait = useLog(pull).findLast((step) => step.phase === "wait" && step.state === "running");
  if (!wait) return null;
  const button = (
    <Button size="small" isBusy={cancel.isPending} onClick={() => cancel.mutate({ pull })}>
      Cancel
    </Button>
  );
  return (
    <>
      <Note actions={button}>{wait.title.replace(/^Wait/, "Waiting")}.</Note>
      <ProblemNote problem={cancel.error} />
    </>
  );
}
