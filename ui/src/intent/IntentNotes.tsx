// What the intent check has to say outside its panel.

import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { PullKey, PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import { useAnswer } from "../queries";
import { pullLabel } from "../words";
import { comparison, gotWorse } from "./comparison";
import { IntentPanel } from "./IntentPanel";

const ACTIONS = declareActions("Report", {
  criteria: { name: "Show the criteria that changed" },
});

type Props = { pull: PullKey; message: { tone: "info" | "warn"; text: string } | null };

/** The panel stays open when a new check takes the note away. */
function IntentNote({ pull, message }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  useActions(ACTIONS, { criteria: message && (() => setIsOpen(true)) });
  const show = (
    <Button size="small" onClick={() => setIsOpen(true)}>
      Show criteria
    </Button>
  );
  return (
    <>
      {message && (
        <Note tone={message.tone} actions={show}>
          {message.text}
        </Note>
      )}
      {isOpen && <IntentPanel pull={pull} onClose={() => setIsOpen(false)} />}
    </>
  );
}

export function WorseCriteria({ pull: { key, worse_criteria } }: { pull: PullView }): ReactNode {
  const text = `${gotWorse(worse_criteria)} in ${pullLabel(key)}.`;
  return <IntentNote pull={key} message={worse_criteria > 0 ? { tone: "warn", text } : null} />;
}

export function IntentAfterRound({ pull }: { pull: PullKey }): ReactNode {
  const view = useAnswer("intent", { pull }).data;
  if (!view?.intent.checked_on) return null;
  const checking = { tone: "info", text: "Checking the acceptance criteria again…" } as const;
  return <IntentNote pull={pull} message={view.is_checking ? checking : comparison(view)} />;
}
