// A pull request's approvals and thanks, which are good to know and need nothing done.

import { CircleCheck, MessageCircleHeart } from "lucide-react";
import type { ReactNode } from "react";
import type { PullView } from "../generated/wire";
import { Button } from "../parts/Button";
import { useNavigation } from "../place";
import { ago, moment } from "../words";

export function NewsList({ pull, most }: { pull: PullView; most?: number }): ReactNode {
  const { go } = useNavigation();
  if (pull.news.length === 0) return null;
  return (
    <ul className="news" aria-label="Approvals and thanks">
      {pull.news.slice(0, most).map(({ author, is_approval, text, id, at }) => (
        <li key={id ?? author.login} className="row meta">
          {is_approval ? <CircleCheck className="ok" /> : <MessageCircleHeart />}
          <span className="medium">
            {author.login}
            {is_approval && " approved"}
          </span>{" "}
          {id && (
            <button
              type="button"
              className="clip"
              title="Open it"
              onClick={() =>
                go({ screen: "inbox", scope: { pull: pull.key }, cursor: { pull: pull.key, id } })
              }
            >
              “{text}”
            </button>
          )}{" "}
          <time className="push" dateTime={at} title={moment(at)}>
            {ago(at)}
          </time>
        </li>
      ))}
      {most !== undefined && pull.news.length > most && (
        <li className="row meta">
          <Button look="link" onClick={() => go({ screen: "overview", pull: pull.key })}>
            Show {pull.news.length - most} more
          </Button>
        </li>
      )}
    </ul>
  );
}
