// The one button for a pull request's next action, and the state of a merge that waits.

import type { ReactNode } from "react";
import { call, openLink } from "../core";
import type { NextAction, PullKey, Standing } from "../generated/wire";
import { Button } from "../parts/Button";
import { ProblemDialog } from "../parts/Dialog";
import { Note, ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useAction, useCommand } from "../queries";
import { placeOfUpdate } from "../update/place";
import { pullLabel } from "../words";
import { useMergeDialogs } from "./Merging";
import { isUnknown } from "./StandingMark";

const LABELS: Record<NextAction, string> = {
  answer: "Answer",
  publish: "Review and publish",
  update: "Update from the base",
  see_checks: "See the checks",
  mark_ready: "Mark ready…",
  fold: "Fold fixups…",
  merge: "Merge…",
  merge_when_ready: "Merge when ready…",
  open_on_github: "Open on GitHub",
};

function isOnlyCheck({ waiting, blockers, warnings }: Standing): boolean {
  const kinds = [...blockers, ...warnings].map(({ kind }) => kind);
  return waiting === 1 && kinds.includes("check_failed") && !kinds.includes("open_threads");
}

type Props = { pull: PullKey; title: string; url: string; standing: Standing };

export function NextButton({ pull, title, url, standing }: Props): ReactNode {
  const { go } = useNavigation();
  const open = useMergeDialogs();
  const action = useAction((work: () => Promise<unknown>) => work());
  const { next } = standing;
  if (!next && standing.blockers.some(isUnknown)) {
    const ask = (): void => action.mutate(() => call("sync_now", null));
    return (
      <Button size="small" className="next-action" isBusy={action.isPending} onClick={ask}>
        Ask GitHub again
      </Button>
    );
  }
  if (!next) return null;
  const merge = (): void => open({ dialog: "merge", pull, title });
  const handlers: Record<NextAction, () => void> = {
    answer: () => go({ screen: "inbox", scope: { pull } }),
    publish: () => go({ screen: "publish", pull }),
    update: () =>
      action.mutate(() =>
        call("set_update", { pull, method: "usual" }).then(
          (added) => added && go(placeOfUpdate(pull, added.conflicts[0])),
        ),
      ),
    see_checks: () => go({ screen: "overview", pull }),
    mark_ready: () => open({ dialog: "ready", pull, title }),
    fold: () => go({ screen: "publish", pull, fold: true }),
    merge,
    merge_when_ready: merge,
    open_on_github: () => action.mutate(() => openLink(url)),
  };
  return (
    <>
      <Button
        size="small"
        look={standing.is_ready ? "primary" : "plain"}
        className="next-action"
        isBusy={action.isPending}
        onClick={handlers[next]}
      >
        {next === "answer" && isOnlyCheck(standing) ? "Fix the check" : LABELS[next]}
      </Button>
      <ProblemDialog problem={action.error} title={pullLabel(pull)} detail={title} onClose={action.reset} />
    </>
  );
}

export function WaitNote({ pull, standing }: Pick<Props, "pull" | "standing">): ReactNode {
  const cancel = useCommand("cancel_merge");
  const forget = (): void => cancel.mutate({ pull });
  if (cancel.error) return <ProblemNote problem={cancel.error} onDismiss={cancel.reset} />;
  if (standing.lapse) {
    return (
      <Note tone="warn" onDismiss={forget}>
        Merge when ready was called off. {standing.lapse}
      </Note>
    );
  }
  const actions = (
    <Button size="small" isBusy={cancel.isPending} onClick={forget}>
      Cancel the merge
    </Button>
  );
  return (
    standing.merges_when_ready && <Note actions={actions}>Redress merges this commit when it is ready.</Note>
  );
}
