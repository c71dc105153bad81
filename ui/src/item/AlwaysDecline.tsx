// Turns a decline into a rule, showing what the rule would match as it is typed.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import type { OnItem, Suppression } from "../generated/wire";
import { placeOf } from "../inbox/QueueRow";
import { Button, type ButtonProps } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field, Segments } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { storedKey } from "../place";
import { queryFor, useCommand } from "../queries";
import { store, useTypedText } from "../stored";
import { count, pullLabel } from "../words";
import { DECIDE } from "./actions";

export function AlwaysDecline({ at, ...look }: ButtonProps & { at: OnItem }): ReactNode {
  const [state, setState] = useState<"open" | "added">();
  useActions(DECIDE, { alwaysDecline: !state && (() => setState("open")) });
  if (state === "added") return <span className="meta ok">Rule added</span>;
  return (
    <>
      <Button {...look} onClick={() => setState("open")}>
        Always decline this
      </Button>
      {state === "open" && (
        <Dialog title="Always decline this" onClose={() => setState(undefined)}>
          <RuleForm at={at} onAdded={() => setState("added")} />
        </Dialog>
      )}
    </>
  );
}

type FormProps = {
  at: OnItem;
  /** The rule to start from, in place of the one that the item suggests. */
  proposed?: Suppression | null;
  /** False where the item's pull request can no longer take a commit. */
  canShare?: boolean;
  onAdded: () => void;
};

export function RuleForm({ at, proposed = null, canShare = true, onAdded }: FormProps): ReactNode {
  const [typed, setEdited] = useTypedText<Suppression>(storedKey(at, "rule"));
  const edited = typed ?? proposed;
  const [where, setWhere] = useState<"private" | "shared">("private");
  const trial = useQuery({
    ...queryFor("try_suppression", { ...at, rule: edited }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const add = useCommand("add_suppression");
  const rule = edited ?? trial.data?.rule;
  if (!rule) return <QueryFallback query={trial} loading="Proposing a rule…" />;

  const change = (part: Partial<Suppression>): void => setEdited({ ...rule, ...part });
  const onSuccess = (): void => {
    store(storedKey(at, "rule"), undefined);
    onAdded();
  };
  const matches = trial.data?.matches ?? [];
  return (
    <DialogForm
      onSubmit={() => add.mutate({ pull: at.pull, rule, shared: where === "shared" }, { onSuccess })}
      actions={<MainButton isBusy={add.isPending}>Add rule</MainButton>}
    >
      <Field
        label="The comment contains"
        required
        value={rule.pattern}
        onChange={(pattern) => change({ pattern })}
      />
      <div className="rule-conditions">
        <Field
          label="The path contains"
          placeholder="Any path"
          value={rule.file ?? ""}
          onChange={(file) => change({ file: file || null })}
        />
        <Field
          label="Category"
          placeholder="Any category"
          value={rule.category ?? ""}
          onChange={(category) => change({ category: category || null })}
        />
      </div>
      <Field label="Reason" required value={rule.reason} onChange={(reason) => change({ reason })} />
      <div className="labelled">
        <p className="medium" role="status">
          Matches {count(matches.length, "current item")}
        </p>
        {matches.length > 0 && (
          <ul className="card rule-matches" aria-label="Matches">
            {matches.map(({ pull, row }) => (
              <li key={`${pull} ${row.id}`} className="row item-duplicate">
                <span className="grow clip">{row.title}</span>
                <span className="meta clip" title={pullLabel(pull)}>
                  {placeOf(row)} · {row.author.login}
                </span>
              </li>
            ))}
          </ul>
        )}
        <p className="meta">A person's comment that matches is still shown to you.</p>
      </div>
      <div className="labelled">
        <div hidden={!canShare}>
          <Segments
            label="Where the rule is kept"
            value={where}
            onChange={setWhere}
            options={[
              { value: "private", label: "Keep it private" },
              { value: "shared", label: "Share with the repository" },
            ]}
          />
        </div>
        <p className="meta">
          {where === "shared"
            ? `Added to .claude/review-suppressions.yml, in a commit that goes out when you publish ${pullLabel(at.pull)}.`
            : "Kept on this machine. Remove it in the repository's settings."}
        </p>
      </div>
      <ProblemNote problem={add.error ?? trial.error} />
    </DialogForm>
  );
}
