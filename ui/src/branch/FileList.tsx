// The files of the review that is shown, under the stacks.

import { MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import type { ReviewView } from "../generated/wire";
import { FileName, FileSize, nameOf } from "./FileCard";
import type { Reviewing } from "./useReview";

type Props = {
  view: ReviewView;
  review: Reviewing;
  current: string | undefined;
  onSelect: (path: string) => void;
  onMark: (path: string, isReviewed: boolean) => void;
};

export function FileList({ view, review, current, onSelect, onMark }: Props): ReactNode {
  const files = new Map(view.files.map((file) => [file.path, file]));
  return (
    <>
      <header className="branch-heading">
        <h2>{view.message === null ? "Files in this review" : "Files in this stack"}</h2>
        <span className="dim figure push">
          {view.paths.filter(review.isReviewed).length} of {view.paths.length} reviewed
        </span>
      </header>
      <ul className="file-list" aria-label="Files">
        {view.paths.map((path) => {
          const notes = review.notes.filter(({ note }) => note.path === path).length;
          return (
            <li key={path} className={`row ${path === current ? "is-cursor" : ""}`}>
              <input
                type="checkbox"
                className="tick-box"
                aria-label={`${nameOf(path)} is reviewed`}
                checked={review.isReviewed(path)}
                disabled={!review.canEdit}
                onChange={(event) => onMark(path, event.target.checked)}
              />
              <button type="button" className="row grow" onClick={() => onSelect(path)}>
                <FileName path={path} />
                <span className="row meta warn push">
                  {notes > 0 && (
                    <>
                      <MessageSquareText aria-label="Notes" /> {notes}
                    </>
                  )}
                </span>
                <FileSize file={files.get(path)} />
              </button>
            </li>
          );
        })}
      </ul>
    </>
  );
}
