// The sheet of keys, as the actions declare them. It opens on the few that matter most.

import { type ReactNode, useState } from "react";
import { type Action, declaredActions, sectionOrder } from "../actions";
import { MOD } from "../keys";
import { Button, Caps } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { useOtherScreens } from "../useOtherScreens";

/** Actions of one name and key share a line, in the first section that has one. So does a series, such as Ctrl 1–9. */
type Line = { name: string; actions: Action[] };

function sections(): [string, Line[]][] {
  const byTitle = new Map<string, Line[]>();
  const byMeaning = new Map<string, Line>();
  const declared = declaredActions().toSorted((a, b) => sectionOrder(a.title) - sectionOrder(b.title));
  for (const { title, actions } of declared) {
    for (const action of Object.values(actions).filter(({ keys }) => keys)) {
      const meaning = `${action.name} ${action.keys?.[0]?.replace(/\+\d$/, "")}`;
      const line = byMeaning.get(meaning) ?? { name: action.name, actions: [] };
      if (line.actions.push(action) === 1) byTitle.set(title, [...(byTitle.get(title) ?? []), line]);
      byMeaning.set(meaning, line);
    }
  }
  return [...byTitle];
}

function KeyLine({ name, actions }: Line): ReactNode {
  const firstKeys = [...new Set(actions.map((action) => action.keys?.[0]))];
  const range = firstKeys.length > 1 ? `–${firstKeys.length}` : "";
  return (
    <div className="row">
      <dt className="grow">{name.replace(/…$/, "")}</dt>
      <dd>
        <Caps keys={`${firstKeys[0]}${range}`} isRead />
      </dd>
    </div>
  );
}

export function KeySheet({ onClose }: { onClose: () => void }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  // The sheet lists their keys too.
  useOtherScreens();
  const essentials = sections()
    .flatMap(([, lines]) => lines)
    .filter(({ actions }) => actions.some(({ isEssential }) => isEssential));
  const list = (lines: Line[], className?: string): ReactNode => (
    <dl className={className}>
      {lines.map((line) => (
        <KeyLine key={line.name} {...line} />
      ))}
    </dl>
  );
  return (
    <Dialog
      title="Keyboard shortcuts"
      detail="Letters do nothing while you type in a field"
      className={`key-sheet ${isWhole ? "is-whole" : ""}`}
      onClose={onClose}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it. */}
      <section className="pane-body" aria-label="Keys" tabIndex={0}>
        {isWhole ? (
          <div className="key-columns">
            {sections().map(([title, lines]) => (
              <section key={title}>
                <h3 className="rule">{title}</h3>
                {list(lines)}
              </section>
            ))}
          </div>
        ) : (
          list(essentials, "key-columns")
        )}
      </section>
      <div className="pane-footer">
        <p className="grow meta">Every other action is in the menus, and under {MOD} K.</p>
        <Button size="small" autoFocus onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? "Show the main keys" : "Show all keys"}
        </Button>
      </div>
    </Dialog>
  );
}
