// Replies as they are typed. Each keystroke is stored here until the core has saved it.

import { asProblem, call } from "./core";
import type { Decision, OnItem, PullKey, SaveDraft } from "./generated/wire";
import { ask, client, inOrder } from "./queries";
import { load, store } from "./stored";

const queue = inOrder();
const unsaved = new Map<PullKey, SaveDraft[]>();

const read = (pull: PullKey): SaveDraft[] => unsaved.get(pull) ?? load<SaveDraft[]>(`${pull} drafts`) ?? [];

function write(pull: PullKey, drafts: SaveDraft[]): void {
  unsaved.set(pull, drafts);
  store(`${pull} drafts`, drafts.length > 0 ? drafts : undefined);
}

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
