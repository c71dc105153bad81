// Everything that was written on an item.

import { type ReactNode, useMemo } from "react";
import { Prose } from "../code/Prose";
import type { FeedbackKind, ItemView } from "../generated/wire";
import { CopyButton } from "../parts/Button";
import { Avatar } from "../parts/Marks";
import { Note } from "../parts/Note";
import { ago, moment } from "../words";
import { Section } from "./Section";

const LABELS: Record<FeedbackKind, string> = {
  "review-comment": "Thread",
  review: "Review",
  "issue-comment": "Comment",
};

function showsPrompt({ agent_prompt, comments }: ItemView): boolean {
  if (!agent_prompt) return false;
  const squeezed = (text: string | null): string => (text ?? "").replace(/\s+/g, "");
  return comments.some(({ html }) => {
    const { body } = new DOMParser().parseFromString(html, "text/html");
    return squeezed(body.textContent).includes(squeezed(agent_prompt));
  });
}

export function Thread({ item }: { item: ItemView }): ReactNode {
  const isPromptInBody = useMemo(() => showsPrompt(item), [item]);
  return (
    <Section label={LABELS[item.row.kind]}>
      {item.reading_note && <Note tone="warn">{item.reading_note}</Note>}
      <Comments item={item} />
      {item.agent_prompt && !isPromptInBody && (
        <details className="item-prompt">
          <summary className="meta">The reviewer's prompt for an agent</summary>
          <pre>{item.agent_prompt}</pre>
          <CopyButton text={item.agent_prompt}>Copy prompt</CopyButton>
        </details>
      )}
    </Section>
  );
}

export function Comments({ item }: { item: ItemView }): ReactNode {
  return (
    <ol className="comments">
      {item.comments.map((comment, index) => {
        const body = <Prose html={comment.html} path={item.row.path} />;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: Comments have no id, and a thread only grows at its end.
          <li key={index}>
            <Avatar author={comment.author} isMe={comment.is_me} />
            <p className="row">
              <span className="medium clip">{comment.is_me ? "You" : comment.author.login}</span>
              {comment.author.is_bot && <span className="badge">bot</span>}
              <time className="meta" dateTime={comment.created_at} title={moment(comment.created_at)}>
                {ago(comment.created_at)}
                {comment.is_edited && " · edited"}
              </time>
            </p>
            {comment.minimized ? (
              <details>
                <summary className="meta">Hidden on GitHub as {comment.minimized.toLowerCase()}</summary>
                {body}
              </details>
            ) : (
              body
            )}
          </li>
        );
      })}
    </ol>
  );
}
