// Defers an item until a date, or with a follow-up issue.

import { type ReactNode, useState } from "react";
import type { Decide, ItemView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field, TextArea } from "../parts/Fields";
import { deferral } from "./deferral";
import type { Reply } from "./useReply";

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
  item: ItemView;
  reply: Reply;
  /** Shown above the form. */
  updateNote: ReactNode;
  start: "date" | "issue";
  onClose: () => void;
  onDefer: (how: Partial<Decide>) => void;
};

export function DeferDialog({ item, reply, updateNote, start, onClose, onDefer }: Props): ReactNode {
  const [until, setUntil] = useState(item.until ?? inDays(7));
  const [isEdited, setIsEdited] = useState(false);
  const actions = <MainButton>Defer</MainButton>;
  if (start === "issue") {
    const draft = reply.textOf("defer");
    const isMeant = draft.includes("{issue}") || (reply.deferring ?? reply.typedOf("defer"))?.trim();
    const text = isEdited || isMeant ? draft : ISSUE_REPLY;
    return (
      <Dialog title="Defer with a follow-up issue" detail={item.row.title} onClose={onClose}>
        {updateNote}
        <DialogForm actions={actions} onSubmit={() => onDefer(deferral(item, text, { follow_up: true }))}>
          <p>The issue is filed when you publish. The preview shows its title and text first.</p>
          <TextArea
            label="Reply"
            rows={3}
            value={text}
            onChange={(typed) => {
              setIsEdited(true);
              reply.type("defer", typed);
            }}
          />
          <p className="meta">
            {"{issue}"} stands for the issue's address, which is added if you leave it out.
          </p>
        </DialogForm>
      </Dialog>
    );
  }
  const how = deferral(item, reply.deferring, { until });
  const sent = how.reply ? "Your reply is sent when you publish." : how.follow_up ? "" : "Nothing is sent.";
  return (
    <Dialog title="Defer until a date" detail={item.row.title} onClose={onClose}>
      {updateNote}
      <DialogForm actions={actions} onSubmit={() => onDefer(how)}>
        <Field
          label="Returns on"
          type="date"
          required
          min={inDays(1)}
          value={until}
          onChange={setUntil}
          hint={`${sent} It returns sooner if the reviewer writes again.`}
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
