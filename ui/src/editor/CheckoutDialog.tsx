// Shares out the changes in the person's clone among the items of a pull request.

import { useQueries } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../core";
import type { CheckoutView, NewFix, PullKey, Row } from "../generated/wire";
import { placeOf } from "../inbox/QueueRow";
import { ownChange, type UndoStep } from "../inbox/undo";
import { useUndoableFixes } from "../inbox/undoableFixes";
import { Dialog, MainButton } from "../parts/Dialog";
import { ProblemNote } from "../parts/Note";
import { queryFor, useAction } from "../queries";
import { useTypedText } from "../stored";
import { count } from "../words";
import { CheckoutChanges, Hunk, hunkName } from "./CheckoutChanges";
import { SummaryField } from "./Summary";
import { useRows } from "./useRows";
import "./editor.css";

/** Stands for a change that no comment asked for. */
const OWN = "";

type Props = { pull: PullKey; onClose: () => void };

export function CheckoutDialog({ pull, title, onClose }: Props & { title: string }): ReactNode {
  return (
    <Dialog title="Fixes from my checkout" detail={title} className="fix-dialog" onClose={onClose}>
      <CheckoutChanges pull={pull}>
        {(view, about) => <Sharing {...{ pull, view, about, onClose }} />}
      </CheckoutChanges>
    </Dialog>
  );
}

const canTakeFix = ({ view, in_round, lead }: Row): boolean =>
  !lead && (in_round || view === "waiting" || view === "replied" || view === "deferred");

function Sharing({
  pull,
  view,
  about,
  onClose,
}: Props & { view: CheckoutView; about: ReactNode }): ReactNode {
  const rows = useRows(pull).filter(canTakeFix);
  // Only the hunks that were there at first start ticked, so that none is taken unseen.
  const [choices, setChoices] = useState<Record<string, { item: string; isTicked: boolean }>>(() =>
    Object.fromEntries(
      view.hunks.map(({ id, item, is_sure }) => [id, { item: item ?? OWN, isTicked: is_sure }]),
    ),
  );
  const [summaries = {}, setSummaries] = useTypedText<Record<string, string>>(`${pull} checkout summaries`);
  const hunks = view.hunks.map((hunk) => ({
    hunk,
    ...(choices[hunk.id] ?? { item: hunk.item ?? OWN, isTicked: false }),
  }));
  const ticked = hunks.filter(({ isTicked }) => isTicked);
  const targets = [...new Set(ticked.map(({ item }) => item))];

  const fixed = targets.filter((id) => rows.some((row) => row.id === id && row.has_fix));
  const codes = useQueries({ queries: fixed.map((id) => queryFor("item_code", { pull, id, context: 0 })) });
  const lineOf = (id: string): string | undefined =>
    summaries[id] ?? codes[fixed.indexOf(id)]?.data?.fix?.summary ?? undefined;

  const undoable = useUndoableFixes();
  const take = useAction(async () => {
    const left = { ...summaries };
    const steps: UndoStep[] = [];
    try {
      for (const id of targets) {
        const fix: NewFix = {
          kind: "checkout",
          hunks: ticked.filter(({ item }) => item === id).map(({ hunk }) => hunk.id),
        };
        const request = { pull, fix, summary: lineOf(id) };
        if (id === OWN)
          steps.push(ownChange({ pull, id: await call("add_change", request) }, request.summary));
        else steps.push(await undoable.save({ ...request, id }));
        delete left[id];
        setSummaries({ ...left });
      }
    } finally {
      undoable.remember(steps);
    }
    onClose();
  });
  function hintFor(row: Row | undefined): string | undefined {
    if (!row?.in_round) return undefined;
    if (view.taken.includes(row.id)) return "Adds to what this item took before.";
    if (row.decision !== "implement") return "Replaces what you decided for this item.";
    return row.has_fix ? "Replaces the fix that this item has." : undefined;
  }

  return (
    <div className="fix-panes">
      <div className="pane">
        <div className="pane-body stack">
          {about}
          <ul className="stack" aria-label="Changes">
            {hunks.map(({ hunk, item, isTicked }) => {
              const choose = (item: string, isTicked: boolean): void =>
                setChoices({ ...choices, [hunk.id]: { item, isTicked } });
              return (
                <Hunk key={hunk.id} hunk={hunk} isTicked={isTicked} onTick={(isOn) => choose(item, isOn)}>
                  <select
                    className="field checkout-item"
                    aria-label={`Item for ${hunkName(hunk)}`}
                    value={item}
                    onChange={(event) => choose(event.target.value, true)}
                  >
                    <option value={OWN}>A change of my own</option>
                    {rows.map((row) => (
                      <option key={row.id} value={row.id}>
                        {row.title} ({placeOf(row)})
                      </option>
                    ))}
                  </select>
                </Hunk>
              );
            })}
          </ul>
        </div>
      </div>
      <aside className="pane checkout-summaries" aria-label="What I did">
        <div className="pane-body stack loose">
          <div>
            <h3 className="medium">What I did</h3>
            <p className="meta">
              {targets.length > 0
                ? "One line for each fix. It becomes the reply and the commit's text."
                : "Tick the changes to take. The others stay in your checkout."}
            </p>
          </div>
          {targets.map((id) => {
            const row = rows.find((one) => one.id === id);
            return (
              <SummaryField
                key={id}
                label={row?.title ?? "A change of my own"}
                hint={hintFor(row)}
                value={lineOf(id) ?? ""}
                onChange={(text) => setSummaries({ ...summaries, [id]: text })}
              />
            );
          })}
          <ProblemNote problem={take.error} />
        </div>
        <footer className="pane-footer dialog-actions">
          <MainButton disabled={targets.length === 0} isBusy={take.isPending} onClick={() => take.mutate()}>
            Take {count(ticked.length, "change")} as {count(targets.length, "fix", "fixes")}
          </MainButton>
        </footer>
      </aside>
    </div>
  );
}
