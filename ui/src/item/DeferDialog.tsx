// Defers an item until a date, or with a follow-up issue.

import { type ReactNode, useState } from "react";
import type { Decide, ItemView, OnItem } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { itemKey } from "../place";
import { useTyped } from "../stored";

const SOON: Record<string, number> = { Tomorrow: 1, "In a week": 7, "In a month": 30 };
const ISSUE_REPLY = "This is tracked in {issue}.";

/** The local day, as `2027-01-31`. */
function inDays(days: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + days))
    .toISOString()
    .slice(0, 10);
}

type Props = {
  at: OnItem;
  item: ItemView;
  start: "date" | "issue";
  onClose: () => void;
  onDefer: (how: Partial<Decide>) => void;
};

export function DeferDialog({ at, item, start, onClose, onDefer }: Props): ReactNode {
  const [until, setUntil] = useState(item.until ?? inDays(7));
  const draft = item.drafts.defer.includes("{issue}") ? item.drafts.defer : ISSUE_REPLY;
  // It counts until the core has it, or another draft, so a decision that fails loses nothing.
  const [typed, setTyped] = useTyped<{ text: string; over: string }>(`${itemKey(at)} issue reply`);
  const reply = typed?.over === draft ? typed.text : draft;
  const actions = <MainButton>Defer</MainButton>;
  if (start === "issue") {
    return (
      <Dialog title="Defer with a follow-up issue" detail={item.row.title} onClose={onClose}>
        <DialogForm actions={actions} onSubmit={() => onDefer({ follow_up: true, reply })}>
          <p>The issue is filed when you publish. The preview shows its title and text first.</p>
          <Field
            label="Reply"
            value={reply}
            onChange={(text) => setTyped({ text, over: draft })}
            hint="{issue} stands for the issue's address."
          />
        </DialogForm>
      </Dialog>
    );
  }
  return (
    <Dialog title="Defer until a date" detail={item.row.title} onClose={onClose}>
      <DialogForm actions={actions} onSubmit={() => onDefer({ until })}>
        <Field
          label="Returns on"
          type="date"
          required
          min={inDays(1)}
          value={until}
          onChange={setUntil}
          hint="Nothing is sent. It returns sooner if the reviewer writes again."
        />
        <div className="row">
          {Object.entries(SOON).map(([label, days]) => (
            <Button key={label} size="small" onClick={() => setUntil(inDays(days))}>
              {label}
            </Button>
          ))}
        </div>
      </DialogForm>
    </Dialog>
  );
}
