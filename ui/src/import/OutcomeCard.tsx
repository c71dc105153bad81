// What one file held, and which of its findings were new.

import type { ReactNode } from "react";
import type { FindingsFormat } from "../generated/wire";
import { SeverityMark } from "../parts/Marks";
import { Note, ProblemNote } from "../parts/Note";
import { count, fileName } from "../words";
import type { Outcome } from "./sources";

const FORMATS: Record<FindingsFormat, string> = {
  markdown: "Findings in Markdown",
  json: "Findings in JSON",
  git_review: "git-review feedback",
  tuicr: "tuicr review",
  log: "Log",
  text: "Plain text",
};

export function OutcomeCard({ outcome: { name, imported, problem } }: { outcome: Outcome }): ReactNode {
  if (!imported) return <ProblemNote problem={problem} />;
  const { format, findings, notes } = imported;
  const added = findings.filter((finding) => finding.is_new).length;
  return (
    <section className="stack" aria-label={name}>
      {findings.length === 0 ? (
        <Note>{name} holds no findings.</Note>
      ) : (
        <div className="card">
          <header className="card-header">
            <span className="medium clip">{name}</span>
            <span className="meta">{FORMATS[format]}</span>
            <span className="push meta" role="status">
              {count(findings.length, "finding")}, {added || "none"} new
            </span>
          </header>
          <ul>
            {findings.map(({ id, title, path, line, severity, is_new }) => (
              <li key={id} className="row import-finding">
                <SeverityMark severity={severity} />
                <span className={`grow clip ${is_new ? "" : "dim"}`} title={title}>
                  {title}
                </span>
                {path && (
                  <span className="meta clip import-place" title={path}>
                    {line === null ? fileName(path) : `${fileName(path)}:${line}`}
                  </span>
                )}
                {!is_new && <span className="badge">Imported before</span>}
              </li>
            ))}
          </ul>
        </div>
      )}
      {notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </section>
  );
}
