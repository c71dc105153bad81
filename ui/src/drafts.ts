// Connects the drafts to the core, the web view's storage and the fields that show them.

import { useEffect, useSyncExternalStore } from "react";
import { call } from "./core";
import { type Draft, DraftStore, isFor } from "./draftStore";
import type { Decision, OnItem, PullKey, SaveDraft } from "./generated/wire";
import { client, queryFor } from "./queries";
import { stableKey } from "./renames";
import { load, store } from "./stored";

/** The most typing that a crash can lose, in milliseconds. */
const SAVE_AFTER = 250;

const drafts = new DraftStore({
  load: (pull) => load(`${pull} drafts`),
  keep: (pull, unsaved) => store(`${pull} drafts`, unsaved),
  async save(draft) {
    const { pull, id, decision, text } = draft;
    await call("save_draft", draft);
    const { queryKey } = queryFor("item", { pull, id });
    // An answer that is on its way may be from before the save, and the hints follow the saved text.
    await client.cancelQueries({ queryKey });
    client.setQueryData(
      queryKey,
      (item) =>
        item && {
          ...item,
          drafts: { ...item.drafts, [decision]: text ?? "" },
          is_typed: { ...item.is_typed, [decision]: Boolean(text?.trim()) },
        },
    );
    void client.invalidateQueries({ queryKey });
  },
});

window.addEventListener("pagehide", () => {
  for (const pull of drafts.pulls()) drafts.persist(pull);
});

const due = new Set<PullKey>();

export function typeDraft(draft: SaveDraft): void {
  drafts.type(draft);
  if (due.has(draft.pull)) return;
  due.add(draft.pull);
  setTimeout(() => {
    due.delete(draft.pull);
    void drafts.save(draft.pull);
  }, SAVE_AFTER);
}

/** What has been typed on the item. `isShown` says that a field holds it now. */
export function useDrafts({ pull, id }: OnItem, isShown = true): Partial<Record<Decision, Draft>> {
  // biome-ignore lint/correctness/useExhaustiveDependencies: Letting go at a rename would drop the field's text.
  useEffect(() => (isShown ? drafts.hold({ pull, id }) : undefined), [stableKey(pull), id, isShown]);
  const all = useSyncExternalStore(drafts.subscribe, () => drafts.of(pull));
  return Object.fromEntries(all.filter((one) => isFor(one, { pull, id })).map((one) => [one.decision, one]));
}

/** Resolves to the drafts that the core refused. They stay in the window for the next try. */
export const saveDrafts = (pull: PullKey): Promise<Draft[]> => drafts.save(pull);

/** Rejects only if the reply that this decision would send cannot be saved. */
export async function saveDraftFor(at: OnItem, decision: Decision): Promise<void> {
  const refused = (await drafts.save(at.pull)).find((draft) => isFor(draft, at, decision));
  if (refused) throw refused.problem;
}

/** What cannot be saved is kept by the web view until the window opens again. */
export async function saveAllDrafts(): Promise<void> {
  await Promise.all(drafts.pulls().map(saveDrafts));
}

export const forgetDrafts = (pull: PullKey): void => drafts.forget(pull);
