// Everything that was written on an item.

import { memo, type ReactNode, useMemo } from "react";
import { Prose } from "../code/Prose";
import type { FeedbackKind, ItemView } from "../generated/wire";
import { CopyButton } from "../parts/Button";
import { Avatar } from "../parts/Marks";
import { Note } from "../parts/Note";
import { ago, moment } from "../words";
import { type Drawn, withChangesFolded } from "./drawnOnce";
import { withPointMarked } from "./markedPoint";
import { parsed } from "./parsed";
import { Section } from "./Section";
import { unfolded } from "./unfolded";

const LABELS: Record<FeedbackKind, string> = {
  "review-comment": "Thread",
  review: "Review",
  "issue-comment": "Comment",
  change: "Change",
  check: "Check",
  conflict: "Conflict",
};

function showsPrompt({ agent_prompt, comments }: ItemView): boolean {
  if (!agent_prompt) return false;
  const squeezed = (text: string | null): string => (text ?? "").replace(/\s+/g, "");
  return comments.some(({ html }) => squeezed(parsed(html).textContent).includes(squeezed(agent_prompt)));
}

type Props = { item: ItemView; drawn?: Drawn };

export const Thread = memo(function Thread({ item, drawn }: Props): ReactNode {
  const isPromptInBody = useMemo(() => showsPrompt(item), [item]);
  return (
    <Section label={LABELS[item.row.kind]}>
      {item.reading_note && <Note tone="warn">{item.reading_note}</Note>}
      <Comments item={item} drawn={drawn} />
      {item.agent_prompt && !isPromptInBody && (
        <details className="item-prompt">
          <summary className="meta">The reviewer's prompt for an agent</summary>
          <pre>{item.agent_prompt}</pre>
          <CopyButton text={item.agent_prompt}>Copy prompt</CopyButton>
        </details>
      )}
    </Section>
  );
});

export function Comments({ item, drawn }: Props): ReactNode {
  const { comments } = item;
  const { point, title } = item.row;
  const bodies = useMemo(
    () =>
      comments.map(({ html, is_me }) =>
        withPointMarked(withChangesFolded(unfolded(html), drawn), { point: is_me ? null : point, title }),
      ),
    [comments, drawn, point, title],
  );
  return (
    <ol className="comments">
      {comments.map((comment, index) => {
        const body = <Prose html={bodies[index] ?? comment.html} path={item.row.path} />;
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
