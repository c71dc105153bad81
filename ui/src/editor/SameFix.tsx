// Gives the item the fix that another one has.

import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Diff } from "../code/Diff";
import type { OnItem } from "../generated/wire";
import { placeOf } from "../inbox/QueueRow";
import { MainButton } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { Empty, QueryFallback } from "../parts/States";
import { useAnswer } from "../queries";
import { short } from "../words";
import type { FixMethodProps } from "./FixDialog";
import { useRows } from "./useRows";

export function SameFix({ at, ids, isSaving, onSave, beforeSave }: FixMethodProps): ReactNode {
  const rows = useRows(at.pull).filter(({ id, lead, has_fix, in_round, decision }) =>
    ids.includes(id) ? has_fix && ids.length > 1 : has_fix && in_round && decision === "implement" && !lead,
  );
  const [chosen, setChosen] = useState<string>();
  const item = (rows.find(({ id }) => id === chosen) ?? rows[0])?.id;
  if (!item) {
    const text =
      "Once you have implemented another item of this pull request, its fix can serve this one too.";
    return <Empty icon={Copy} title="No other item has a fix" text={text} />;
  }
  const options = rows.map((row) => ({
    value: row.id,
    label: (
      <>
        <span className="clip">{row.title}</span> <span className="meta push">{placeOf(row)}</span>
      </>
    ),
  }));
  return (
    <>
      <div className="pane-body stack">
        <p>Choose the item whose fix answers {ids.length > 1 ? "all of these" : "this one too"}.</p>
        <Segments
          className="card commit-list"
          label="Item"
          value={item}
          options={options}
          onChange={setChosen}
        />
        <FixOf at={{ ...at, id: item }} />
      </div>
      {beforeSave}
      <footer className="pane-footer dialog-actions">
        <MainButton isBusy={isSaving} onClick={() => onSave({ kind: "same_as", item })}>
          Use this fix
        </MainButton>
      </footer>
    </>
  );
}

function FixOf({ at }: { at: OnItem }): ReactNode {
  const code = useAnswer("item_code", { ...at, context: 0 });
  if (!code.data) return <QueryFallback query={code} loading="Reading the fix…" />;
  const { fix } = code.data;
  if (!fix?.diff.length) {
    if (!fix?.commit) return <ProblemNote problem={fix?.held?.problem ?? code.data.problem} tone="warn" />;
    return (
      <p>
        <code className="dim">{short(fix.commit.id)}</code> {fix.message ?? fix.commit.subject}
      </p>
    );
  }
  return (
    <div className="card">
      <Diff files={fix.diff} source={{ fix: at }} />
    </div>
  );
}
