// One file of a review, or its commit message, with its mark and its notes.

import { ChevronDown, ChevronRight, MessageSquarePlus } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Path } from "../code/Code";
import { DiffSize } from "../code/Diff";
import { DiffLines } from "../code/DiffLines";
import { isGap, type Layout } from "../code/rows";
import { useFile } from "../code/useFile";
import type { DiffSource, FileDiff, Note } from "../generated/wire";
import { IconButton } from "../parts/Button";
import { endsAt, marginOf } from "./margin";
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
  source: DiffSource;
  review: Reviewing;
  isComparison: boolean;
  /** False for a file that only an earlier version of the stack changed. */
  isPart: boolean;
  isOpen: boolean;
  isCurrent: boolean;
  onToggle: () => void;
  onMark: (isReviewed: boolean) => void;
};

export function FileCard(props: Props): ReactNode {
  const { path, file, message, layout, isComparison, isPart, isOpen, isCurrent } = props;
  const review = isPart ? props.review : { ...props.review, canEdit: false };
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isCurrent) card.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);

  const shown = useFile(file, props.source);
  const isInline = (note: Note): boolean =>
    !(isComparison && note.on_old_side) && shown.lines.some((line) => !isGap(line) && endsAt(note, line));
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
              className="tick-box"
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
          {path === "" && shown.lines.length === 0 && <pre className="review-message">{message}</pre>}
          {path !== "" && !file && <p className="meta review-remark">No change since your last review.</p>}
          {shown.lines.length > 0 && (
            <DiffLines file={shown} layout={layout} margin={marginOf(path, review, isComparison)} />
          )}
        </>
      )}
    </section>
  );
}
