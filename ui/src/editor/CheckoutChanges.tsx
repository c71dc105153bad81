// The changes in the person's own clone: linking it, reading it, and its hunks with their tick boxes.

import { useQuery } from "@tanstack/react-query";
import { FolderGit2, FolderOpen, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Path } from "../code/Code";
import { DiffSize } from "../code/Diff";
import { DiffLines } from "../code/DiffLines";
import { pickFolder } from "../core";
import type { CheckoutHunk, CheckoutView, PullKey } from "../generated/wire";
import { Button } from "../parts/Button";
import { MainButton } from "../parts/Dialog";
import { Field } from "../parts/Fields";
import { Note, ProblemNote } from "../parts/Note";
import { Empty, QueryFallback } from "../parts/States";
import { queryFor, useAction, useAnswer, useCommand } from "../queries";
import { count, pullLabel } from "../words";

type Props = { pull: PullKey; children: (view: CheckoutView, about: ReactNode) => ReactNode };

/** Shows `children` once there are hunks to choose from. `about` says where they come from. */
export function CheckoutChanges({ pull, children }: Props): ReactNode {
  const query = useQuery({ ...queryFor("checkout_changes", { pull }), gcTime: 0 });
  const view = query.data;
  if (view === undefined || query.error)
    return <QueryFallback query={query} loading="Reading your checkout…" />;
  if (view === null) return <LinkClone pull={pull} />;
  const again = (
    <Button size="small" icon={RefreshCw} isBusy={query.isFetching} onClick={() => query.refetch()}>
      Read it again
    </Button>
  );
  const notes = [view.note, ...view.left_out].map(
    (text) =>
      text && (
        <Note key={text} tone="warn">
          {text}
        </Note>
      ),
  );
  const taken = view.taken.length > 0 ? `The fixes of ${count(view.taken.length, "item")} hold` : undefined;
  if (view.hunks.length === 0) {
    const text = taken
      ? `${taken} all of its changes.`
      : `Edit or commit in ${view.path}, and the changes show here.`;
    return (
      <Empty icon={FolderGit2} title="Your checkout has nothing new" text={text}>
        {notes}
        {again}
      </Empty>
    );
  }
  return children(
    view,
    <>
      <p className="row">
        <span className="grow dim">
          Uncommitted edits and unpushed commits in <code>{view.path}</code>, which is only read.
          {taken && ` ${taken} the rest.`}
        </span>
        {again}
      </p>
      {notes}
    </>,
  );
}

function LinkClone({ pull }: { pull: PullKey }): ReactNode {
  const repo = pullLabel(pull).replace(/#\d+$/, "");
  const isSample = useAnswer("state", null).data?.is_sample;
  const [folder, setFolder] = useState("");
  const link = useCommand("set_setting");
  const pick = useAction(async () => setFolder((await pickFolder(`Your clone of ${repo}`)) ?? folder));
  if (isSample) {
    const text = "In the sample project, acme/shop#482 has a clone with some edits in it.";
    return <Empty icon={FolderGit2} title="There is no clone of this branch" text={text} />;
  }
  return (
    <Empty
      icon={FolderGit2}
      title={`Link your clone of ${repo}`}
      text="Redress reads your changes from it, and commits with its identity, hooks and signing."
    >
      <div className="link-clone">
        <Field label="Folder" placeholder="~/code/shop" value={folder} onChange={setFolder} />
      </div>
      <div className="row">
        <Button icon={FolderOpen} isBusy={pick.isPending} onClick={() => pick.mutate()}>
          Choose a folder…
        </Button>
        <MainButton
          disabled={!folder.trim()}
          isBusy={link.isPending}
          onClick={() => link.mutate({ repo, key: "clone", value: folder })}
        >
          Link
        </MainButton>
      </div>
      <ProblemNote problem={link.error ?? pick.error} />
    </Empty>
  );
}

/** `cart.ts:12` with its folder, or the names of whole files. */
export function hunkName({ diff }: CheckoutHunk): string {
  const changed = diff[0]?.hunks.flat().find((line) => line.old === null || line.new === null);
  const isPart = diff.length === 1 && !diff[0]?.note && changed;
  return diff.map(({ path }) => path).join(", ") + (isPart ? `:${changed.old ?? changed.new}` : "");
}

type HunkProps = {
  hunk: CheckoutHunk;
  isTicked: boolean;
  onTick: (isTicked: boolean) => void;
  children: ReactNode;
};

export function Hunk({ hunk, isTicked, onTick, children }: HunkProps): ReactNode {
  const name = hunkName(hunk);
  return (
    <li className={`card checkout-hunk ${isTicked ? "" : "is-left-out"}`}>
      <header className="card-header">
        <label className="row grow">
          <input
            type="checkbox"
            className="tick-box"
            aria-label={name}
            checked={isTicked}
            onChange={(event) => onTick(event.target.checked)}
          />
          <Path path={name} />
          <DiffSize files={hunk.diff} />
        </label>
        {children}
      </header>
      {hunk.diff.map(({ path, note, hunks }) => (
        <figure key={path} className="diff" aria-label={`Changes to ${path}`}>
          {note && (
            <figcaption className="meta">{hunk.diff.length > 1 ? `${path}: ${note}` : note}</figcaption>
          )}
          <DiffLines file={{ path, lines: hunks.flat(), problem: null, open: () => {} }} layout="unified" />
        </figure>
      ))}
    </li>
  );
}
