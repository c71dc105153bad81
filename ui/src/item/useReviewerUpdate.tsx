// What the reviewer wrote or changed while the item was open. No decision counts until it has been seen.

import { type ReactNode, useState } from "react";
import { Prose } from "../code/Prose";
import type { ItemView, OnItem, Row } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";

type Request = Pick<Row, "id" | "request">;

export type ReviewerUpdate = {
  note: ReactNode;
  /** False for the first attempt after an update, so that this key press only draws attention to the note. */
  mayDecide: () => boolean;
};

const isSame = (a: Request, b: Request): boolean => a.id === b.id && a.request === b.request;

/** `item` is what the pane shows, which lags behind `at` while a follow-up loads. */
export function useReviewerUpdate(at: OnItem, item: ItemView | undefined): ReviewerUpdate {
  const [read, setRead] = useState<Request>();
  const [stopped, setStopped] = useState<Request>();
  if (item && !read) setRead(item.row);
  if (!item || !read) return { note: null, mayDecide: () => true };

  const { row } = item;
  const wasStopped = stopped !== undefined && isSame(stopped, row);
  const isNew = !isSame(read, row);
  const what =
    row.id === read.id
      ? row.check
        ? "failed in another way"
        : "edited this"
      : row.earlier_ids.includes(read.id)
        ? "wrote again"
        : undefined;
  const comment = item.comments.findLast(({ author }) => author.login === row.author.login);
  return {
    mayDecide() {
      if (row.id !== at.id) return false;
      if (isNew) setStopped(row);
      return !isNew || wasStopped;
    },
    note: isNew && (
      <section className="item-news" aria-label="New on this item">
        <Note
          tone="warn"
          actions={
            <Button size="small" onClick={() => setRead(row)}>
              I have read it
            </Button>
          }
        >
          <p className="medium">
            {what ? `${row.author.login} ${what}` : "The last comment was deleted"} while you had the item
            open.
          </p>
          {what && comment && <Prose html={comment.html} path={row.path} />}
          <p className={wasStopped ? "medium" : "note-next"}>
            {wasStopped ? "Nothing was decided. Read this, then decide again." : "What you typed is kept."}
          </p>
        </Note>
      </section>
    ),
  };
}
