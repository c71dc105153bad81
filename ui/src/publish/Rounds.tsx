// The pull requests that have something to publish.

import { ChevronRight, GitPullRequest, Send } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useActions, useEnter, useMoves } from "../actions";
import type { PullView } from "../generated/wire";
import { QUEUE } from "../inbox/actions";
import { isReady, roundSummary } from "../inbox/queue";
import { Empty } from "../parts/States";
import { useNavigation } from "../place";
import { pullLabel } from "../words";

export function Rounds({ pulls }: { pulls: PullView[] }): ReactNode {
  const { go } = useNavigation();
  const list = useRef<HTMLUListElement>(null);
  const ready = pulls.filter(isReady);
  const [cursor, setCursor] = useState(ready[0]?.key);
  const index = Math.max(
    ready.findIndex(({ key }) => key === cursor),
    0,
  );
  const review = (pull: PullView | undefined): void => pull && go({ screen: "publish", pull: pull.key });
  useMoves((by) => {
    setCursor(ready[index + by]?.key ?? cursor);
    list.current?.children[index + by]?.scrollIntoView({ block: "nearest" });
  });
  const open = ready.length > 0 && (() => review(ready[index]));
  useEnter(open);
  useActions(QUEUE, { review: open });
  return (
    <main className="pane">
      <header className="pane-header">
        <h1>Ready to publish</h1>
        <span className="dim figure">{ready.length || ""}</span>
      </header>
      {ready.length === 0 ? (
        <Empty
          icon={Send}
          title="Nothing to publish"
          text="What you decide gathers here, by pull request, until you publish it."
        />
      ) : (
        <ul ref={list} className="rounds" aria-label="Ready to publish">
          {ready.map((pull, place) => (
            <li key={pull.key}>
              <button
                type="button"
                className={`row ${place === index ? "is-current" : ""}`}
                onClick={() => review(pull)}
              >
                <GitPullRequest className="dim" />
                <span className="medium clip">{pull.title}</span>{" "}
                <span className="grow dim clip">{pullLabel(pull.key)}</span>{" "}
                <span className={pull.activity === "interrupted" ? "warn" : "dim"}>{roundSummary(pull)}</span>
                <ChevronRight className="dim" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </main>
  );
}
