// One reply of the preview, with whatever else goes out for its item.

import { type ReactNode, useEffect, useRef, useState } from "react";
import { call } from "../core";
import { typeDraft, useDrafts } from "../drafts";
import type { Entry, ItemId } from "../generated/wire";
import { Hints } from "../item/ReplyBox";
import { OUTCOMES } from "../outcomes";
import { Button, CopyButton } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { InlineCode } from "../parts/InlineCode";
import { Avatar } from "../parts/Marks";
import { focusAtEnd, ReplyField, ReplyText } from "../parts/ReplyText";
import { count, short } from "../words";
import { IssueDraft } from "./IssueDraft";
import type { PreviewProps } from "./Preview";

export const hasReply = (entry: Entry): boolean => entry.route !== "nowhere";

/** A skipped reply leaves its thread open. */
export const canResolve = (entry: Entry): boolean => entry.resolve !== null && entry.choice !== "skip";

type Props = PreviewProps & {
  entry: Entry;
  isCurrent: boolean;
  isEditing: boolean;
  onPoint: () => void;
  onEditing: (id: ItemId | undefined) => void;
};

export function ReplyRow({ view, round, entry, isCurrent, isEditing, onPoint, onEditing }: Props): ReactNode {
  const { id } = entry;
  const decision = OUTCOMES[entry.outcome].draft;
  const at = { pull: view.pull, id };
  const field = useRef<HTMLTextAreaElement>(null);
  const hasTyped = useRef(false);
  const draft = useDrafts(at, isEditing)[decision];
  const [showsDuplicates, setShowsDuplicates] = useState(false);
  const duplicates = view.entries.filter((other) => other.lead === id && other !== entry);
  // A duplicate that gets other words than its lead must be seen without asking.
  const differing = duplicates.filter(
    (other) => hasReply(other) && (!hasReply(entry) || other.reply !== entry.reply),
  );
  // A hash that is not pushed yet may still change, and an issue that is not filed has no address.
  const isFinal = entry.issue === null && !view.commits.some((commit) => commit.id === entry.commit);
  const isSkipped = entry.choice === "skip";
  useEffect(() => {
    if (isEditing) focusAtEnd(field.current);
  }, [isEditing]);

  function endEdit(): void {
    onEditing(undefined);
    if (!hasTyped.current) return;
    hasTyped.current = false;
    // The preview saves the draft first. Whoever edits a skipped reply means to send it.
    round.change(() => call("adjust", { ...at, change: { kind: "choice", choice: "accept" } }));
  }

  return (
    <li
      id={`reply-${id}`}
      className={`reply-row ${isCurrent ? "is-current" : ""}`}
      aria-label={entry.title}
      onPointerDown={onPoint}
      onFocus={onPoint}
    >
      <Avatar author={entry.author} />
      <div className="reply-row-text">
        <p className="meta">
          <span className="medium">{entry.author.login}</span>
          {!entry.quote && ` · ${entry.title}`}
          {entry.route === "conversation" && " · in one comment on the pull request"}
          {entry.route === "thread" && entry.quote && " · in one reply to the thread"}
          {entry.mention && ` · mentions @${entry.mention}`}
          {entry.route === "draft" && !isFinal && " · copy it from the report"}
          {isSkipped && " · skipped, nothing is sent"}
          {duplicates.length > 0 && (
            <>
              {" "}
              ·{" "}
              <Button
                look="link"
                aria-expanded={showsDuplicates}
                onClick={() => setShowsDuplicates(!showsDuplicates)}
              >
                also for {count(duplicates.length, "duplicate")}
              </Button>
            </>
          )}
        </p>
        {entry.quote && (
          <p className="reply-quote">
            <InlineCode text={entry.quote.slice(2)} />
          </p>
        )}
        {isEditing ? (
          <div className="field">
            <ReplyField
              ref={field}
              text={draft?.text ?? entry.reply}
              onBlur={endEdit}
              onChange={(text) => {
                hasTyped.current = true;
                typeDraft({ ...at, decision, text });
              }}
            />
          </div>
        ) : (
          <Sent entry={entry} />
        )}
        {!isSkipped && <Hints hints={entry.hints} />}
        {(showsDuplicates ? duplicates : differing).map((other) => (
          <div key={other.id} className="reply-row-more">
            <p className="meta">
              <span className="medium">{other.author.login}</span> · {other.title}
              {other.resolve && " · resolves its thread"}
              {other.thumbs_up && " · gets a thumbs-up"}
            </p>
            <Sent entry={other} />
          </div>
        ))}
        {[entry, ...duplicates].map(
          ({ id, issue }) =>
            issue && (
              <IssueDraft
                key={id}
                issue={issue}
                onChange={(change) => round.adjust(id, { kind: "issue", ...change })}
              />
            ),
        )}
      </div>
      <div className="row reply-row-choices">
        {entry.route === "draft" && isFinal && (
          <CopyButton text={entry.reply.replaceAll("{commit}", short(entry.commit ?? ""))}>
            Copy draft
          </CopyButton>
        )}
        {hasReply(entry) && (
          <fieldset className="segments" aria-label="What to do with the reply">
            <button
              type="button"
              aria-pressed={!isSkipped && !isEditing}
              onClick={() => round.adjust(id, { kind: "choice", choice: "accept" })}
            >
              Accept
            </button>
            <button type="button" aria-pressed={isEditing} onClick={() => onEditing(id)}>
              Edit
            </button>
            <button
              type="button"
              aria-pressed={isSkipped && !isEditing}
              onClick={() => round.adjust(id, { kind: "choice", choice: "skip" })}
            >
              Skip
            </button>
          </fieldset>
        )}
        {entry.thumbs_up !== null && !isSkipped && (
          <Toggle
            label="Thumbs-up"
            isOn={entry.thumbs_up}
            onChange={(add) => round.adjust(id, { kind: "thumbs_up", add })}
          />
        )}
        <span className="reply-row-resolve">
          {canResolve(entry) && (
            <Toggle
              label="Resolve"
              isOn={entry.resolve === true}
              onChange={(resolve) => round.adjust(id, { kind: "resolve", resolve })}
            />
          )}
        </span>
      </div>
    </li>
  );
}

function Sent({ entry }: { entry: Entry }): ReactNode {
  if (!hasReply(entry)) return <p className="dim">{entry.route_note ?? "No reply is sent."}</p>;
  return (
    <p className={`reply-sent ${entry.choice === "skip" ? "is-skipped" : ""}`}>
      <ReplyText text={entry.reply} commit={entry.commit} />
    </p>
  );
}
