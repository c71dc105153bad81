// The ways to make a fix by hand, beside the thread that asks for it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useActions } from "../actions";
import type { ItemView, NewFix, OnItem } from "../generated/wire";
import type { ItemDecision } from "../inbox/undo";
import { Comments } from "../item/Thread";
import { useItem } from "../item/useItem";
import type { ReviewerUpdate } from "../item/useReviewerUpdate";
import { Waiting } from "../log/Waiting";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import type { Option } from "../parts/Menu";
import { Note, ProblemNote } from "../parts/Note";
import { Loading, QueryFallback } from "../parts/States";
import { queryFor, useCommand } from "../queries";
import { listed } from "../words";
import { EDITING } from "./actions";
import { Pushed, Reword } from "./Commits";
import { OwnEditor } from "./OwnEditor";
import "./editor.css";

const EditHere = lazy(() => import("./EditHere"));

type FixMethod = "here" | "own" | "pushed" | "reword";

const METHODS: Option<FixMethod>[] = [
  { value: "here", label: "Edit here" },
  { value: "own", label: "Use my editor" },
  { value: "pushed", label: "I pushed a commit" },
  { value: "reword", label: "Reword a commit" },
];

export type FixMethodProps = {
  at: OnItem;
  item: ItemView;
  isSaving: boolean;
  /** `onStored` runs only once the core has the fix. */
  onSave: (fix: NewFix, onStored?: () => void) => void;
  /** Why saving failed, to show beside the button. */
  failure: ReactNode;
};

export function FixDialog({
  at,
  update,
  onClose,
  onSaved,
}: {
  at: OnItem;
  /** Absent where the editor stays with one id, so that the core refuses a save after a follow-up. */
  update?: ReviewerUpdate;
  onClose: () => void;
  onSaved: (replacedFix: ItemDecision["replacedFix"]) => void;
}): ReactNode {
  const { query, code } = useItem(at);
  const item = query.data;
  const fix = code.data?.fix;
  const conflicts = useQuery({
    ...queryFor("fix_conflicts", at),
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const [chosen, setChosen] = useState<FixMethod>();
  const save = useCommand("save_fix");

  function choose(method: FixMethod): void {
    save.reset();
    setChosen(method);
  }
  const method =
    chosen ??
    (item?.work_tree ? "own" : fix?.source === "pushed" || fix?.source === "reword" ? fix.source : "here");
  const step = (by: number) => (): void => {
    const place = METHODS.findIndex(({ value }) => value === method) + by;
    choose(METHODS.at(place % METHODS.length)?.value ?? method);
  };
  useActions(EDITING, { nextWay: step(1), previousWay: step(-1) });

  function onSave(newFix: NewFix, onStored?: () => void): void {
    if (save.isPending || update?.mayDecide() === false) return;
    // Undoing the decision that an edit of the proposal makes keeps that edit, since it cost no other work.
    const wasDecided = item?.row.decision === "implement";
    const isAtStake = wasDecided || fix?.source !== "proposal";
    save.mutate(
      { ...at, fix: newFix },
      {
        onSuccess: (hasReplaced) => {
          onStored?.();
          onSaved(hasReplaced && isAtStake ? { wasDecided } : undefined);
        },
      },
    );
  }

  function body(): ReactNode {
    if (!item) return <QueryFallback query={query} loading="Opening the item…" />;
    if (code.isPending || conflicts.isPending)
      return (
        <>
          <Waiting pull={at.pull} />
          <Loading>Fetching the branch…</Loading>
        </>
      );

    const failure = save.error && (
      <div className="fix-failure">
        <ProblemNote problem={save.error} />
      </div>
    );
    const props: FixMethodProps = { at, item, isSaving: save.isPending, onSave, failure };
    const marked = conflicts.data ?? [];
    const paths = [
      ...new Set([
        ...marked,
        code.data?.excerpt?.path ?? item.row.path,
        ...(fix?.diff.map((file) => file.path) ?? []),
      ]),
    ].filter((path) => path !== null);
    return (
      <div className="fix-panes">
        <aside className="stack loose fix-thread" aria-label="Thread">
          <Comments item={item} />
          {marked.length > 0 ? (
            <Note tone="warn">
              <p className="medium">The fix conflicts in {listed(marked)}.</p>
              <p className="note-next">
                {method === "own" &&
                  item.work_tree &&
                  "Open the work tree again to bring it onto the new head. "}
                The rest of the fix is in place.{" "}
                {marked.some((path) => path.endsWith(".conflicting-fix"))
                  ? "A .conflicting-fix file is the fix's version of one that cannot be merged. Keep one of the two in your own editor."
                  : "Keep what is right between the markers, and remove them."}
              </p>
            </Note>
          ) : (
            <ProblemNote problem={fix?.held?.problem} tone="warn" />
          )}
          {fix?.has_proposal && fix.source !== "proposal" && (
            <Button size="small" disabled={save.isPending} onClick={() => onSave({ kind: "proposal" })}>
              Use the reviewer's proposal instead
            </Button>
          )}
          {code.data?.has_earlier_suggestion && !fix && (
            <Button
              size="small"
              disabled={save.isPending}
              onClick={() => onSave({ kind: "earlier_suggestion" })}
            >
              Use the earlier suggestion
            </Button>
          )}
          {fix?.has_previous && (
            <Button
              size="small"
              icon={Undo2}
              disabled={save.isPending}
              onClick={() => onSave({ kind: "previous" })}
            >
              Bring back the previous fix
            </Button>
          )}
        </aside>
        <div className="pane">
          <div className="fix-ways">
            <Segments
              className="tabs"
              label="Way to fix"
              value={method}
              options={METHODS}
              onChange={choose}
            />
          </div>
          {method === "here" && (
            <Suspense fallback={<Loading>Opening the editor…</Loading>}>
              <EditHere {...props} paths={paths} hasFix={Boolean(fix?.diff.length) && !fix?.held} />
            </Suspense>
          )}
          {method === "own" && <OwnEditor {...props} />}
          {method === "pushed" && <Pushed {...props} fix={fix} />}
          {method === "reword" && <Reword {...props} fix={fix} />}
        </div>
      </div>
    );
  }

  return (
    <Dialog title="Fix" detail={item?.row.title} className="fix-dialog" onClose={onClose}>
      {update?.note}
      {body()}
    </Dialog>
  );
}
