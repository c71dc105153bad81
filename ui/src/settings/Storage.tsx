// What Redress keeps on disk, and the way to free it.

import { BrushCleaning, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { Cleaned, RepoUse } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { Loading } from "../parts/States";
import { useCommand } from "../queries";
import { Group } from "./Group";
import { KeptIn } from "./KeptIn";
import { Page } from "./Page";
import { useOnDemand } from "./useOnDemand";

const ACTIONS = declareActions("Settings", {
  clean: { name: "Clean up clones and work trees", icon: BrushCleaning },
});

function bytes(size: number): string {
  if (size < 1e6) return `${Math.ceil(size / 1e3)} kB`;
  return size < 1e9 ? `${(size / 1e6).toFixed(1)} MB` : `${(size / 1e9).toFixed(1)} GB`;
}

export function Storage(): ReactNode {
  const { answer: disk, problem, ask } = useOnDemand("disk_use");
  const cleaning = useCommand("clean");
  const clean = (repo: string | null): void => cleaning.mutate({ repo }, { onSettled: ask });
  useActions(ACTIONS, { clean: !cleaning.isPending && (() => clean(null)) });
  return (
    <Page
      title="Storage"
      about={`${disk ? `Redress uses ${bytes(disk.total)}.` : ""} Cleaning up never touches unpublished work.`}
      actions={
        <Button icon={BrushCleaning} isBusy={cleaning.isPending} onClick={() => clean(null)}>
          Clean up
        </Button>
      }
    >
      <ProblemNote problem={problem ?? cleaning.error} />
      {cleaning.data && <Outcome cleaned={cleaning.data} />}
      {!disk && !problem && <Loading>Measuring…</Loading>}
      {disk && (
        <>
          <Group title="Repositories">
            {disk.repos.length === 0 ? (
              <p className="dim">No clones. Redress makes one when it first needs a repository's code.</p>
            ) : (
              <Clones repos={disk.repos} onRemove={cleaning.isPending ? undefined : clean} />
            )}
            <p className="meta">
              A clone goes by itself after 30 days with no open pull request, and a work tree after 30 days
              with no check. Either is made again when it is needed.
            </p>
          </Group>
          <Group title="Other">
            <Amount name="Database" hint="Synced feedback, fixes, drafts and history" size={disk.database} />
            <Amount name="The rest" hint="Agents' checkouts and the sample project" size={disk.other} />
          </Group>
          <KeptIn path={disk.path} />
        </>
      )}
    </Page>
  );
}

function Clones({ repos, onRemove }: { repos: RepoUse[]; onRemove?: (repo: string) => void }): ReactNode {
  const cell = (size: number): ReactNode => <td className={size ? "" : "dim"}>{size ? bytes(size) : "–"}</td>;
  return (
    <table className="disk">
      <thead>
        <tr className="meta">
          <th scope="col">Repository</th>
          <th scope="col">Clone</th>
          <th scope="col">Work tree</th>
          <th scope="col">Your edits</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {repos.map(({ host, repo, clone, check_tree, editor_trees }) => (
          <tr key={`${host}/${repo}`}>
            <th scope="row">
              <p className="medium clip">{repo}</p>
              <p className="meta clip">{host === "local" ? "Local branches" : host}</p>
            </th>
            {cell(clone)}
            {cell(check_tree)}
            {cell(editor_trees)}
            <td>
              <IconButton
                label={`Remove the clone of ${repo}`}
                icon={Trash2}
                disabled={!onRemove}
                onClick={() => onRemove?.(repo)}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Amount({ name, hint, size }: { name: string; hint: string; size: number }): ReactNode {
  return (
    <div className="row disk-amount">
      <div className="grow">
        <p className="medium">{name}</p>
        <p className="meta">{hint}</p>
      </div>
      {bytes(size)}
    </div>
  );
}

function Outcome({ cleaned }: { cleaned: Cleaned }): ReactNode {
  return (
    <>
      <Note>
        <p className="medium">
          {cleaned.removed.length > 0 ? `Freed ${bytes(cleaned.freed)}.` : "Nothing was removed."}
        </p>
        {cleaned.kept.map(({ repo, reason }) => (
          <p key={repo + reason}>
            Kept {repo}: {reason}
          </p>
        ))}
      </Note>
      {cleaned.problems.map((problem) => (
        <ProblemNote key={problem.cause} problem={problem} />
      ))}
    </>
  );
}
