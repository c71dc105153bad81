// Confirms that a draft is ready for review.

import type { ReactNode } from "react";
import type { PullKey } from "../generated/wire";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { useAnswer, useCommand } from "../queries";
import { pullLabel, short } from "../words";

type Props = { pull: PullKey; title: string; onClose: () => void };

export function ReadyDialog({ pull, title, onClose }: Props): ReactNode {
  const query = useAnswer("overview", { pull });
  const mark = useCommand("mark_ready");
  const head = query.data?.head;
  return (
    <Dialog title="Mark ready for review" detail={title} onClose={onClose}>
      {head === undefined ? (
        <QueryFallback query={query} loading="Reading the pull request…" />
      ) : (
        <DialogForm
          actions={<MainButton isBusy={mark.isPending}>Mark ready</MainButton>}
          onSubmit={() => mark.mutate({ pull, head }, { onSuccess: (run) => run.has_landed && onClose() })}
        >
          <p>
            {pullLabel(pull)} stops being a draft at <code>{short(head)}</code>, and GitHub asks its reviewers
            and code owners to look at it.
          </p>
          <ProblemNote problem={mark.error ?? mark.data?.problems[0]} />
        </DialogForm>
      )}
    </Dialog>
  );
}
