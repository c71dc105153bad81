// A repository's private suppression rules, and the form that adds one.

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Suppression } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import { useTypedText } from "../stored";
import { Group } from "./Group";

export function PrivateRules({ repo, rules }: { repo: string; rules: Suppression[] }): ReactNode {
  const remove = useCommand("remove_suppression");
  const [isAdding, setIsAdding] = useState(false);
  return (
    <Group title="Private rules">
      <div className="row">
        <p className="grow dim">
          {rules.length === 0
            ? "None yet. Add one here, or choose “Always decline this” after a decline."
            : "Feedback that matches a rule is recommended for declining, with its reason."}
        </p>
        <Button icon={Plus} onClick={() => setIsAdding(true)}>
          Add a rule
        </Button>
      </div>
      {rules.map((rule) => (
        <div key={JSON.stringify(rule)} className="row">
          <div className="grow">
            <p className="medium">
              “{rule.pattern}”{rule.file && ` in ${rule.file}`}
              {rule.category && `, as ${rule.category}`}
            </p>
            <p className="meta">{rule.reason}</p>
          </div>
          <Button size="small" disabled={remove.isPending} onClick={() => remove.mutate({ repo, rule })}>
            Remove
          </Button>
        </div>
      ))}
      <ProblemNote problem={remove.error} />
      {isAdding && <NewRule repo={repo} onClose={() => setIsAdding(false)} />}
    </Group>
  );
}

function NewRule({ repo, onClose }: { repo: string; onClose: () => void }): ReactNode {
  const add = useCommand("add_private_rule");
  const [pattern = "", setPattern] = useTypedText<string>(`new rule of ${repo} pattern`);
  const [file = "", setFile] = useTypedText<string>(`new rule of ${repo} file`);
  const [reason = "", setReason] = useTypedText<string>(`new rule of ${repo} reason`);
  const onSuccess = (): void => {
    for (const set of [setPattern, setFile, setReason]) set(undefined);
    onClose();
  };
  const rule = { pattern, reason, file: file.trim() || null, category: null };
  return (
    <Dialog title="Add a rule" detail={repo} onClose={onClose}>
      <DialogForm
        onSubmit={() => add.mutate({ repo, rule }, { onSuccess })}
        actions={
          <MainButton disabled={!pattern.trim() || !reason.trim()} isBusy={add.isPending}>
            Add
          </MainButton>
        }
      >
        <Field label="The comment contains" value={pattern} onChange={setPattern} hint="In any letter case" />
        <Field label="The path contains" value={file} onChange={setFile} placeholder="Any file" />
        <Field label="Reason" value={reason} onChange={setReason} hint="It becomes the suggested reply" />
        <ProblemNote problem={add.error} />
      </DialogForm>
    </Dialog>
  );
}
