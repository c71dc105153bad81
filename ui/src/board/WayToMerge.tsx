// The overview's part on what stands between a pull request and its merge.

import type { ReactNode } from "react";
import type { PullView } from "../generated/wire";
import { Part } from "../parts/Part";
import { NextButton, WaitNote } from "./NextButton";
import { Obstacles, StandingMark, TURNS } from "./StandingMark";

export function WayToMerge({ pull }: { pull: PullView }): ReactNode {
  const { standing, key, title, url } = pull;
  if (!standing || pull.state !== "open") return null;
  // The overview has its own way to the feedback, the round, the checks and the update.
  const isOffered = ["answer", "publish", "see_checks", "update"].includes(standing.next ?? "");
  return (
    <Part title="Way to the merge" count={TURNS[standing.turn]}>
      <ul className="card">
        <Obstacles {...standing} />
        {(standing.is_ready || (standing.next && !isOffered)) && (
          <li className="row obstacle">
            {standing.is_ready && (
              <>
                <StandingMark standing={standing} /> {standing.headline}
              </>
            )}
            <span className="push">
              <NextButton pull={key} {...{ title, url, standing }} />
            </span>
          </li>
        )}
      </ul>
      <WaitNote pull={key} standing={standing} />
    </Part>
  );
}
