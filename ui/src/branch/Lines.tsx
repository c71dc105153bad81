// A hunk whose line numbers take notes, unified or side by side.

import { Fragment, type MouseEvent, type ReactNode, useState } from "react";
import { kindOf, MoreLines, useDiffText } from "../code/DiffParts";
import type { DiffLine, Note } from "../generated/wire";
import { Notes } from "./Notes";
import type { Reviewing } from "./useReview";

/** A longer hunk waits for a click, so that a huge change does not stall the window. */
const FIRST_LINES = 400;

export type Layout = "unified" | "split" | "plain";

const numberOf = (line: DiffLine, note: Note): number | null => (note.on_old_side ? line.old : line.new);
export const endsAt = (note: Note, line: DiffLine): boolean => numberOf(line, note) === note.lines?.end;

type Props = {
  path: string;
  hunk: DiffLine[];
  layout: Layout;
  review: Reviewing;
  /** The old side is an earlier version of the stack, which takes no notes. */
  isComparison: boolean;
};

export function Lines({ path, hunk, layout, review, isComparison }: Props): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const { draft } = review;
  const notes = [...review.notes.map(({ note }) => note), ...(draft ? [draft] : [])].filter(
    (note) => note.path === path && !(isComparison && note.on_old_side),
  );
  const hasLateNote = notes.some((note) => hunk.slice(FIRST_LINES).some((line) => endsAt(note, line)));
  const lines = isWhole || hasLateNote ? hunk : hunk.slice(0, FIRST_LINES);
  const textOf = useDiffText(lines, path);

  function pick(event: MouseEvent, number: number, on_old_side: boolean): void {
    const from = event.shiftKey && draft?.path === path && draft.on_old_side === on_old_side && draft.lines;
    if (draft && from) {
      const range = { start: Math.min(from.start, number), end: Math.max(from.start, number) };
      review.write({ ...draft, lines: number < from.start ? { ...range, end: from.end } : range });
    } else {
      review.addNote({ path, lines: { start: number, end: number }, on_old_side });
    }
  }

  function row(index: number | undefined, numbers: ("old" | "new")[]): ReactNode {
    const line = index === undefined ? undefined : lines[index];
    if (!line || index === undefined) return <div className="code-line is-absent" />;
    const isOld = line.new === null;
    const number = line.new ?? line.old ?? 0;
    const isNoted = notes.some((note) => {
      const at = numberOf(line, note);
      return at !== null && note.lines && note.lines.start <= at && at <= note.lines.end;
    });
    return (
      <div className={`code-line ${kindOf(line)}`}>
        <button
          type="button"
          className={`line-numbers ${isNoted ? "is-noted" : ""}`}
          aria-label={`Note on ${isOld ? "deleted " : ""}line ${number}`}
          disabled={!review.canEdit || path === "" || (isOld && isComparison)}
          onClick={(event) => pick(event, number, isOld)}
        >
          {numbers.map((name) => (
            <span key={name} className="code-number">
              {line[name]}
            </span>
          ))}
        </button>
        {textOf(line, index)}
      </div>
    );
  }

  const rows = layout === "split" ? pairs(lines) : lines.map((_, index) => [index, index]);
  return (
    <div className={`code review-lines is-${layout}`}>
      <div className="code-lines">
        {rows.map(([left, right]) => {
          const shown = [left, right].flatMap((index) => (index === undefined ? [] : (lines[index] ?? [])));
          const isHere = (note: Note): boolean =>
            notes.includes(note) && shown.some((line) => endsAt(note, line));
          return (
            <Fragment key={`${left} ${right}`}>
              {layout === "split" ? (
                <div className="line-pair">
                  {row(left, ["old"])}
                  {row(right, ["new"])}
                </div>
              ) : (
                row(left, layout === "plain" ? ["new"] : ["old", "new"])
              )}
              {notes.some(isHere) && <Notes review={review} where={isHere} />}
            </Fragment>
          );
        })}
      </div>
      <MoreLines hidden={hunk.length - lines.length} onShow={() => setIsWhole(true)} />
    </div>
  );
}

/** The indexes of the lines that stand side by side. */
function pairs(lines: DiffLine[]): (number | undefined)[][] {
  const rows: (number | undefined)[][] = [];
  let alone: (number | undefined)[][] = [];
  lines.forEach((line, index) => {
    const partner = line.old === null ? alone.shift() : undefined;
    if (partner) {
      partner[1] = index;
      return;
    }
    const row = [line.old === null ? undefined : index, line.new === null ? undefined : index];
    rows.push(row);
    if (line.new === null) alone.push(row);
    else alone = [];
  });
  return rows;
}
