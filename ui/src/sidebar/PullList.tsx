// The sidebar's pull requests by repository. Only those in view are rendered.

import { ChevronDown, CircleAlert, GitBranch } from "lucide-react";
import { memo, type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { StandingMark } from "../board/StandingMark";
import type { PullView } from "../generated/wire";
import { countIn } from "../inbox/queue";
import { EndedBadge } from "../parts/Marks";
import { useLines } from "../parts/useLines";
import { useNavigation } from "../place";
import { useStored } from "../stored";
import { isLocal } from "../words";

/** A repository's heading, or a pull request. */
type Line = { key: string; repo: string; pull?: PullView };

const PullEntry = memo(function PullEntry({
  pull,
  isCurrent,
}: {
  pull: PullView;
  isCurrent: boolean;
}): ReactNode {
  const { go } = useNavigation();
  return (
    <button
      type="button"
      className="nav-entry"
      title={pull.title}
      aria-current={isCurrent ? "page" : undefined}
      onClick={() => go({ screen: "inbox", scope: { pull: pull.key } })}
    >
      <span className="nav-number">
        {isLocal(pull.key) ? <GitBranch role="img" aria-label="Branch" /> : `#${pull.number}`}
      </span>{" "}
      <span className={`grow clip ${pull.state === "open" ? "" : "dim"}`}>{pull.title}</span>{" "}
      <EndedBadge pull={pull} />
      {pull.problem && <CircleAlert className="danger" role="img" aria-label="Has a problem" />}
      <span className="nav-count">{countIn([pull], "waiting") || ""}</span>
      {pull.state === "open" && pull.standing && <StandingMark standing={pull.standing} />}
    </button>
  );
});

export function PullList({ pulls, current }: { pulls: PullView[]; current: string }): ReactNode {
  const [closed, setClosed] = useStored<string[]>("closed repositories", []);
  const lines = useMemo(() => {
    const byRepo = new Map<string, Line[]>();
    for (const pull of pulls) {
      const { key, repo } = pull;
      const own = byRepo.get(repo) ?? [{ key: repo, repo }];
      if (!closed.includes(repo)) own.push({ key, repo, pull });
      byRepo.set(repo, own);
    }
    return [...byRepo.values()].flat();
  }, [pulls, closed]);

  const scroller = useRef<HTMLDivElement>(null);
  const heightOf = useCallback((index: number) => (lines[index]?.pull ? 29 : 40), [lines]);
  const list = useLines(scroller, lines.length, heightOf);
  const reveal = useEffectEvent((key: string) => {
    const index = lines.findIndex((line) => line.key === key);
    if (index >= 0) list.reveal(index, "nearest");
  });
  useEffect(() => reveal(current), [current]);

  function content({ repo, pull }: Line): ReactNode {
    if (!pull) {
      const isClosed = closed.includes(repo);
      return (
        <button
          type="button"
          className="nav-heading"
          aria-expanded={!isClosed}
          onClick={() => setClosed(isClosed ? closed.filter((other) => other !== repo) : [...closed, repo])}
        >
          <span className="clip">{repo}</span>
          <ChevronDown />
        </button>
      );
    }
    return <PullEntry pull={pull} isCurrent={pull.key === current} />;
  }

  return (
    <div ref={scroller} className="sidebar-body sidebar-pulls">
      <ul aria-label="Pull requests" style={{ height: list.height }}>
        {list.shown().map(({ index, top, height }) => (
          <li key={lines[index]?.key} style={{ top, height }}>
            {lines[index] && content(lines[index])}
          </li>
        ))}
      </ul>
    </div>
  );
}
