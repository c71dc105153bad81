// The ways to make a fix by hand, beside the thread that asks for it.

import { lazy, type ReactNode, Suspense, useState } from "react";
import { useActions } from "../actions";
import type { ItemView, NewFix, OnItem } from "../generated/wire";
import { Comments } from "../item/Thread";
import { useItem } from "../item/useItem";
import { Waiting } from "../log/Waiting";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import type { Option } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { Loading, Unanswered } from "../parts/States";
import { useCommand } from "../queries";
import { CHOOSE_WAY } from "./actions";
import { Pushed, Reword } from "./Commits";
import { OwnEditor } from "./OwnEditor";
import "./editor.css";

const EditHere = lazy(() => import("./EditHere"));

type Way = "here" | "own" | "pushed" | "reword";

const WAYS: Option<Way>[] = [
  { value: "here", label: "Edit here" },
  { value: "own", label: "Use my editor" },
  { value: "pushed", label: "I pushed a commit" },
  { value: "reword", label: "Reword a commit" },
];

export type WayProps = {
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
  onClose,
  onSaved,
}: {
  at: OnItem;
  onClose: () => void;
  onSaved: () => void;
}): ReactNode {
  const { item: query, code } = useItem(at);
  const item = query.data;
  const fix = code.data?.fix;
  const [chosen, setChosen] = useState<Way>();
  const save = useCommand("save_fix");

  function choose(way: Way): void {
    save.reset();
    setChosen(way);
  }
  useActions(CHOOSE_WAY, Object.fromEntries(WAYS.map(({ value }, index) => [index, () => choose(value)])));

  function onSave(newFix: NewFix, onStored?: () => void): void {
    if (save.isPending) return;
    save.mutate(
      { ...at, fix: newFix },
      {
        onSuccess: () => {
          onStored?.();
          onSaved();
        },
      },
    );
  }

  function body(): ReactNode {
    if (!item) return <Unanswered query={query} loading="Opening the item…" />;
    if (code.isPending)
      return (
        <>
          <Waiting pull={at.pull} />
          <Loading>Fetching the branch…</Loading>
        </>
      );
    const way =
      chosen ??
      (item.work_tree ? "own" : fix?.source === "pushed" || fix?.source === "reword" ? fix.source : "here");
    const failure = save.error && (
      <div className="fix-failure">
        <ProblemNote problem={save.error} />
      </div>
    );
    const props: WayProps = { at, item, isSaving: save.isPending, onSave, failure };
    const paths = [
      ...new Set([code.data?.excerpt?.path ?? item.row.path, ...(fix?.diff.map((file) => file.path) ?? [])]),
    ].filter((path) => path !== null);
    return (
      <div className="fix-panes">
        <aside className="stack loose fix-thread" aria-label="Thread">
          <Comments item={item} />
          <ProblemNote problem={fix?.held?.problem} tone="warn" />
          {fix && fix.source !== "proposal" && (
            <Button size="small" disabled={save.isPending} onClick={() => onSave({ kind: "proposal" })}>
              Use the reviewer's proposal instead
            </Button>
          )}
        </aside>
        <div className="pane">
          <div className="fix-ways">
            <Segments className="tabs" label="Way to fix" value={way} options={WAYS} onChange={choose} />
          </div>
          {way === "here" && (
            <Suspense fallback={<Loading>Opening the editor…</Loading>}>
              <EditHere {...props} paths={paths} hasFix={Boolean(fix?.diff.length) && !fix?.held} />
            </Suspense>
          )}
          {way === "own" && <OwnEditor {...props} />}
          {way === "pushed" && <Pushed {...props} fix={fix} />}
          {way === "reword" && <Reword {...props} fix={fix} />}
        </div>
      </div>
    );
  }

  return (
    <Dialog title="Fix" detail={item?.row.title} className="fix-dialog" onClose={onClose}>
      {body()}
    </Dialog>
  );
}
