// What I did with the feedback of each reviewer and bot.

import type { ReactNode } from "react";
import type { Decisions, ReviewerFigures } from "../generated/wire";
import { Avatar } from "../parts/Marks";
import { Part } from "../parts/Part";
import { span } from "./AnswerChart";
import { Bar, type Share, Swatch } from "./Bar";

export const sharesOf = ({ implemented, declined, deferred, waiting }: Decisions): Share[] => [
  { label: "Implemented", tone: "ok", value: implemented },
  { label: "Declined", tone: "grey", value: declined },
  { label: "Deferred", tone: "mark", value: deferred },
  { label: "Waiting", tone: "open", value: waiting },
];

const total = (decisions: Decisions): number =>
  sharesOf(decisions).reduce((sum, { value }) => sum + value, 0);

export function Reviewers({ reviewers }: { reviewers: ReviewerFigures[] }): ReactNode {
  const [most] = reviewers;
  if (!most) return null;
  return (
    <Part title="Reviewers" count={reviewers.length} remark="Most feedback first">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it sideways */}
      <div className="card reviewers" tabIndex={0}>
        <table className="figure">
          <thead className="meta">
            <tr>
              <th scope="col">Reviewer</th>
              <th scope="col" className="reviewers-bar">
                Items
              </th>
              {sharesOf(most).map(({ label, tone }) => (
                <th key={label} scope="col">
                  <Swatch tone={tone} />
                  {label}
                </th>
              ))}
              <th scope="col">Answered in</th>
            </tr>
          </thead>
          <tbody>
            {reviewers.map((reviewer) => (
              <tr key={`${reviewer.author.login} ${reviewer.author.is_bot}`}>
                <th scope="row">
                  <span className="row">
                    <Avatar author={reviewer.author} />
                    <span className="clip medium">{reviewer.author.login}</span>{" "}
                    {reviewer.author.is_bot && <span className="badge">bot</span>}
                  </span>
                </th>
                <td className="reviewers-bar">
                  <Bar shares={sharesOf(reviewer)} scale={total(most) || 1} />
                </td>
                {sharesOf(reviewer).map(({ label, value }) => (
                  <td key={label} className={value ? "" : "dim"}>
                    {value}
                  </td>
                ))}
                <td className={reviewer.median_seconds === null ? "dim" : ""}>
                  {span(reviewer.median_seconds)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Part>
  );
}
