// The checks that passed only when they ran again on the same commit.

import type { ReactNode } from "react";
import type { FlakyCheck } from "../generated/wire";
import { Part } from "../parts/Part";
import { count } from "../words";

export function Flaky({ checks }: { checks: FlakyCheck[] }): ReactNode {
  if (checks.length === 0) return null;
  return (
    <Part title="Passed only on a re-run" count={checks.length}>
      <ol className="card">
        {checks.map(({ repo, label, times, pulls }) => (
          <li key={`${repo} ${label}`} className="row flaky">
            <strong className="repeat-times figure">{times}×</strong>
            <span className="clip medium">{label}</span>
            <span className="meta push">
              {count(pulls, "PR")} in {repo}
            </span>
          </li>
        ))}
      </ol>
    </Part>
  );
}
