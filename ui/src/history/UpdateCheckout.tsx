// Bringing the person's own clone up to date: the offer, the question about a stash, and the result.

import { ArrowDownToLine } from "lucide-react";
import type { ReactNode } from "react";
import type { PullKey } from "../generated/wire";
import { Waiting } from "../log/Waiting";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import type { useCommand } from "../queries";

type Props = { pull: PullKey; update: ReturnType<typeof useCommand<"update_checkout">> };

export function UpdateCheckout({ pull, update }: Props): ReactNode {
  const button = (label: string, stash: boolean): ReactNode => (
    <Button
      size="small"
      icon={ArrowDownToLine}
      isBusy={update.isPending}
      onClick={() => update.mutate({ pull, stash })}
    >
      {label}
    </Button>
  );
  if (update.data?.kind === "done") return <Note>{update.data.message}</Note>;
  if (update.data?.kind === "not_restored") {
    return (
      <Note tone="warn">
        The update conflicts with your work, so your uncommitted changes were not restored.{" "}
        {update.data.message}
      </Note>
    );
  }
  if (update.data?.kind === "needs_stash") {
    return (
      <Note tone="warn" actions={button("Stash, update and restore", true)}>
        Your checkout has uncommitted work, so nothing was changed.
      </Note>
    );
  }
  return (
    <>
      <Note actions={button("Update my checkout", false)}>Your own clone changes only when you ask.</Note>
      {update.isPending && <Waiting pull={pull} />}
      <ProblemNote problem={update.error} />
    </>
  );
}
