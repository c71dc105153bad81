// The ways to make a fix by hand, beside the thread that asks for it.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useActions } from "../actions";
import { Failures } from "../check/Failures";
import type { ItemId, ItemView, NewFix, OnItem } from "../generated/wire";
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
import { storedKey } from "../place";
import { queryFor, useAnswer, useCommand } from "../queries";
import { useTypedText } from "../stored";
import { count, listed } from "../words";
import { EDITING } from "./actions";
import { Pushed, Reword } from "./Commits";
import { FromCheckout } from "./FromCheckout";
import { OwnEditor } from "./OwnEditor";
import { SameFix } from "./SameFix";
import { SummaryField } from "./Summary";
import { useRows } from "./useRows";
import "./editor.css";

const EditHere = lazy(() => import("./EditHere"));

type FixMethod = "here" | "own" | "checkout" | "same" | "pushed" | "reword";

const METHODS: Option<FixMethod>[] = [
  { value: "here", label: "Edit here" },
  { value: "own", label: "Use my editor" },
  { value: "checkout", label: "From my checkout" },
  { value: "same", label: "Same fix as…" },
  { value: "pushed", label: "I pushed a commit" },
  { value: "reword", label: "Reword a commit" },
];

export type FixMethodProps = {
  at: OnItem;
  /** Every item that gets the fix, that of `at` first. */
  ids: ItemId[];
  item: ItemView;
  isSaving: boolean;
  /** `onStored` runs only once the core has the fix. */
  onSave: (fix: NewFix, onStored?: () => void) => void;
  /** The line on what the fix does, and why saving failed, to show above the button. */
  beforeSave: ReactNode;
};

export function FixDialog({
  at,
  also = [],
  update,
  onClose,
  onSaved,
}: {
  at: OnItem;
  /** More items that get the same fix. */
  also?: ItemId[];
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
  const rows = useRows(at.pull).filter(({ id }) => also.includes(id));
  const [typed, setTyped] = useTypedText<string>(storedKey(at, "summary"));

  function choose(method: FixMethod): void {
    save.reset();
    setChosen(method);
  }
  const method =
    chosen ??
    (item?.work_tree ? "own" : fix?.source === "pushed" || fix?.source === "reword" ? fix.source : "here");
  // The old line is offered only where the old fix is edited or extended.
  const isByCommit = (way: string | undefined): boolean => way === "pushed" || way === "reword";
  const isSameKind =
    isByCommit(method) || isByCommit(fix?.source) ? method === fix?.source : method !== "same";
  const oldLine = isSameKind ? fix?.summary : undefined;
  const summary = typed ?? oldLine ?? (item?.row.source === "change" && !fix ? item.row.title : "");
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
    // These are not what the line on the screen was written about.
    const isOtherFix = newFix.kind === "proposal" || newFix.kind === "previous";
    // A copy with no line of its own has that of its original.
    const inherits = newFix.kind === "same_as" && summary === "";
    save.mutate(
      {
        ...at,
        fix: newFix,
        also,
        summary: isOtherFix || inherits ? undefined : summary,
        read: item?.row.request,
      },
      {
        onSuccess: (hasReplaced) => {
          setTyped(undefined);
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

    const beforeSave = (
      <div className="stack fix-summary">
        <ProblemNote problem={save.error} />
        <SummaryField value={summary} hint={summaryHint(item)} onChange={setTyped} />
      </div>
    );
    const ids = [at.id, ...also];
    const props: FixMethodProps = { at, ids, item, isSaving: save.isPending, onSave, beforeSave };
    const sharing = code.data?.related.filter(({ relation }) => relation === "shares") ?? [];
    const marked = conflicts.data ?? [];
    const paths = [
      ...new Set([
        ...marked,
        code.data?.excerpt?.path ?? item.row.path,
        ...(fix?.diff.map((file) => file.path) ?? []),
        ...rows.map(({ path }) => path),
      ]),
    ].filter((path) => path !== null);
    return (
      <div className="fix-panes">
        <aside className="stack loose fix-thread" aria-label="Thread">
          <Request at={at} item={item} />
          {[...new Set([...also, ...sharing.map(({ id }) => id)])].map((id) => (
            <OtherThread key={id} at={{ ...at, id }} />
          ))}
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
          {also.length === 0 && fix?.has_proposal && fix.source !== "proposal" && (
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
          {also.length === 0 && fix?.has_previous && (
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
          {method === "checkout" && <FromCheckout {...props} />}
          {method === "same" && <SameFix {...props} />}
          {method === "pushed" && <Pushed {...props} fix={fix} />}
          {method === "reword" && <Reword {...props} fix={fix} />}
        </div>
      </div>
    );
  }

  return (
    <Dialog
      title={also.length > 0 ? `One fix for ${count(also.length + 1, "item")}` : "Fix"}
      detail={[item?.row, ...rows].map((row) => row?.title).join(" · ")}
      className="fix-dialog"
      onClose={onClose}
    >
      {update?.note}
      {body()}
    </Dialog>
  );
}

function summaryHint({ route, is_typed }: ItemView): string {
  if (route === "nowhere") return "This becomes the commit's text.";
  return is_typed.implement
    ? "This becomes the commit's text. The reply that you wrote stays."
    : "This becomes the reply and the commit's text.";
}

/** What the fix has to answer: a thread, or the failures of a check. */
function Request({ at, item }: { at: OnItem; item: ItemView }): ReactNode {
  if (!item.check) return <Comments item={item} />;
  const { failures, notes, status } = item.check;
  if (failures.length === 0) return <p className="dim">{[status, ...notes].join(" ")}</p>;
  return <Failures key={item.row.request} label="Failures" pull={at.pull} failures={failures} opensFirst />;
}

function OtherThread({ at }: { at: OnItem }): ReactNode {
  const query = useAnswer("item", at);
  return query.data ? (
    <Request at={at} item={query.data} />
  ) : (
    <QueryFallback query={query} loading="Opening the item…" />
  );
}
