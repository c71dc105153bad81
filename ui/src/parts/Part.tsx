// A titled part of a preview or a report.

import type { ReactNode } from "react";

type Props = { title: string; mark?: ReactNode; count?: ReactNode; remark?: ReactNode; children: ReactNode };

export function Part({ title, mark, count, remark, children }: Props): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <header className="row part-header">
        {mark}
        <h2>{title}</h2>
        <span className="dim figure">{count}</span>
        <span className="meta clip push">{remark}</span>
      </header>
      {children}
    </section>
  );
}
