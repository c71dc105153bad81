// The frame of a settings page: its title, a line about it, and its buttons.

import type { ReactNode } from "react";

type Props = { title: string; about: ReactNode; actions?: ReactNode; children: ReactNode };

export function Page({ title, about, actions, children }: Props): ReactNode {
  return (
    <div className="pane-body">
      <div className="settings">
        <header className="row">
          <div className="grow">
            <h1 className="title">{title}</h1>
            <p className="dim">{about}</p>
          </div>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}
