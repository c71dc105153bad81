// Notes: as they are written, as they stand, and as the history of earlier reviews.

import { Fragment, type ReactNode, useEffect, useRef } from "react";
import { Prose } from "../code/Prose";
import type { Note, NoteView, PastReview } from "../generated/wire";
import { keyName, MOD_ENTER } from "../keys";
import { Button } from "../parts/Button";
import { ago, count } from "../words";
import { StateWord } from "./states";
import type { Reviewing } from "./useReview";

function placeOf({ path, lines, on_old_side }: Note): string {
  if (path === null) return "the whole";
  if (path === "") return "the commit message";
  if (!lines) return "the file";
  const numbers = lines.start === lines.end ? `line ${lines.end}` : `lines ${lines.start}–${lines.end}`;
  return on_old_side ? `deleted ${numbers}` : numbers;
}

type Props = { review: Reviewing; where: (note: Note) => boolean };

export function Notes({ review, where }: Props): ReactNode {
  const notes = review.notes.filter(({ note }) => where(note));
  const draft = review.draft && where(review.draft) ? review.draft : undefined;
  if (notes.length === 0 && !draft) return null;
  return (
    <div className="stack review-notes">
      {notes.map(({ note, html }) => (
        <div key={note.number} className="review-note">
          <header className="row">
            <strong>You</strong>
            <span className="meta grow">Note on {placeOf(note)}</span>
            {review.canEdit && (
              <>
                <Button look="quiet" size="small" onClick={() => review.write(note)}>
                  Edit
                </Button>
                <Button look="quiet" size="small" onClick={() => review.deleteNote(note)}>
                  Delete
                </Button>
              </>
            )}
          </header>
          <Prose html={html} path={note.path} />
        </div>
      ))}
      {draft && <Editor key={draft.number} review={review} note={draft} />}
    </div>
  );
}

function Editor({ review, note }: { review: Reviewing; note: Note }): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);
  return (
    <div className="stack review-note is-editing">
      <header className="row">
        <strong>You</strong>
        <span className="meta">Note on {placeOf(note)}</span>
        {note.lines && <span className="meta clip push">Shift-click a line number for a range</span>}
      </header>
      <textarea
        ref={field}
        aria-label="Note"
        placeholder="What should change? A suggestion block gives the fix."
        rows={Math.max(2, note.text.split("\n").length)}
        value={note.text}
        onChange={(event) => review.write({ ...note, text: event.target.value })}
        onKeyDown={(event) => {
          if (!["mod+enter", "escape"].includes(keyName(event))) return;
          event.preventDefault();
          review.closeNote();
        }}
      />
      <div className="row">
        <Button look="quiet" size="small" className="push" onClick={() => review.deleteNote(note)}>
          Delete
        </Button>
        <Button size="small" keys={MOD_ENTER} onClick={review.closeNote}>
          Save note
        </Button>
      </div>
    </div>
  );
}

type PastProps = { title: string; reviews: PastReview[]; isOpen?: boolean };

export function PastReviews({ title, reviews, isOpen }: PastProps): ReactNode {
  const written = (review: PastReview): NoteView[] => review.notes.filter(({ note }) => note.text.trim());
  return (
    <details className="past-reviews" open={isOpen}>
      <summary className="meta">
        {title}: {reviews.length}, with {count(reviews.flatMap(written).length, "note")}
      </summary>
      <div className="stack">
        {reviews.map((review) => (
          <Fragment key={review.id}>
            <p className="row meta">
              <StateWord state={review.status} />
              <span className="grow clip">{review.title}</span>
              {ago(review.started_at)}
            </p>
            {written(review).map(({ note, html }) => (
              <div key={note.number} className="review-note">
                <p className="meta clip">
                  On {placeOf(note)} {note.path && `${note.lines ? "of " : ""}${note.path}`}
                </p>
                <Prose html={html} path={note.path} />
              </div>
            ))}
          </Fragment>
        ))}
      </div>
    </details>
  );
}
