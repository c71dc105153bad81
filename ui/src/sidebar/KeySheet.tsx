// The sheet that lists every key, as the actions declare them.

import type { ReactNode } from "react";
import { type Action, declaredActions, sectionOrder } from "../actions";
import { Caps } from "../parts/Button";
import { Dialog } from "../parts/Dialog";

/** Actions of one name share a line, as the numbered ones do. */
type Line = { name: string; actions: Action[] };

function sections(): [string, Line[]][] {
  const byTitle = new Map<string, Line[]>();
  for (const { title, actions } of declaredActions()) {
    const lines = byTitle.get(title) ?? [];
    for (const action of Object.values(actions).filter(({ keys }) => keys)) {
      const line = lines.find(({ name }) => name === action.name);
      if (line) line.actions.push(action);
      else lines.push({ name: action.name, actions: [action] });
    }
    if (lines.length > 0) byTitle.set(title, lines);
  }
  return [...byTitle].sort((a, b) => sectionOrder(a[0]) - sectionOrder(b[0]));
}

function KeyLine({ name, actions }: Line): ReactNode {
  const keys = actions.flatMap((action) => action.keys ?? []);
  const range = actions.length > 1 ? `–${actions.length}` : "";
  return (
    <div className="row" data-keys={keys.join(" ")}>
      <dt className="grow">{name.replace(/…$/, "")}</dt>
      <dd>
        <Caps keys={`${keys[0]}${range}`} isRead />
      </dd>
    </div>
  );
}

export function KeySheet({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="Keyboard shortcuts"
      detail="Letters do nothing while a field has the focus"
      className="key-sheet"
      onClose={onClose}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it. */}
      <section className="pane-body" aria-label="Keys" tabIndex={0}>
        <div className="key-columns">
          {sections().map(([title, lines]) => (
            <section key={title}>
              <h3 className="rule">{title}</h3>
              <dl>
                {lines.map((line) => (
                  <KeyLine key={line.name} {...line} />
                ))}
              </dl>
            </section>
          ))}
        </div>
      </section>
    </Dialog>
  );
}
