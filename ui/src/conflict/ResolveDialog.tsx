// Resolving a conflict by hand: in the merge view, or in the person's own editor.

import { lazy, type ReactNode, Suspense, useState } from "react";
import { OwnEditor } from "../editor/OwnEditor";
import type { ConflictView, ItemView, NewFix, OnItem } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, MainButton } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import { Note, ProblemNote } from "../parts/Note";
import { Loading } from "../parts/States";
import { storedKey } from "../place";
import { useCommand } from "../queries";
import { useTypedText } from "../stored";
import { count } from "../words";
import { conflictsLeft } from "./markers";
import "../editor/editor.css";

const MergeEditor = lazy(() => import("./MergeEditor"));

type Props = { at: OnItem; item: ItemView; view: ConflictView; onClose: () => void; onSaved: () => void };

export function ResolveDialog({ at, item, view, onClose, onSaved }: Props): ReactNode {
  const [way, setWay] = useState<"here" | "own">(item.work_tree || view.text === null ? "own" : "here");
  const save = useCommand("save_fix");
  const onSave = (fix: NewFix, onStored?: () => void): void =>
    save.mutate(
      { ...at, fix },
      {
        onSuccess() {
          onStored?.();
          onSaved();
        },
      },
    );
  const shared = {
    at,
    isSaving: save.isPending,
    onSave,
    beforeSave: save.error && (
      <div className="fix-summary">
        <ProblemNote problem={save.error} />
      </div>
    ),
  };
  return (
    <Dialog title="Resolve" detail={item.row.title} className="fix-dialog" onClose={onClose}>
      <div className="pane resolve">
        {view.text !== null && (
          <div className="fix-ways">
            <Segments
              className="tabs"
              label="Way to resolve"
              value={way}
              options={[
                { value: "here", label: "Edit here" },
                { value: "own", label: "Use my editor" },
              ]}
              onChange={(chosen) => {
                save.reset();
                setWay(chosen);
              }}
            />
          </div>
        )}
        {way === "here" ? (
          <Here {...shared} view={view} />
        ) : (
          <OwnEditor {...shared} ids={[at.id]} item={item} />
        )}
      </div>
    </Dialog>
  );
}

type HereProps = {
  at: OnItem;
  view: ConflictView;
  isSaving: boolean;
  onSave: (fix: NewFix, onStored?: () => void) => void;
  beforeSave: ReactNode;
};

/** `start` is the text that the typing began with. */
type Typed = { version: string; start: string; text: string; markerSize: number };

function Here({ at, view, isSaving, onSave, beforeSave }: HereProps): ReactNode {
  const start = view.text ?? "";
  const fresh: Typed = { version: view.version, start, text: start, markerSize: view.marker_size };
  const [stored, setTyped] = useTypedText<Typed>(storedKey(at, "resolution"));
  // A resolution that was chosen after the draft was left takes its place.
  const typed = stored?.version === view.version && stored.start !== start ? undefined : stored;
  const [discarded, setDiscarded] = useState<Typed>();
  const [side, setSide] = useState<"mine" | "ancestor" | "theirs">("theirs");
  const [starts, setStarts] = useState(0);
  // What was typed stays with the version that it was typed on, even after the base has moved.
  const now = typed ?? fresh;
  const isOutdated = now.version !== view.version;
  const left = conflictsLeft(now.text, now.markerSize);
  function startWith(text: Typed | undefined): void {
    setDiscarded(typed);
    setTyped(text);
    setStarts(starts + 1);
  }
  const submit = (): void =>
    onSave({ kind: "resolve", way: { kind: "text", text: now.text }, version: now.version }, () =>
      setTyped(undefined),
    );
  return (
    <>
      <div className="merge-titles">
        <Segments
          label="Version beside the result"
          value={side}
          options={[
            { value: "mine", label: "Mine" },
            { value: "ancestor", label: "Ancestor" },
            { value: "theirs", label: "Theirs" },
          ]}
          onChange={setSide}
        />
        <span className="medium">Result</span>
      </div>
      <Suspense fallback={<Loading>Opening the editor…</Loading>}>
        <MergeEditor
          key={`${now.version} ${starts}`}
          path={view.path}
          text={now.text}
          markerSize={now.markerSize}
          beside={view[side].text ?? ""}
          onChange={(text) => setTyped({ ...now, text })}
        />
      </Suspense>
      {isOutdated ? (
        <div className="fix-summary">
          <Note tone="warn">
            A side of this file has changed since you began. Copy what you need, and start again.
          </Note>
        </div>
      ) : (
        beforeSave
      )}
      <footer className="pane-footer dialog-actions">
        <span className="meta grow" role="status">
          {left > 0 ? `${count(left, "conflict")} left` : "No conflict is left"}
        </span>
        {discarded && !typed ? (
          <Button onClick={() => startWith(discarded)}>Bring my edits back</Button>
        ) : (
          <Button disabled={!typed} onClick={() => startWith(undefined)}>
            Start again
          </Button>
        )}
        <MainButton disabled={left > 0 || isOutdated} isBusy={isSaving} onClick={submit}>
          Save the resolution
        </MainButton>
      </footer>
    </>
  );
}
