// One file of a review, or its commit message, with its mark and its notes.

import { ChevronDown, ChevronRight, MessageSquarePlus, UnfoldVertical } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useRef } from "react";
import { Path } from "../code/Code";
import { DiffSize } from "../code/Diff";
import type { DiffLine, FileDiff, Note } from "../generated/wire";
import { IconButton } from "../parts/Button";
import { count } from "../words";
import { endsAt, type Layout, Lines } from "./Lines";
import { Notes } from "./Notes";
import type { Reviewing } from "./useReview";

export const nameOf = (path: string): string => path || "Commit message";

export function FileName({ path }: { path: string }): ReactNode {
  return path ? <Path path={path} /> : <span>{nameOf(path)}</span>;
}

export function FileSize({ file }: { file: FileDiff | undefined }): ReactNode {
  return file && file.added + file.removed > 0 && <DiffSize files={[file]} />;
}

type Props = {
  path: string;
  file: FileDiff | undefined;
  message: string | null;
  layout: Layout;
  review: Reviewing;
  isComparison: boolean;
  /** False for a file that only an earlier version of the stack changed. */
  isPart: boolean;
  isOpen: boolean;
  isCurrent: boolean;
  onToggle: () => void;
  onWhole: (() => void) | undefined;
  onMark: (isReviewed: boolean) => void;
};

export function FileCard(props: Props): ReactNode {
  const { path, file, message, layout, isComparison, isPart, isOpen, isCurrent, onWhole } = props;
  const review = isPart ? props.review : { ...props.review, canEdit: false };
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isCurrent) card.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);

  const hunks = file?.hunks ?? [];
  const isInline = (note: Note): boolean =>
    !(isComparison && note.on_old_side) && hunks.some((hunk) => hunk.some((line) => endsAt(note, line)));
  const gap = (lines: number | undefined): ReactNode =>
    onWhole &&
    lines !== 0 && (
      <button type="button" className="row meta review-gap" onClick={onWhole}>
        <UnfoldVertical />
        {lines ? count(lines, "unchanged line") : "Show the whole file"}
      </button>
    );
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <section
      ref={card}
      className={`card review-file ${isCurrent ? "is-cursor" : ""}`}
      aria-label={nameOf(path)}
    >
      <header className="card-header">
        <button type="button" className="row grow" aria-expanded={isOpen} onClick={props.onToggle}>
          <Chevron className="dim" />
          <FileName path={path} />
          <FileSize file={file} />
        </button>
        {review.canEdit && (
          <IconButton
            label={`Note on ${path || "the commit message"}`}
            icon={MessageSquarePlus}
            onClick={() => review.addNote({ path, lines: null, on_old_side: false })}
          />
        )}
        {isPart && (
          <label className="row meta">
            <input
              type="checkbox"
              className="reviewed-box"
              checked={review.isReviewed(path)}
              disabled={!review.canEdit}
              onChange={(event) => props.onMark(event.target.checked)}
            />
            Reviewed
          </label>
        )}
      </header>
      <Notes review={review} where={(note) => note.path === path && (!isOpen || !isInline(note))} />
      {isOpen && (
        <>
          {file?.note && <p className="meta review-remark">{file.note}</p>}
          {path === "" && hunks.length === 0 && <pre className="review-message">{message}</pre>}
          {path !== "" && !file && <p className="meta review-remark">No change since your last review.</p>}
          {hunks.map((hunk, index) => (
            <Fragment key={`${hunk[0]?.old} ${hunk[0]?.new}`}>
              {gap(skipped(hunks[index - 1], hunk))}
              <Lines path={path} hunk={hunk} layout={layout} review={review} isComparison={isComparison} />
            </Fragment>
          ))}
          {hunks
            .at(-1)
            ?.slice(-3)
            .filter((line) => line.old && line.new).length === 3 && gap(undefined)}
        </>
      )}
    </section>
  );
}

function skipped(above: DiffLine[] | undefined, hunk: DiffLine[]): number {
  const last = Math.max(0, ...(above ?? []).slice(-3).map((line) => line.new ?? 0));
  return (hunk.find((line) => line.new !== null)?.new ?? last + 1) - last - 1;
}
