// All my open pull requests, a row each: whose turn it is, what blocks it, and the next action.

import { ArrowDown, CircleDashed, CornerDownRight, GitPullRequest } from "lucide-react";
import { type CSSProperties, Fragment, type ReactNode, useState } from "react";
import { useEnter, useMoves } from "../actions";
import type { BoardRow, CiState, Standing, SyncState } from "../generated/wire";
import { ProblemNote } from "../parts/Note";
import { Part } from "../parts/Part";
import { Empty, Loading, QueryFallback } from "../parts/States";
import { useNavigation } from "../place";
import { useAnswer } from "../queries";
import { ago, count } from "../words";
import { NextButton, WaitNote } from "./NextButton";
import { StandingMark, TURNS } from "./StandingMark";

/** Deeper pull requests of a chain stand in line with this level. */
const DEEPEST = 4;

type Fact = [text: string, tone?: string];

const CHECKS: Record<CiState, Fact> = {
  failed: ["Checks failed", "danger"],
  cancelled: ["Check cancelled", "warn"],
  pending: ["Checks running", "warn"],
  unavailable: ["Checks unknown"],
  passed: ["Checks passed", "ok"],
  skipped: ["Checks skipped"],
};

function checksOf({ checks, blockers, warnings }: Standing): Fact {
  const isComplete = ![...blockers, ...warnings].some(({ kind }) => kind === "check_missing");
  if (!isComplete && checks !== "failed") return ["Check missing", "warn"];
  return checks ? CHECKS[checks] : ["No checks"];
}

function reviewsOf({ review, approvals }: Standing): Fact {
  if (review === "changes_requested") return ["Changes requested", "danger"];
  if (review === "approved") return ["Approved", "ok"];
  return [approvals > 0 ? count(approvals, "approval") : "Not approved"];
}

function BaseFact({ standing: { mergeable, behind, base_branch } }: { standing: Standing }): ReactNode {
  if (mergeable === "conflicting") return <span className="danger">Conflicts</span>;
  if (behind === 0) return <span>Up to date</span>;
  return (
    <span className="row" title={behind ? `${count(behind, "commit")} behind ${base_branch}` : undefined}>
      {behind === null ? <CircleDashed /> : <ArrowDown />}
      {behind === null ? "Not known" : `${behind} behind`}
    </span>
  );
}

const rowId = (row: BoardRow): string => `board ${row.pull}`;

export function Board({ sync }: { sync: SyncState }): ReactNode {
  const { go } = useNavigation();
  const query = useAnswer("board", null);
  const rows = query.data?.pulls ?? [];
  const [cursor, setCursor] = useState<string>();
  const index = Math.max(
    rows.findIndex(({ pull }) => pull === cursor),
    0,
  );
  const current = rows[index];
  useMoves((by) => {
    const next = rows[index + by];
    if (!next) return;
    setCursor(next.pull);
    // A button that kept the focus would take Enter for its own row.
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.closest(".board-row")) focused.blur();
    document.getElementById(rowId(next))?.scrollIntoView({ block: "nearest" });
  });
  useEnter(
    current &&
      (() => {
        const button = document.getElementById(rowId(current))?.querySelector<HTMLElement>(".next-action");
        if (button) button.click();
        else go({ screen: "overview", pull: current.pull });
      }),
  );

  function body(): ReactNode {
    if (!query.data) return <QueryFallback query={query} loading="Reading your pull requests…" />;
    const { merged, problems } = query.data;
    const notes = [...sync.problems, ...problems].map((problem) => (
      <ProblemNote key={problem.cause} problem={problem} tone="warn" about="This may be out of date." />
    ));
    if (rows.length + merged.length + notes.length === 0) {
      if (sync.is_running) return <Loading>Fetching your pull requests…</Loading>;
      return (
        <Empty
          icon={GitPullRequest}
          title="No open pull requests"
          text="Each one that you open shows here, with what stands between it and the merge."
        />
      );
    }
    return (
      <div className="pane-body stack loose board">
        {notes}
        {[...new Set(rows.map(({ repo }) => repo))].map((repo) => (
          <Part key={repo} title={repo}>
            <ul className="card">
              {rows
                .filter((row) => row.repo === repo)
                .map((row) => (
                  <Row
                    key={row.pull}
                    row={row}
                    isCurrent={row === current}
                    onPoint={() => setCursor(row.pull)}
                  />
                ))}
            </ul>
          </Part>
        ))}
        {merged.length > 0 && (
          <Part title="Merged in the last day">
            <ul className="card">
              {merged.map((row) => (
                <li key={row.pull} className="row obstacle">
                  <StandingMark standing={row} />
                  <span className="clip">{row.title}</span> <span className="meta grow clip">{row.name}</span>{" "}
                  <span className="meta">Merged {row.closed_at && ago(row.closed_at)}</span>
                </li>
              ))}
            </ul>
          </Part>
        )}
      </div>
    );
  }

  const mine = rows.filter(({ turn }) => turn === "me").length;
  return (
    <main className="pane">
      <header className="pane-header">
        <h1>Board</h1>
        <span className="dim figure">{rows.length || ""}</span>
        {mine > 0 && <span className="meta push">Your turn on {mine}</span>}
      </header>
      {body()}
    </main>
  );
}

type RowProps = { row: BoardRow; isCurrent: boolean; onPoint: () => void };

function Row({ row, isCurrent, onPoint }: RowProps): ReactNode {
  const { go } = useNavigation();
  const { pull, title, url, depth } = row;
  // The items that wait have a column of their own.
  const obstacles = [...row.blockers, ...row.warnings].filter(({ kind }) => kind !== "feedback");
  const indent = { "--depth": Math.min(depth, DEEPEST) } as CSSProperties;
  const facts: Fact[] = [checksOf(row), reviewsOf(row), [row.waiting > 0 ? `${row.waiting} waiting` : ""]];
  return (
    <li
      id={rowId(row)}
      className={`board-row ${isCurrent ? "is-current" : ""}`}
      style={indent}
      onPointerDown={onPoint}
      onFocus={onPoint}
    >
      <div className="row board-name">
        {depth > 0 && <CornerDownRight className="dim" role="img" aria-label={`Stacked on ${row.parent}`} />}
        <StandingMark standing={row} />
        <div className="grow">
          <div className="row">
            <button
              type="button"
              className="medium clip board-title"
              onClick={() => go({ screen: "overview", pull })}
            >
              {title}
            </button>{" "}
            <span className="meta board-age">
              #{row.number}
              {row.opened_at && ` · ${ago(row.opened_at)}`}
            </span>
          </div>
          <p className="meta">
            <span className={`medium board-turn is-${row.is_ready ? "ready" : row.turn}`}>
              {row.is_ready ? row.headline : TURNS[row.turn]}
            </span>
            {obstacles.map(({ text }) => ` · ${text}`)}
          </p>
        </div>
      </div>
      <div className="meta board-facts">
        {facts.map(([text, tone]) => (
          <Fragment key={text}>
            <span className={tone}>{text}</span>{" "}
          </Fragment>
        ))}
        <BaseFact standing={row} />
      </div>
      <div className="board-next">
        <NextButton {...{ pull, title, url }} standing={row} />
      </div>
      <WaitNote pull={pull} standing={row} />
    </li>
  );
}
