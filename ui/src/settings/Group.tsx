// Settings that belong together, with their title in the margin.

import type { ReactNode } from "react";

export function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="settings-group" aria-label={title}>
      <h2>{title}</h2>
      <div className="stack loose">{children}</div>
    </section>
  );
}
