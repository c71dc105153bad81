// What a review adds to a file's diff: line numbers that take notes, and the notes under their lines.

import type { MouseEvent } from "react";
import type { Margin } from "../code/Run";
import type { DiffLine, Note } from "../generated/wire";
import { Notes } from "./Notes";
import type { Reviewing } from "./useReview";

const numberOf = (line: DiffLine, note: Note): number | null => (note.on_old_side ? line.old : line.new);
export const endsAt = (note: Note, line: DiffLine): boolean => numberOf(line, note) === note.lines?.end;

/** In a comparison the old side is an earlier version of the stack, which takes no notes. */
export function marginOf(path: string, review: Reviewing, isComparison: boolean): Margin {
  const { draft } = review;
  const notes = [...review.notes.map(({ note }) => note), ...(draft ? [draft] : [])].filter(
    (note) => note.path === path && !(isComparison && note.on_old_side),
  );

  function pick(event: MouseEvent, number: number, on_old_side: boolean): void {
    const from = event.shiftKey && draft?.path === path && draft.on_old_side === on_old_side && draft.lines;
    if (draft && from) {
      const range = { start: Math.min(from.start, number), end: Math.max(from.start, number) };
      review.write({ ...draft, lines: number < from.start ? { ...range, end: from.end } : range });
    } else {
      review.addNote({ path, lines: { start: number, end: number }, on_old_side });
    }
  }

  return {
    numbers(line, cells) {
      const isOld = line.new === null;
      const number = line.new ?? line.old ?? 0;
      const isNoted = notes.some((note) => {
        const at = numberOf(line, note);
        return at !== null && note.lines && note.lines.start <= at && at <= note.lines.end;
      });
      return (
        <span className={`line-numbers ${isNoted ? "is-noted" : ""}`}>
          {cells}
          <button
            type="button"
            aria-label={`Note on ${isOld ? "deleted " : ""}line ${number}`}
            disabled={!review.canEdit || path === "" || (isOld && isComparison)}
            onClick={(event) => pick(event, number, isOld)}
          />
        </span>
      );
    },
    hasNotes: (line) => notes.some((note) => endsAt(note, line)),
    notes: (lines) => (
      <Notes
        review={review}
        where={(note) => notes.includes(note) && lines.some((line) => endsAt(note, line))}
      />
    ),
  };
}
