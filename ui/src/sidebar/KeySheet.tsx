// The sheet that lists every key, as the actions declare them.

import type { ReactNode } from "react";
import { type Action, declaredActions, sectionOrder } from "../actions";
import { Caps } from "../parts/Button";
import { Dialog } from "../parts/Dialog";

function sections(): [string, Action[]][] {
  const byTitle = new Map<string, Action[]>();
  for (const { title, actions } of declaredActions()) {
    const keyed = Object.values(actions).filter(({ keys }) => keys);
    if (keyed.length > 0) byTitle.set(title, [...(byTitle.get(title) ?? []), ...keyed]);
  }
  return [...byTitle].sort((a, b) => sectionOrder(a[0]) - sectionOrder(b[0]));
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
          {sections().map(([title, actions]) => (
            <section key={title}>
              <h3 className="rule">{title}</h3>
              <dl>
                {actions.map(({ name, keys: [key = ""] = [] }) => (
                  <div key={name} className="row">
                    <dt className="grow">{name.replace(/…$/, "")}</dt>
                    <dd>
                      <Caps keys={key} isRead />
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </section>
    </Dialog>
  );
}
