// Imports findings into a pull request or a branch, from files that are chosen or dropped, or from pasted text.

import { FileUp } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, DialogForm, MainButton } from "../parts/Dialog";
import { TextArea } from "../parts/Fields";
import { useNavigation } from "../place";
import { useAction } from "../queries";
import { useTypedText } from "../stored";
import { OutcomeCard } from "./OutcomeCard";
import { importAll, pasted, type Source } from "./sources";
import { useDrop } from "./useDrop";
import "./import.css";

type Props = { pull: PullKey; title: string; onClose: () => void };

export function ImportFindings({ pull, title, onClose }: Props): ReactNode {
  const { go } = useNavigation();
  const [text = "", setText] = useTypedText<string>(`${pull} import`);
  const picker = useRef<HTMLInputElement>(null);
  const run = useAction((files: Source[]) => importAll(pull, files));
  const take = (files: Iterable<Source>): void => {
    const list = [...files];
    if (list.length > 0 && !run.isPending) run.mutate(list);
  };
  const isOver = useDrop(take);

  const outcomes = run.data ?? [];
  const findings = outcomes.flatMap((outcome) => outcome.imported?.findings ?? []);
  const first = findings.find((finding) => finding.is_new) ?? findings[0];
  const show = (): void => {
    onClose();
    go({ screen: "inbox", scope: { pull }, cursor: first && { pull, id: first.id } });
  };

  if (findings.length > 0) {
    return (
      <Dialog title="Import findings" detail={title} className="import" onClose={onClose}>
        <DialogForm
          key="outcomes"
          onSubmit={show}
          actions={
            <>
              <Button onClick={() => run.reset()}>Import more</Button>
              <MainButton autoFocus>Show in the inbox</MainButton>
            </>
          }
        >
          {outcomes.map((outcome) => (
            <OutcomeCard key={outcome.name} outcome={outcome} />
          ))}
        </DialogForm>
      </Dialog>
    );
  }

  // Text that could not be read stays in its field, to be corrected.
  async function submit(): Promise<void> {
    const done = await run.mutateAsync([pasted(text)]);
    if (done.some((outcome) => outcome.imported?.findings.length)) setText(undefined);
  }
  return (
    <Dialog title="Import findings" detail={title} className="import" onClose={onClose}>
      <DialogForm
        onSubmit={submit}
        actions={
          <MainButton disabled={!text.trim()} isBusy={run.isPending}>
            Import
          </MainButton>
        }
      >
        <TextArea
          label="Review text"
          className="mono"
          rows={7}
          spellCheck={false}
          placeholder="Paste a review, a failing log, or any of the formats below"
          value={text}
          onChange={setText}
          onPaste={(event) => take(event.clipboardData.files)}
        />
        <div className={`import-drop ${isOver ? "is-over" : ""}`}>
          <div className="row">
            <span className="dim">Drop files here, or</span>
            <Button icon={FileUp} disabled={run.isPending} onClick={() => picker.current?.click()}>
              Choose files…
            </Button>
          </div>
          <p className="meta">Findings in Markdown or JSON, git-review feedback, or a tuicr review</p>
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={(event) => {
              take(event.target.files ?? []);
              // Choosing the same file again must count as a change.
              event.target.value = "";
            }}
          />
        </div>
        {outcomes.map((outcome) => (
          <OutcomeCard key={outcome.name} outcome={outcome} />
        ))}
      </DialogForm>
    </Dialog>
  );
}
