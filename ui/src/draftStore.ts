// The one home of a reply that is being typed: from the keystroke until the core has it and its field is gone.

import { latestId } from "./followUps";
import type { Decision, OnItem, Problem, PullKey, SaveDraft } from "./generated/wire";
import { latestKey, stableKey } from "./renames";

/** `problem` says why the last attempt to save it failed. */
export type Draft = SaveDraft & { isSaved?: boolean; problem?: Problem };

export type DraftBackend = {
  /** Hands a draft to the core, and rejects with a `Problem`. */
  save: (draft: SaveDraft) => Promise<void>;
  /** The web view's storage, which outlasts the window. */
  load: (pull: PullKey) => SaveDraft[] | undefined;
  keep: (pull: PullKey, drafts: SaveDraft[] | undefined) => void;
};

export const isFor = (draft: SaveDraft, at: OnItem, decision: Decision = draft.decision): boolean =>
  stableKey(draft.pull) === stableKey(at.pull) &&
  latestId(draft) === latestId(at) &&
  draft.decision === decision;

const withoutStatus = ({ pull, id, decision, text }: Draft): SaveDraft => ({
  pull: latestKey(pull),
  id,
  decision,
  text,
});

export class DraftStore {
  readonly #backend: DraftBackend;
  /** By `stableKey`, so that a rename in the middle of a word changes nothing. */
  readonly #drafts = new Map<string, Draft[]>();
  readonly #fields = new Set<OnItem>();
  readonly #listeners = new Set<() => void>();
  #saving: Promise<unknown> = Promise.resolve();

  constructor(backend: DraftBackend) {
    this.#backend = backend;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  pulls(): PullKey[] {
    return [...this.#drafts.values()].flatMap(([first]) => (first ? latestKey(first.pull) : []));
  }

  of(pull: PullKey): Draft[] {
    const drafts =
      this.#drafts.get(stableKey(pull)) ??
      // A stored draft may name the key from before a rename.
      (this.#backend.load(latestKey(pull)) ?? []).map((draft) => ({ ...draft, pull }));
    this.#drafts.set(stableKey(pull), drafts);
    return drafts;
  }

  type(draft: SaveDraft): void {
    const old = this.of(draft.pull).find((other) => isFor(other, draft, draft.decision));
    const others = this.of(draft.pull).filter((other) => other !== old);
    // The problem stays until a save succeeds, so that its note does not flicker with each key.
    this.#write(draft.pull, [...others, { ...draft, problem: old?.problem }]);
  }

  /**
   * Keeps the item's drafts here after they are saved, until the returned function is called. The core
   * trims a reply and fills in an empty one, which must not change a field while the person types in it.
   */
  hold(at: OnItem): () => void {
    const field = { ...at };
    this.#fields.add(field);
    return () => {
      this.#fields.delete(field);
      this.#write(at.pull, this.of(at.pull));
    };
  }

  forget(pull: PullKey): void {
    this.#write(pull, []);
  }

  /** Tries each unsaved draft, so that none holds up another, and resolves to those that failed. */
  save(pull: PullKey): Promise<Draft[]> {
    const saved = this.#saving.then(async () => {
      for (const draft of this.of(pull)) if (!draft.isSaved) await this.#saveOne(draft);
      return this.of(pull).filter((draft) => draft.problem);
    });
    this.#saving = saved;
    return saved;
  }

  /**
   * Copies the unsaved drafts to the web view's storage. This is not done for each keystroke, because the web
   * view writes its storage late: after a crash the copy could be older than the saved reply, and replace it.
   */
  persist(pull: PullKey): void {
    const unsaved = this.of(pull).filter((draft) => !draft.isSaved);
    this.#backend.keep(latestKey(pull), unsaved.length > 0 ? unsaved.map(withoutStatus) : undefined);
  }

  async #saveOne(draft: Draft): Promise<void> {
    const failure = await this.#backend.save({ ...withoutStatus(draft), id: latestId(draft) }).then(
      () => undefined,
      (problem: Problem) => problem,
    );
    // Most likely a follow-up has given the item a new id, which the next try will use.
    const problem = failure?.code === "not_found" ? undefined : failure;
    const after = (now: Draft): Draft =>
      isFor(now, draft, draft.decision)
        ? { ...now, problem, isSaved: !failure && now.text === draft.text }
        : now;
    this.#write(draft.pull, this.of(draft.pull).map(after));
    if (failure) this.persist(draft.pull);
  }

  #write(pull: PullKey, drafts: Draft[]): void {
    const isShown = (draft: Draft): boolean =>
      draft.text !== null && [...this.#fields].some((field) => isFor(draft, field));
    const kept = drafts.filter((draft) => !draft.isSaved || isShown(draft));
    if (kept.length === 0 && this.of(pull).length === 0) return;
    this.#drafts.set(stableKey(pull), kept);
    if (this.#backend.load(latestKey(pull))) this.persist(pull);
    for (const listener of this.#listeners) listener();
  }
}
