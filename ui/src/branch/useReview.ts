// A review's marks and notes. The first of them starts the review, and a note is saved as it is typed.

import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../core";
import type { BranchView, Note, PullKey, Restart, ReviewEdit, ReviewView, StackRow } from "../generated/wire";
import { serialQueue, useAction } from "../queries";

const SAVE_AFTER_MILLIS = 400;
const queue = serialQueue();

type NotePlace = Pick<Note, "path" | "lines" | "on_old_side">;

export function useReview(pull: PullKey, branch: BranchView, stack: StackRow | undefined, view: ReviewView) {
  const [draft, setDraft] = useState<Note>();
  const [marks, setMarks] = useState<Record<string, boolean>>({});
  const unsaved = useRef<Note>(undefined);
  const lastSave = useRef(Promise.resolve(true));
  const lastNumber = useRef(0);
  const isStarted = useRef(false);
  const action = useAction((job: () => Promise<unknown>) => queue(job));

  async function start(choice: Restart | null): Promise<void> {
    const isOfStack = stack && !(choice && branch.active);
    const what = isOfStack
      ? ({ kind: "stack", tip: stack.tip } as const)
      : ({ kind: "interrupted" } as const);
    await call("start_review", { pull, what, choice });
    isStarted.current = true;
  }

  /** Resolves to whether it worked, once the screen shows it. */
  function edit(change: ReviewEdit): Promise<boolean> {
    const job = async (): Promise<void> => {
      if (!view.is_open && !isStarted.current) await start(null);
      await call("edit_review", { pull, change });
    };
    return action.mutateAsync(job).then(
      () => true,
      () => false,
    );
  }

  function save(): Promise<boolean> {
    const note = unsaved.current;
    unsaved.current = undefined;
    if (!note) return lastSave.current;
    lastSave.current = edit({ kind: "note", note }).then((isSaved) => {
      if (!isSaved) unsaved.current ??= note;
      return isSaved;
    });
    return lastSave.current;
  }
  const saveLater = useEffectEvent(save);
  useEffect(() => {
    if (!draft) return;
    const timer = setTimeout(saveLater, SAVE_AFTER_MILLIS);
    return () => clearTimeout(timer);
  }, [draft]);
  useEffect(() => () => void saveLater(), []);

  function write(note: Note): void {
    if (unsaved.current?.number !== note.number) save();
    if (note.text || draft?.text) unsaved.current = note;
    setDraft(note);
  }

  const saved = view.notes.filter(({ note }) => note.text.trim() && note.number !== draft?.number);
  const isFresh = view.state === "needs_review" || view.state === "approved";
  return {
    problem: action.error,
    isBusy: action.isPending,
    canEdit: view.is_open || (isFresh && (!branch.active || isStarted.current)),
    draft,
    notes: saved,
    noteCount: saved.length + (draft?.text.trim() ? 1 : 0),
    isReviewed: (path: string): boolean => marks[path] ?? view.reviewed.includes(path),
    write,
    mark(path: string, is_reviewed: boolean): void {
      setMarks((now) => ({ ...now, [path]: is_reviewed }));
      void edit({ kind: "mark", path, is_reviewed }).then((isSaved) => isSaved || setMarks({}));
    },
    addNote(place: NotePlace): void {
      lastNumber.current = Math.max(lastNumber.current, ...view.notes.map(({ note }) => note.number)) + 1;
      save();
      setDraft({ ...place, number: lastNumber.current, text: "" });
    },
    async closeNote(): Promise<void> {
      if (await save()) setDraft((now) => (now === draft ? undefined : now));
    },
    deleteNote(note: Note): void {
      if (draft?.number === note.number) {
        unsaved.current = undefined;
        lastSave.current = Promise.resolve(true);
        setDraft(undefined);
      }
      if (view.is_open || isStarted.current) edit({ kind: "note", note: { ...note, text: "" } });
    },
    restart: (choice: Restart, onSuccess: () => void) => action.mutate(() => start(choice), { onSuccess }),
    async finish(onFinished: (outcome: ReviewView["state"] | null) => void): Promise<void> {
      if (!(await save())) return;
      action.mutate(async () => {
        const outcome = await call("finish_review", { pull });
        isStarted.current = false;
        setDraft(undefined);
        setMarks({});
        onFinished(outcome);
      });
    },
  };
}

export type Reviewing = ReturnType<typeof useReview>;
