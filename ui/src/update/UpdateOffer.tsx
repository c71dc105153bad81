// The overview's offer to update a branch that is behind its base.

import { ArrowDownToLine, ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { OverviewView, PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { count } from "../words";
import { placeOfUpdate } from "./place";

const ACTIONS = declareActions("Overview", {
  update: { name: "Update from the base", icon: ArrowDownToLine },
});

export function UpdateOffer({ pull, view }: { pull: PullView; view: OverviewView }): ReactNode {
  const { go } = useNavigation();
  const set = useCommand("set_update");
  const { base_branch: base, has_update } = view;
  const behind = pull.standing?.behind;
  const open = pull.items.filter((row) => row.kind === "conflict" && row.decision !== "implement");
  const hasConflicts = open.length > 0 || (pull.standing?.mergeable === "conflicting" && !has_update);
  const isOffered = pull.state === "open" && (hasConflicts || has_update || Boolean(behind));
  const update = (): void =>
    set.mutate(
      { pull: pull.key, method: "usual" },
      { onSuccess: (added) => added && lead(added.conflicts[0]) },
    );
  const lead = (conflict: string | undefined): void => go(placeOfUpdate(pull.key, conflict));
  useActions(ACTIONS, { update: isOffered && !has_update && !set.isPending && update });
  if (!isOffered) return null;

  const where = open.length > 0 ? ` in ${count(open.length, "file")}` : "";
  const button = (
    <Button
      size="small"
      icon={has_update ? ArrowRight : ArrowDownToLine}
      isBusy={set.isPending}
      onClick={has_update ? () => lead(open[0]?.id) : update}
    >
      {hasConflicts ? "Resolve the conflicts" : has_update ? "See the update" : `Update from ${base}`}
    </Button>
  );
  return (
    <>
      <Note tone={hasConflicts ? "warn" : "info"} actions={button}>
        {hasConflicts
          ? `The branch conflicts with ${base}${where}.`
          : has_update
            ? `An update from ${base} is ready to publish.`
            : set.data === null
              ? `The branch is up to date with ${base}.`
              : `The branch is ${count(behind ?? 0, "commit")} behind ${base}.`}
      </Note>
      <ProblemNote problem={set.error} />
    </>
  );
}
