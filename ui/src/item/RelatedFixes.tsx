// How an item's fix bears on other items: it serves them too, could do so, or overlaps their fixes.

import type { ReactNode } from "react";
import { call } from "../core";
import type { ItemId, OnItem, RelatedItem } from "../generated/wire";
import type { ItemDecision } from "../inbox/undo";
import { useUndoableFixes } from "../inbox/undoableFixes";
import { Button } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useAction } from "../queries";
import { listed, sentence } from "../words";

type Props = {
  at: OnItem;
  related: RelatedItem[];
  onEdit: () => void;
  /** Called once the core has changed a fix or a decision. */
  onChange?: () => void;
};

export function RelatedFixes({ at, related, onEdit, onChange }: Props): ReactNode {
  const action = useAction((work: () => Promise<unknown>) => work());
  const offer = (label: string, work: () => Promise<unknown>, after = onChange): ReactNode => (
    <Button size="small" disabled={action.isPending} onClick={() => action.mutate(() => work().then(after))}>
      {label}
    </Button>
  );
  const undoable = useUndoableFixes();
  const share = (item: ItemId, id: ItemId) => async () =>
    undoable.remember([await undoable.save({ ...at, id, fix: { kind: "same_as", item } })]);
  const join = (id: ItemId, title: string) => async () => {
    const own = await undoable.save({ ...at, fix: { kind: "joined_with", item: id } });
    const theirs: ItemDecision = {
      at: { ...at, id },
      title,
      outcome: "implement",
      replacedFix: { wasDecided: true },
    };
    undoable.remember([own, { decided: [theirs] }]);
  };
  const sharing = related.filter(({ relation }) => relation === "shares").map(({ title }) => `“${title}”`);

  function note({ id, title, relation }: RelatedItem): ReactNode {
    switch (relation) {
      case "shares":
        return null;
      case "covers":
        return (
          <Note key={id} actions={offer("Cover it too", share(at.id, id))}>
            {sentence(`This fix also changes the lines of “${title}”`)}
          </Note>
        );
      case "covered_by":
        return (
          <Note key={id} actions={offer("Use the same fix", share(id, at.id))}>
            Your fix for “{title}” changes these lines.
          </Note>
        );
      case "overlaps": {
        const actions = (
          <>
            {offer("Keep this one", () => call("undo", { ...at, id }))}
            {offer("Keep the other", () => call("undo", at))}
            {offer("Edit both", join(id, title), onEdit)}
          </>
        );
        return (
          <Note key={id} tone="warn" actions={actions}>
            <p>{sentence(`This fix overlaps the one for “${title}”`)}</p>
            <p className="note-next">
              The item whose fix you do not keep waits again. Editing both makes one fix for the two.
            </p>
          </Note>
        );
      }
    }
  }

  return (
    <>
      {sharing.length > 0 && <p className="meta">{sentence(`This fix also answers ${listed(sharing)}`)}</p>}
      {related.map(note)}
      <ProblemNote problem={action.error} />
    </>
  );
}
