// What the round does to a chain of pull requests: the change of base, and the stacked ones that move along.

import type { ReactNode } from "react";
import type { RestackView } from "../generated/wire";
import { Toggle } from "../parts/Fields";
import { Part } from "../parts/Part";
import type { PreviewProps } from "../publish/Preview";
import { count, short } from "../words";
import { Held, Verdict } from "./Checked";
import "./update.css";

export function RestackPart({ view, round }: PreviewProps): ReactNode {
  const { former_base, restacks } = view;
  if (!former_base && restacks.length === 0) return null;
  return (
    <Part title="Stacked pull requests">
      <ul className="card">
        {former_base && (
          <li className="row wrap update-row">
            <span className="medium">Change the base</span>
            <span className="grow meta">
              From <code>{former_base}</code>, which is merged, to <code>{view.base_branch}</code>.
            </span>
          </li>
        )}
        {restacks.map((child) => (
          <Child key={child.number} child={child} view={view} round={round} />
        ))}
      </ul>
    </Part>
  );
}

function Child({ child, view, round }: PreviewProps & { child: RestackView }): ReactNode {
  const { number, title, branch, base_branch, head, is_chosen, commits, check } = child;
  const left = view.left_out.find(({ id }) => id === `restack-${number}`);
  return (
    <li>
      <div className="row wrap update-row">
        <Toggle
          label={`Restack #${number}`}
          isOn={is_chosen}
          onChange={(restack) => round.adjustRound({ kind: "restack", number, restack })}
        />
        <span className="grow">{title}</span>
        {is_chosen && <Verdict check={check} left={left} />}
      </div>
      {left ? (
        <Held left={left} round={round} />
      ) : (
        <div className="update-detail">
          {is_chosen ? (
            <p className="meta">
              Moves {count(commits.length, "commit")} onto the new <code>{base_branch}</code>, with a
              force-push to <code>{branch}</code>, now at <code>{short(head)}</code>.
            </p>
          ) : (
            <p className="meta">
              It stays behind <code>{base_branch}</code>, and so does any that is stacked on it. Restacking is
              a force-push.
            </p>
          )}
          {commits.map(({ id, message }) => (
            <p key={id} className="row">
              <code className="meta">{short(id)}</code>
              <span className="clip">{message.split("\n")[0]}</span>
            </p>
          ))}
        </div>
      )}
    </li>
  );
}
