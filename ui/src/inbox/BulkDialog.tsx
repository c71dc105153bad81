// Shows what deciding many items would do, and what it would leave, before it does so.

import { type ReactNode, useEffect, useRef, useState } from "react";
import { Diff } from "../code/Diff";
import { asProblem, call } from "../core";
import { saveDrafts } from "../drafts";
import { hasUnsavedEdits } from "../editor/useFiles";
import type { Decision, FileDiff, PlannedOutcome, Problem, WhyLeft } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { SeverityMark } from "../parts/Marks";
import { ProblemNote } from "../parts/Note";
import { Part } from "../parts/Part";
import { Loading } from "../parts/States";
import { itemKey } from "../place";
import { useTypedText } from "../stored";
import { ADVICE, count, listed, pullName } from "../words";
import { placeOf, Title } from "./QueueRow";
import { type Item, rivalsOf } from "./queue";
import { rivalsAmong, withoutRivals } from "./rivals";
import type { ItemDecision } from "./undo";
import { decisionsSent } from "./useDecisions";

/** With no decision, each item gets its recommendation. */
export type Bulk = { items: Item[]; decision?: Decision };

type Planned = { item: Item; outcome: PlannedOutcome };
type Entry = {
  item: Item;
  note: string | null;
  /** What ticking it decides. Absent for an item that is left. */
  offer?: ItemDecision;
  diff?: FileDiff[];
  /** Nobody has judged its change, so it begins with no tick. */
  isUnjudged?: boolean;
};

const PAGE = 50;
const DECISIONS = ["implement", "decline", "defer", "done"] as const;

const WHY: Record<WhyLeft, string> = {
  decided: "Decided already",
  no_advice: "No advice",
  stale: "The advice is stale",
  proposed: "Read the proposal on the item",
  needs_input: "Needs your input",
  rerun: "A re-run is chosen on the item",
  needs_fix: "Needs a fix from you",
  needs_reason: "Needs a reason",
};

/** Asked once, so that what is confirmed is what was read. */
async function plan({ items, decision }: Bulk): Promise<Planned[]> {
  await decisionsSent();
  await Promise.all([...new Set(items.map(({ at }) => at.pull))].map(saveDrafts));
  const answer = await call("plan_decisions", {
    items: items.map(({ at }) => at),
    decision: decision ?? null,
  });
  const outcomes = new Map(answer.map(({ at, outcome }) => [itemKey(at), outcome]));
  return items.flatMap((item) => {
    const outcome = outcomes.get(item.key);
    return outcome ? [{ item, outcome }] : [];
  });
}

const needsReason = ({ outcome }: Planned): boolean =>
  outcome.kind === "leave" && outcome.why === "needs_reason";

function entryOf(planned: Planned, reason: string): Entry {
  const { item, outcome } = planned;
  const on = { at: item.at, title: item.row.title, read: item.row.request };
  const isFix = outcome.kind === "read" || (outcome.kind === "decide" && outcome.decision === "implement");
  if (isFix && hasUnsavedEdits(item.at)) return { item, note: "Has an edit of yours that is not saved" };
  if (outcome.kind === "read") {
    const offer: ItemDecision = { ...on, outcome: "implement", ticked: outcome.digest };
    return { item, note: null, diff: outcome.diff, offer, isUnjudged: true };
  }
  if (outcome.kind === "decide") {
    const offer = { ...on, outcome: outcome.decision };
    if (outcome.diff.length > 0) return { item, note: null, offer, diff: outcome.diff };
    const absent = item.row.has_fix
      ? "Its change cannot be shown here. Open the item to see why."
      : "It has no fix yet.";
    return { item, note: isFix ? absent : outcome.reply, offer };
  }
  if (outcome.kind === "refuse") return { item, note: outcome.problem.cause };
  if (reason && needsReason(planned))
    return { item, note: reason, offer: { ...on, outcome: "decline", reply: reason } };
  return { item, note: WHY[outcome.why] };
}

type Props = { bulk: Bulk; onDecide: (decided: ItemDecision[]) => void; onClose: () => void };

export function BulkDialog({ bulk, onDecide, onClose }: Props): ReactNode {
  const [planned, setPlanned] = useState<Planned[]>();
  const [problem, setProblem] = useState<Problem>();
  // It comes back only with an item that it was typed for.
  const [typed, setTyped] = useTypedText<{ keys: string[]; text: string }>("bulk reason");
  const keys = planned?.filter(needsReason).map(({ item }) => item.key) ?? [];
  const reason = typed && keys.some((key) => typed.keys.includes(key)) ? typed.text : "";
  /** The boxes that the person has changed, by their items' keys. */
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const field = useRef<HTMLInputElement>(null);
  const confirm = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!problem) plan(bulk).then(setPlanned, (error) => setProblem(asProblem(error)));
  }, [bulk, problem]);
  useEffect(() => {
    if (planned) ((bulk.decision && field.current) || confirm.current)?.focus();
  }, [planned, bulk]);

  const entries = planned?.map((one) => entryOf(one, reason.trim())) ?? [];
  const rivals = rivalsAmong(entries.filter(({ offer }) => offer?.outcome === "implement"));
  const wanted = entries.filter(({ item, isUnjudged }) => chosen[item.key] ?? !isUnjudged);
  const ticked = withoutRivals(
    wanted.map(({ item }) => item.key),
    rivals,
  );
  const isTicked = ({ item }: Entry): boolean => ticked.has(item.key);
  function tick(item: Item, isOn: boolean): void {
    // Unticking one must not tick its rival, which the person has not chosen.
    const off = (rivals.get(item.key) ?? []).map(({ key }) => [key, false]);
    setChosen((now) => ({ ...now, ...Object.fromEntries(off), [item.key]: isOn }));
  }
  const decided = entries.filter(isTicked).flatMap((entry) => entry.offer ?? []);
  const isAllLeft =
    !bulk.decision && planned !== undefined && keys.length === 0 && !entries.some(({ offer }) => offer);
  const unexplained = keys.length;
  return (
    <Dialog
      title={bulk.decision ? `${ADVICE[bulk.decision]} together` : "Accept recommendations"}
      detail={count(bulk.items.length, "item")}
      className="bulk"
      onClose={onClose}
    >
      <DialogForm
        onSubmit={() => {
          onClose();
          onDecide(decided);
          if (reason) setTyped(undefined);
        }}
        actions={
          isAllLeft ? (
            <>
              <p className="grow meta clip">None of these can be accepted together. Open each one.</p>
              <Button ref={confirm} onClick={onClose}>
                Close
              </Button>
            </>
          ) : (
            <>
              <p className="grow meta clip">Nothing is sent until you publish. One Undo takes it all back.</p>
              <Button ref={confirm} type="submit" look="primary" keys="↵" disabled={decided.length === 0}>
                {bulk.decision ? ADVICE[bulk.decision] : "Decide"} {count(decided.length, "item")}
              </Button>
            </>
          )
        }
      >
        <ProblemNote problem={problem}>
          <Button size="small" onClick={() => setProblem(undefined)}>
            Try again
          </Button>
        </ProblemNote>
        {!planned && !problem && <Loading>Reading the items…</Loading>}
        {unexplained > 0 && (
          <Field
            ref={field}
            label="Reason"
            placeholder="Say why the code stays as it is"
            hint={`For the ${count(unexplained, "item that has", "items that have")} no reply yet.`}
            value={reason}
            onChange={(text) => setTyped({ keys, text })}
          />
        )}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it. */}
        <div className="stack loose bulk-plan" tabIndex={0}>
          {DECISIONS.map((decision) => (
            <Entries
              key={decision}
              title={ADVICE[decision]}
              entries={entries.filter((entry) => !entry.isUnjudged && entry.offer?.outcome === decision)}
              {...{ isTicked, tick, rivals }}
            />
          ))}
          <Entries
            title={ADVICE.applies}
            remark="Read each change, and tick those to implement."
            entries={entries.filter((entry) => entry.isUnjudged)}
            {...{ isTicked, tick, rivals }}
          />
          <Entries
            title="Left for you"
            entries={entries.filter((entry) => !entry.offer)}
            {...{ isTicked, tick, rivals }}
          />
        </div>
      </DialogForm>
    </Dialog>
  );
}

type EntriesProps = {
  title: string;
  remark?: string;
  entries: Entry[];
  isTicked: (entry: Entry) => boolean;
  tick: (item: Item, isOn: boolean) => void;
  rivals: Map<string, Item[]>;
};

function Entries({ title, remark, entries, isTicked, tick, rivals }: EntriesProps): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  if (entries.length === 0) return null;
  return (
    <Part title={title} count={entries.length} remark={remark}>
      <ul className="card">
        {entries.slice(0, limit).map((entry) => {
          const { item, note, offer, diff } = entry;
          const { key, at, row, pull } = item;
          const others = (rivals.get(key) ?? []).map(({ row }) => `“${row.title}” (${row.author.login})`);
          return (
            <li key={key} className="bulk-entry">
              {offer ? (
                <>
                  <input
                    id={`tick ${key}`}
                    type="checkbox"
                    className="tick-box"
                    checked={isTicked(entry)}
                    onChange={(event) => tick(item, event.target.checked)}
                  />
                  <label htmlFor={`tick ${key}`} className="clip">
                    {row.follow_up_title ?? <Title row={row} />}
                  </label>
                </>
              ) : (
                <>
                  <SeverityMark severity={row.severity} />
                  <span className="clip">{row.follow_up_title ?? <Title row={row} />}</span>
                </>
              )}
              <span className="meta clip">
                {pullName(pull)} · {placeOf(row)} · {row.author.login}
              </span>
              {others.length > 0 ? (
                <p className="meta warn">
                  Overlaps {listed(others)}. Only one can be ticked, and the other keeps waiting.
                </p>
              ) : (
                row.disagrees_with.length > 0 && (
                  <p className="meta warn">
                    Disagrees with {listed(rivalsOf(item).map((rival) => rival.row.author.login))}.
                  </p>
                )
              )}
              {note && <p className={offer?.outcome === "decline" ? "bulk-reply" : "meta"}>{note}</p>}
              {diff && (
                <div className="card bulk-diff">
                  <Diff files={diff} source={{ fix: at }} hidesOnlyPath={row.path ?? undefined} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {entries.length > limit && (
        <Button look="quiet" size="small" onClick={() => setLimit(limit + PAGE)}>
          Show more of the other {entries.length - limit}
        </Button>
      )}
    </Part>
  );
}
