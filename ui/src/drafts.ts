// Replies as they are typed. Each keystroke is kept here until the core has saved it.

import { asProblem, call } from "./core";
import type { Decision, OnItem, PullKey, SaveDraft } from "./generated/wire";
import { ask, client, inOrder } from "./queries";
import { load, store } from "./stored";

const queue = inOrder();
const unsaved = new Map<PullKey, SaveDraft[]>();

const read = (pull: PullKey): SaveDraft[] => unsaved.get(pull) ?? load<SaveDraft[]>(`${pull} drafts`) ?? [];

function write(pull: PullKey, drafts: SaveDraft[]): void {
  unsaved.set(pull, drafts);
  if (load(`${pull} drafts`)) persist(pull);
}

/**
 * Only for what the core could not save. The web view writes its storage late, so after a crash a copy
 * of every keystroke could be older than the saved reply, and would replace it.
 */
function persist(pull: PullKey): void {
  const drafts = read(pull);
  store(`${pull} drafts`, drafts.length > 0 ? drafts : undefined);
}

window.addEventListener("pagehide", () => [...unsaved.keys()].forEach(persist));

const isSame = (a: SaveDraft, id: string, decision: Decision): boolean =>
  a.id === id && a.decision === decision;

export function unsavedDraft({ pull, id }: OnItem, decision: Decision): string | undefined {
  return read(pull).find((draft) => isSame(draft, id, decision))?.text ?? undefined;
}

export function keepDraft(draft: SaveDraft): void {
  write(draft.pull, [...read(draft.pull).filter((other) => !isSame(other, draft.id, draft.decision)), draft]);
}

export function forgetDrafts(pull: PullKey): void {
  write(pull, []);
}

/** What cannot be saved is kept by the web view until the window opens again. */
export async function saveAllDrafts(): Promise<void> {
  await Promise.allSettled([...unsaved.keys()].map(saveDrafts));
}

/** Hands the pull request's unsaved replies to the core. One that fails stays here for the next try. */
export function saveDrafts(pull: PullKey): Promise<void> {
  return queue(async () => {
    for (const draft of read(pull)) {
      const { id, decision, text } = draft;
      try {
        await call("save_draft", draft);
      } catch (problem) {
        // An item that is gone must not hold up the others.
        if (asProblem(problem).code === "not_found") continue;
        persist(pull);
        throw problem;
      }
      const { queryKey } = ask("item", { pull, id });
      // An answer that is on its way may be from before the save, and the hints follow the saved text.
      await client.cancelQueries({ queryKey });
      if (text !== null)
        client.setQueryData(
          queryKey,
          (item) => item && { ...item, drafts: { ...item.drafts, [decision]: text } },
        );
      void client.invalidateQueries({ queryKey });
      write(
        pull,
        read(pull).filter((other) => !(isSame(other, id, decision) && other.text === text)),
      );
    }
  });
}
