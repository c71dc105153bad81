// Where a pull request stands, as one mark and as a list of what is in its way.

import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleX,
  GitMerge,
  Hourglass,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Blocker, Standing, Turn } from "../generated/wire";

export const TURNS: Record<Turn, string> = {
  me: "Your turn",
  reviewers: "Reviewers' turn",
  checks: "Waits for checks",
  parent: "Waits for its parent",
  github: "Waits for GitHub",
  maintainers: "Maintainers' turn",
  nobody: "Done",
};

type Look = [icon: LucideIcon, tone: string];

const isBroken = ({ kind }: Blocker): boolean => kind === "conflict" || kind === "check_failed";
export const isUnknown = ({ kind }: Blocker): boolean => kind === "unknown" || kind === "checks_unknown";

function lookOf(blocker: Blocker): Look {
  if (isBroken(blocker)) return [CircleX, "danger"];
  if (isUnknown(blocker)) return [CircleDashed, "dim"];
  if (blocker.kind === "ended") return [GitMerge, "dim"];
  return blocker.turn === "me" ? [CircleDot, "accent"] : [Hourglass, "dim"];
}

export function StandingMark({ standing }: { standing: Standing }): ReactNode {
  if (standing.lapse)
    return <TriangleAlert className="warn" role="img" aria-label="Merge when ready was called off" />;
  const all = [...standing.blockers, ...standing.warnings];
  const first = all.find(isBroken) ?? all.find(({ turn }) => turn === standing.turn) ?? all[0];
  const [Icon, tone]: Look = first ? lookOf(first) : [CircleCheck, "ok"];
  return <Icon className={tone} role="img" aria-label={first?.text ?? standing.headline} />;
}

/** The rows of a card. */
export function Obstacles({ blockers, warnings }: Pick<Standing, "blockers" | "warnings">): ReactNode {
  const row = (blocker: Blocker, [Icon, tone]: Look, word: string): ReactNode => (
    <li key={`${blocker.kind} ${blocker.text}`} className="row obstacle">
      <Icon className={tone} />
      <span className="grow">{blocker.text}</span> <span className="meta">{word}</span>
    </li>
  );
  return (
    <>
      {blockers.map((blocker) =>
        row(blocker, lookOf(blocker), blocker.turn === "nobody" ? "" : TURNS[blocker.turn]),
      )}
      {warnings.map((warning) => row(warning, [TriangleAlert, "warn"], "Does not block"))}
    </>
  );
}
