// The two sides of a conflict with the commits that made them, and the lines on which they disagree.

import type { ReactNode } from "react";
import { CodeText, Path, useColours } from "../code/Code";
import type { ConflictSide, ConflictView } from "../generated/wire";
import { Section } from "../item/Section";
import { count, short } from "../words";

/** The editor shows them all. */
const MOST_HUNKS = 20;

export function Sides({ view }: { view: ConflictView }): ReactNode {
  const more = view.hunks.length - MOST_HUNKS;
  return (
    <>
      <Section label="Sides">
        <div className="conflict-sides">
          <Side name="Mine" side={view.mine} view={view} />
          <Side name={`Theirs, on ${view.base_branch}`} side={view.theirs} view={view} />
        </div>
      </Section>
      {view.hunks.length > 0 && (
        <Section label="Lines">
          {view.hunks.slice(0, MOST_HUNKS).map((hunk, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: Two conflicts can read alike.
            <figure key={index} className="card" aria-label={`Conflict ${index + 1} of ${view.hunks.length}`}>
              <Lines name="Mine" lines={hunk.mine} path={view.path} />
              <Lines name="Ancestor" lines={hunk.ancestor} path={view.path} />
              <Lines name="Theirs" lines={hunk.theirs} path={view.path} />
            </figure>
          ))}
          {more > 0 && <p className="meta">The editor shows {count(more, "more conflict")}.</p>}
        </Section>
      )}
    </>
  );
}

function Side({ name, side, view }: { name: string; side: ConflictSide; view: ConflictView }): ReactNode {
  return (
    <div className="card">
      <p className="card-header">
        <span className="medium clip">{name}</span>
        <span className="meta clip push">
          {side.path === null ? "Deleted" : view.kind === "renamed" ? <Path path={side.path} /> : side.note}
        </span>
      </p>
      <ul className="conflict-commits" aria-label={`Commits: ${name}`}>
        {side.commits.map(({ id, subject, author }) => (
          <li key={id} className="row">
            <code className="dim">{short(id)}</code>{" "}
            <span className="clip grow" title={subject}>
              {subject}
            </span>{" "}
            <span className="meta">{author}</span>
          </li>
        ))}
        {side.commits.length === 0 && <li className="dim">No commit names this file.</li>}
      </ul>
    </div>
  );
}

function Lines({ name, lines, path }: { name: string; lines: string[]; path: string }): ReactNode {
  const colours = useColours(lines, path);
  return (
    <div className={`conflict-lines is-${name.toLowerCase()}`}>
      <span className="meta">{name}</span>
      <div>
        {lines.map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: Lines repeat.
          <div key={index} className="code-line">
            <CodeText text={line} tokens={colours?.[index]} />
          </div>
        ))}
        {lines.length === 0 && <span className="meta">No lines</span>}
      </div>
    </div>
  );
}
