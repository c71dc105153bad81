// The fixes that begin by choosing a commit: one that the person pushed, and one to reword.

import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CommitId, CommitInfo, FixView } from "../generated/wire";
import { Button } from "../parts/Button";
import { MainButton } from "../parts/Dialog";
import { Segments } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { storedKey } from "../place";
import { useAnswer, useCommand } from "../queries";
import { useStored } from "../stored";
import { short } from "../words";
import type { FixMethodProps } from "./FixDialog";

type Props = FixMethodProps & { fix: FixView | null | undefined };

function CommitList({
  commits,
  value,
  onChange,
}: {
  commits: CommitInfo[];
  value: CommitId | undefined;
  onChange: (id: CommitId) => void;
}): ReactNode {
  const options = commits.toReversed().map(({ id, subject }) => ({
    value: id,
    label: (
      <>
        <code className="dim">{short(id)}</code> <span className="clip">{subject}</span>
      </>
    ),
  }));
  return (
    <Segments
      className="card commit-list"
      label="Commit"
      value={value ?? ""}
      options={options}
      onChange={onChange}
    />
  );
}

export function Pushed({ at, fix, isSaving, onSave, beforeSave }: Props): ReactNode {
  const browse = useAnswer("browse", { pull: at.pull });
  const state = useAnswer("state", null);
  const sync = useCommand("sync_now");
  const [commit, setCommit] = useState(fix?.commit?.id);
  if (!browse.data) return <QueryFallback query={browse} loading="Reading the commits…" />;
  return (
    <>
      <div className="pane-body stack">
        <p className="row">
          <span className="grow">Choose the commit that holds the fix. The reply will name it.</span>
          <Button size="small" icon={RefreshCw} isBusy={sync.isPending} onClick={() => sync.mutate(null)}>
            Look for new commits
          </Button>
        </p>
        <ProblemNote problem={sync.error ?? browse.error ?? state.data?.sync.problems[0]} />
        <CommitList commits={browse.data.commits} value={commit} onChange={setCommit} />
      </div>
      {beforeSave}
      <footer className="pane-footer dialog-actions">
        <MainButton
          disabled={!commit}
          isBusy={isSaving}
          onClick={() => commit && onSave({ kind: "pushed", commit })}
        >
          Use this commit
        </MainButton>
      </footer>
    </>
  );
}

export function Reword({ at, fix, isSaving, onSave, beforeSave }: Props): ReactNode {
  const browse = useAnswer("browse", { pull: at.pull });
  const [typed, setTyped] = useStored<Record<CommitId, string>>(storedKey(at, "messages"), {});
  const [chosen, setChosen] = useState<CommitId | undefined>(Object.keys(typed).at(-1) ?? fix?.commit?.id);
  if (!browse.data) return <QueryFallback query={browse} loading="Reading the commits…" />;
  const commits = browse.data.commits.filter((one) => !one.is_merge && !one.is_fixup);
  const commit = commits.find(({ id }) => id === chosen);
  const message =
    commit && (typed[commit.id] ?? (fix?.commit?.id === commit.id ? fix.message : null) ?? commit.message);
  const isChanged = commit && message?.trim() && message.trim() !== commit.message.trim();
  return (
    <>
      <div className="pane-body stack">
        <p>Choose the commit whose message should change.</p>
        <CommitList commits={commits} value={chosen} onChange={setChosen} />
        {commit && (
          <textarea
            className="field mono"
            aria-label="Commit message"
            rows={9}
            value={message}
            onChange={(event) => setTyped({ ...typed, [commit.id]: event.target.value })}
          />
        )}
      </div>
      {beforeSave}
      <footer className="pane-footer dialog-actions">
        <MainButton
          disabled={!isChanged}
          isBusy={isSaving}
          onClick={() =>
            commit && message && onSave({ kind: "reword", commit: commit.id, message }, () => setTyped({}))
          }
        >
          Save message
        </MainButton>
      </footer>
    </>
  );
}
