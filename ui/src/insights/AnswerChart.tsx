// How long reviewers waited for my answers.

import type { ReactNode } from "react";
import type { AnswerTimes } from "../generated/wire";
import { Part } from "../parts/Part";
import { count } from "../words";

/** The height of the tallest column, in pixels. */
const TALLEST = 110;

export function span(seconds: number | null): string {
  if (seconds === null) return "–";
  const tenths = (unit: number): number => Math.round((10 * seconds) / unit) / 10;
  if (seconds < 60) return "under 1 min";
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 86_400 ? `${tenths(3600)} h` : count(tenths(86_400), "day");
}

export function AnswerChart({ times }: { times: AnswerTimes }): ReactNode {
  const { bars, answered, p90_seconds } = times;
  const most = Math.max(...bars.map((bar) => bar.answered));
  return (
    <Part
      title="Time to answer"
      remark={answered > 0 && `9 in 10 within ${span(Math.max(p90_seconds ?? 0, 60))}`}
    >
      {answered === 0 ? (
        <p className="card dim insights-none">An answer counts once it is published.</p>
      ) : (
        <ol className="card columns figure">
          {bars.map((bar) => (
            <li key={bar.under_seconds}>
              <span className="meta">{bar.under_seconds ? `< ${span(bar.under_seconds)}` : "Longer"}</span>{" "}
              <span className={`column ${bar.answered ? "medium" : "dim"}`}>
                {bar.answered}
                <span
                  className="tone-accent"
                  style={{ height: Math.ceil((TALLEST * bar.answered) / most) }}
                />
              </span>
            </li>
          ))}
        </ol>
      )}
    </Part>
  );
}
