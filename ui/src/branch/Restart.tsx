// Says why the review cannot simply be written in, and offers recover, replace or cancel.

import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { BranchView, Restart as Choice, ReviewView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import type { Reviewing } from "./useReview";
import type { StackCursor } from "./useStackCursor";

const ACTIONS = declareActions("Branch", {
  recover: { name: "Go on with the earlier review" },
  replace: { name: "Replace the earlier review" },
});

type Props = { branch: BranchView; view: ReviewView; review: Reviewing; stackCursor: StackCursor };

export function Restart({ branch: { active }, view, review, stackCursor }: Props): ReactNode {
  const [isCancelled, setIsCancelled] = useState(false);
  const isSettled = review.canEdit || review.isBusy;
  const isOpen = active !== null && !active.is_interrupted;
  // Both choices are about the interrupted review if there is one, and otherwise about the stack that is shown.
  const stack = active ? active.stack : stackCursor.current?.id;
  const choose = (choice: Choice) => () => review.restart(choice, () => stackCursor.show(stack));
  const isElsewhere = active !== null && active.stack !== (stackCursor.current?.id ?? null);
  useActions(ACTIONS, {
    recover: !isSettled && (isOpen ? stackCursor.showActive : choose("recover")),
    replace: !isSettled && !isOpen && choose("replace"),
  });
  if (isSettled) return null;
  if (active && !active.is_interrupted) {
    if (view.state === "reviewing") return <Note>Another window has this review open.</Note>;
    const back = (
      <Button size="small" onClick={stackCursor.showActive}>
        Go to that review
      </Button>
    );
    return <Note actions={back}>Finish the review of “{active.title}” before you start another.</Note>;
  }
  if (isCancelled) {
    return (
      <p className="row meta">
        The earlier review stays as it is.
        <Button look="link" size="small" onClick={() => setIsCancelled(false)}>
          Review again
        </Button>
      </p>
    );
  }
  const why = active
    ? `The review of “${active.title}” was interrupted.`
    : view.state === "feedback"
      ? "Your last review of this stack left feedback."
      : "Your last review of this stack is incomplete.";
  return (
    <Note
      tone={active ? "warn" : "info"}
      actions={
        <>
          <Button size="small" onClick={choose("recover")}>
            Recover
          </Button>
          <Button size="small" onClick={choose("replace")}>
            Replace
          </Button>
          <Button size="small" look="quiet" onClick={() => setIsCancelled(true)}>
            Cancel
          </Button>
        </>
      }
    >
      <p className="medium">{why}</p>
      <p className="note-next">
        {isElsewhere && "Both choices lead there. "}Recover goes on with its marks and notes. Replace starts
        afresh, and keeps it as history.
      </p>
    </Note>
  );
}
