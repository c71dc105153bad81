// The round's replies in their groups, and the keys that edit, skip and resolve them.

import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions, useMoves } from "../actions";
import type { Entry, ItemId, Outcome } from "../generated/wire";
import { Part } from "../parts/Part";
import { isOfUpdate } from "../update/entries";
import { isCheck } from "../words";
import { PUBLISH } from "./actions";
import type { PreviewProps } from "./Preview";
import { canResolve, hasReply, ReplyRow } from "./ReplyRow";

type Group = { title: string; remark: string; outcome: Outcome | "check" };

const GROUPS: Group[] = [
  { title: "Replies to fixes", remark: "Sent once their commit is on the branch", outcome: "implement" },
  {
    title: "Declined",
    remark: "A thread stays open unless you resolve it",
    outcome: "decline",
  },
  { title: "Answered", remark: "These close their points", outcome: "answer" },
  { title: "Asked", remark: "The answer comes back to your queue", outcome: "ask" },
  { title: "Deferred", remark: "They return when the reviewer writes again", outcome: "defer" },
  { title: "Done", remark: "No words are sent", outcome: "done" },
  { title: "Failing checks", remark: "They leave the queue when they pass", outcome: "check" },
];

const groupOf = ({ id, outcome }: Entry): Group["outcome"] => (isCheck(id) ? "check" : outcome);

type Props = PreviewProps & { editing: ItemId | undefined; onEditing: (id: ItemId | undefined) => void };

export function Replies({ view, round, editing, onEditing }: Props): ReactNode {
  const leads = view.entries.filter(
    (entry) => (entry.lead === null || entry.lead === entry.id) && !isOfUpdate(entry),
  );
  const ordered = GROUPS.flatMap((group) => leads.filter((entry) => groupOf(entry) === group.outcome));
  const [cursor, setCursor] = useState<ItemId>();
  const index = Math.max(
    ordered.findIndex((entry) => entry.id === cursor),
    0,
  );
  const current = round.busy === "publishing" || round.isOutdated ? undefined : ordered[index];

  function move(by: number): void {
    const next = ordered[index + by];
    if (!next) return;
    setCursor(next.id);
    document.getElementById(`reply-${next.id}`)?.scrollIntoView({ block: "nearest" });
  }

  function toggleSkip(): void {
    if (current && hasReply(current))
      round.adjust(current.id, { kind: "choice", choice: current.choice === "skip" ? "accept" : "skip" });
    move(1);
  }
  useMoves(move);
  useActions(PUBLISH, {
    skip: current && toggleSkip,
    edit: current && hasReply(current) && (() => onEditing(current.id)),
    resolve:
      current &&
      canResolve(current) &&
      (() => round.adjust(current.id, { kind: "resolve", resolve: !current.resolve })),
  });

  return (
    <>
      {GROUPS.map(({ title, remark, outcome }) => {
        const entries = leads.filter((entry) => groupOf(entry) === outcome);
        const isWarned = outcome === "decline";
        if (entries.length === 0) return null;
        const skipped = entries.filter((entry) => hasReply(entry) && entry.choice === "skip").length;

        return (
          <Part
            key={title}
            title={title}
            remark={view.gate ? undefined : remark}
            mark={isWarned && <TriangleAlert className="warn" />}
            count={skipped > 0 ? `${entries.length}, of which ${skipped} skipped` : entries.length}
          >
            <ul className={`card ${isWarned ? "is-warned" : ""}`}>
              {entries.map((entry) => (
                <ReplyRow
                  key={entry.id}
                  view={view}
                  round={round}
                  entry={entry}
                  isCurrent={entry === current}
                  isEditing={entry.id === editing}
                  onPoint={() => setCursor(entry.id)}
                  onEditing={onEditing}
                />
              ))}
            </ul>
          </Part>
        );
      })}
      {view.footer && view.counts.replies > 0 && <p className="meta">Every reply ends with: {view.footer}</p>}
    </>
  );
}
