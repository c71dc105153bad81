// A part of an item, with its label in the margin.

import type { ReactNode } from "react";

export function Section({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section className="item-section" aria-label={label}>
      <h3 className="meta">{label}</h3>
      <div className="stack">{children}</div>
    </section>
  );
}
