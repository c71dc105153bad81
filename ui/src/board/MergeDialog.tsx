// Shows a merge as it would go out, read afresh from GitHub, and takes its one confirmation.

import { ArrowUpRight, Combine, GitMerge } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { MergeMessage, MergeMethod, MergeView, Problem, PullKey, RunView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Dialog, MainButton } from "../parts/Dialog";
import { Field, Segments, TextArea, Toggle } from "../parts/Fields";
import { Note, ProblemNote } from "../parts/Note";
import { Empty, Loading } from "../parts/States";
import { useNavigation } from "../place";
import { useCommand } from "../queries";
import { useStored } from "../stored";
import { count, pullLabel, short } from "../words";
import { Obstacles } from "./StandingMark";

const METHODS: Record<MergeMethod, { label: string; verb: string }> = {
  merge: { label: "Merge commit", verb: "Merge" },
  squash: { label: "Squash", verb: "Squash and merge" },
  rebase: { label: "Rebase", verb: "Rebase and merge" },
};

type Props = { pull: PullKey; title: string; onClose: () => void };

export function MergeDialog({ pull, title, onClose }: Props): ReactNode {
  // It is not a query, since what is being confirmed must not change under the person's eyes.
  const preview = useCommand("preview_merge");
  const [merge, wait, resume] = [useCommand("merge"), useCommand("merge_when_ready"), useCommand("resume")];
  const [keepBase, setKeepBase] = useState<number[]>([]);
  const [method, setMethod] = useStored<MergeMethod | undefined>(`${pull} merge method`, undefined);
  const [typed, setTyped] = useStored<Partial<Record<MergeMethod, Partial<MergeMessage>>>>(
    `${pull} merge message`,
    {},
  );
  const [refusedHead, setRefusedHead] = useState<string>();
  const { mutate } = preview;
  useEffect(() => mutate({ pull }), [mutate, pull]);

  function lookAgain(): void {
    for (const command of [merge, wait, resume]) command.reset();
    mutate({ pull });
  }

  function content(): ReactNode {
    const [view, run] = [preview.data, resume.data ?? merge.data];
    if (run) {
      const onResume = (): void => resume.mutate({ pull });
      return <Outcome {...{ run, onResume, onClose }} resume={resume} onRetry={lookAgain} />;
    }
    if (preview.error) {
      return (
        <div className="pane-body">
          <ProblemNote problem={preview.error}>
            <Button size="small" onClick={lookAgain}>
              Try again
            </Button>
          </ProblemNote>
        </div>
      );
    }
    const choice = view?.choices.find((one) => one.method === method) ?? view?.choices[0];
    if (!view || !choice) return <Loading>Asking GitHub what stands in its way…</Loading>;

    // Only the fields that were typed in are kept, so that the other follows GitHub's proposal after a push.
    const own = choice.method ? typed[choice.method] : undefined;
    const edited = own && choice.message ? { ...choice.message, ...own } : null;
    const message = edited ?? choice.message;
    const edit = (change: Partial<MergeMessage>): void => {
      if (choice.method && message) setTyped({ ...typed, [choice.method]: { ...own, ...change } });
    };
    const request = { pull, fingerprint: choice.fingerprint, message: edited, keep_base: keepBase };
    const onError = ({ code }: Problem): void => {
      setRefusedHead(view.head);
      if (code === "preview_changed" || code === "blocked") mutate({ pull });
    };
    const refusal = merge.error ?? wait.error;
    const isBusy = merge.isPending || wait.isPending;
    const isBlocked = choice.blockers.length > 0;
    const later = {
      children: "Merge when ready",
      disabled: isBusy,
      isBusy: wait.isPending,
      onClick: () => {
        merge.reset();
        wait.mutate(request, { onError, onSuccess: onClose });
      },
    };
    const now = (): void => {
      wait.reset();
      merge.mutate(request, { onError, onSuccess: (done) => done.has_landed && setTyped({}) });
    };
    const verb = choice.method
      ? METHODS[choice.method].verb
      : view.uses_queue
        ? "Add to the merge queue"
        : "Merge";
    const methods = view.choices.flatMap((one) => one.method ?? []);
    return (
      <div className="pane">
        <div className="pane-body stack loose">
          {refusal?.code === "preview_changed" && refusedHead && refusedHead !== view.head ? (
            <Note tone="warn">
              <p className="medium">Somebody has pushed, so nothing was sent.</p>
              <p className="note-next">
                The head moved from <code>{short(refusedHead)}</code> to <code>{short(view.head)}</code>. Look
                at it again, and confirm that.
              </p>
            </Note>
          ) : (
            <ProblemNote problem={refusal} />
          )}
          <p>
            {count(view.commits, "commit")} up to <code>{short(view.head)}</code> into{" "}
            <code>{view.base_branch}</code>.{" "}
            {view.uses_queue && "Its merge queue chooses the method and the message."}
          </p>
          {choice.blockers.length + view.warnings.length > 0 && (
            <ul className="card" aria-label="In its way">
              <Obstacles blockers={choice.blockers} warnings={view.warnings} />
            </ul>
          )}
          {choice.method && methods.length > 1 && (
            <div className="row">
              <Segments
                label="Method"
                value={choice.method}
                options={methods.map((value) => ({ value, label: METHODS[value].label }))}
                onChange={setMethod}
              />
            </div>
          )}
          {message && (
            <>
              <Field label="Subject" value={message.title} onChange={(text) => edit({ title: text })} />
              <TextArea label="Message" rows={5} value={message.body} onChange={(body) => edit({ body })} />
            </>
          )}
          <Afterwards view={view} keepBase={keepBase} onKeepBase={setKeepBase} />
          {choice.can_wait && (
            <p className="meta">
              Merge when ready waits for this commit while Redress runs, in the tray too. It is called off if
              the branch moves or new feedback comes.
            </p>
          )}
        </div>
        <div className="pane-footer dialog-actions">
          <Remedy view={view} kinds={choice.blockers.map(({ kind }) => kind)} onClose={onClose} />
          {choice.can_wait && !isBlocked && <Button {...later} />}
          {choice.can_wait && isBlocked ? (
            <MainButton {...later} />
          ) : (
            <MainButton disabled={isBlocked || isBusy} isBusy={merge.isPending} onClick={now}>
              {verb}
            </MainButton>
          )}
        </div>
      </div>
    );
  }

  // A request that is out cannot be called back, and only this dialog tells how it ended.
  const close = (): void => {
    if (![merge, wait, resume].some(({ isPending }) => isPending)) onClose();
  };
  return (
    <Dialog title={`Merge ${pullLabel(pull)}`} detail={title} className="merge-dialog" onClose={close}>
      {content()}
    </Dialog>
  );
}

type AfterwardsProps = { view: MergeView; keepBase: number[]; onKeepBase: (numbers: number[]) => void };

function Afterwards({ view, keepBase, onKeepBase }: AfterwardsProps): ReactNode {
  return (
    <>
      {view.retargets.length > 0 && (
        <div className="stack">
          <p className="medium">
            Afterwards, change the base to <code>{view.base_branch}</code> for
          </p>
          <ul className="stack" aria-label="Afterwards">
            {view.retargets.map(({ number, title }) => (
              <li key={number} className="row">
                <Toggle
                  label={`Change the base of #${number}`}
                  isLabelHidden
                  isOn={!keepBase.includes(number)}
                  onChange={(isOn) =>
                    onKeepBase(isOn ? keepBase.filter((kept) => kept !== number) : [...keepBase, number])
                  }
                />
                <span className="clip">{title}</span> <span className="meta grow">#{number}</span>{" "}
                {keepBase.includes(number) && <span className="meta">Keeps its base</span>}
              </li>
            ))}
          </ul>
        </div>
      )}
      {view.notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </>
  );
}

function Remedy({
  view,
  kinds,
  onClose,
}: {
  view: MergeView;
  kinds: string[];
  onClose: () => void;
}): ReactNode {
  const { go } = useNavigation();
  const publish = (fold: boolean): void => {
    onClose();
    go({ screen: "publish", pull: view.pull, fold });
  };
  if (kinds.some((kind) => ["native_stack", "blocked"].includes(kind))) {
    return (
      <a className="button" href={view.url}>
        Open on GitHub <ArrowUpRight />
      </a>
    );
  }
  if (kinds.includes("unpublished"))
    return <Button onClick={() => publish(false)}>Review and publish</Button>;
  return (
    kinds.includes("fixups") && (
      <Button icon={Combine} onClick={() => publish(true)}>
        Fold fixups…
      </Button>
    )
  );
}

type OutcomeProps = {
  run: RunView;
  resume: { isPending: boolean; error: Problem | null };
  onResume: () => void;
  onRetry: () => void;
  onClose: () => void;
};

function Outcome({ run, resume, onResume, onRetry, onClose }: OutcomeProps): ReactNode {
  const isUnfinished = run.status === "unfinished";
  return (
    <div className="pane">
      <div className="pane-body stack loose">
        {run.has_landed && (
          <Empty icon={GitMerge} title={run.summary} text="The report is kept in History." />
        )}
        {(resume.error ? [resume.error] : run.problems).map((problem) => (
          <ProblemNote key={problem.cause} problem={problem} />
        ))}
      </div>
      <div className="pane-footer dialog-actions">
        {isUnfinished ? (
          <MainButton isBusy={resume.isPending} onClick={onResume}>
            Resume
          </MainButton>
        ) : (
          <MainButton onClick={run.has_landed ? onClose : onRetry}>
            {run.has_landed ? "Done" : "Look at it again"}
          </MainButton>
        )}
      </div>
    </div>
  );
}
