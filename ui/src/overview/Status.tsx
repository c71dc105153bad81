// What GitHub says of a pull request: its checks, its reviews, and whether it merges.

import { ArrowUpRight, CircleDashed, MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CiState, OverviewView, PullKey, PullView, ReviewState } from "../generated/wire";
import { Tile } from "../insights/Tile";
import { Button } from "../parts/Button";
import { Avatar, StatusMark } from "../parts/Marks";
import { OpenItemButton } from "../parts/OpenItemButton";
import { Part } from "../parts/Part";
import { count, short } from "../words";

/** So many checks show at first, and every failed one. */
const FIRST_CHECKS = 8;

type StatusLabel = { mark: ReactNode; word: string; tone?: string };

const OPEN = <CircleDashed className="dim" />;
const CHECKS: Record<CiState, StatusLabel> = {
  failed: { mark: <StatusMark status="failed" />, word: "Failed", tone: "danger" },
  cancelled: { mark: <StatusMark status="declined" />, word: "Cancelled" },
  pending: { mark: <StatusMark status="attention" />, word: "Running", tone: "warn" },
  unavailable: { mark: OPEN, word: "Unavailable", tone: "warn" },
  passed: { mark: <StatusMark status="ok" />, word: "Passed" },
  skipped: { mark: OPEN, word: "Skipped" },
};
const REVIEWS: Record<ReviewState, StatusLabel> = {
  approved: { mark: <StatusMark status="ok" />, word: "Approved" },
  changes_requested: { mark: <StatusMark status="failed" />, word: "Changes requested", tone: "danger" },
  commented: { mark: <MessageSquare className="dim" />, word: "Commented" },
  dismissed: { mark: <StatusMark status="declined" />, word: "Dismissed" },
  pending: { mark: OPEN, word: "Review requested" },
};

type Props = { view: OverviewView; isReading: boolean };

export function Headlines({ view, pull, isReading }: Props & { pull: PullView }): ReactNode {
  const { status, round, reviews } = view;
  const unknown = { mark: OPEN, word: isReading ? "Reading…" : "Not known" };
  const tile = (label: string, { mark, word }: StatusLabel, detail: ReactNode): ReactNode => (
    <Tile label={label} mark={mark} value={word} detail={detail} />
  );

  const tally = Object.entries(CHECKS).flatMap(([state, { word }]) => {
    const number = view.checks.filter((check) => check.state === state).length;
    return number ? `${number} ${word.toLowerCase()}` : [];
  });
  const ci = view.ci ? CHECKS[view.ci] : { mark: OPEN, word: "No checks" };

  const having = (state: ReviewState): number => reviews.filter((review) => review.state === state).length;
  const verdict = status?.decision ?? (["changes_requested", "approved"] as const).find(having);
  const decision =
    verdict === "approved" || verdict === "changes_requested"
      ? REVIEWS[verdict]
      : { mark: OPEN, word: verdict ? "Review required" : "No verdict" };
  const awaited = status?.requested.length ? `, ${status.requested.length} awaited` : "";

  const merging: StatusLabel = {
    clean: { mark: <StatusMark status="ok" />, word: "No conflicts" },
    conflicting: { mark: <StatusMark status="failed" />, word: "Conflicts" },
    unknown,
  }[status?.mergeable ?? "unknown"];
  const isWorking = status?.mergeable === "unknown";

  const since = round.unreviewed_commits;
  return (
    <dl className="tiles">
      {tile("Checks", ci, tally.join(", "))}
      {tile("Reviews", decision, `${count(having("approved"), "approval")}${awaited}`)}
      {pull.state === "open"
        ? tile(
            "Merging",
            merging,
            isWorking
              ? "GitHub is working it out"
              : `With ${view.base_branch}${view.auto_merge ? ", auto-merge is on" : ""}`,
          )
        : tile(
            "Merging",
            pull.state === "merged" ? { ...CHECKS.passed, word: "Merged" } : { mark: OPEN, word: "Closed" },
            "",
          )}
      <Tile
        label="Reviewed"
        value={round.number ? count(round.number, "version") : "Not reviewed yet"}
        detail={
          since === 0 ? "Reviewed up to the head" : since && `${count(since, "commit")} since the last review`
        }
      />
    </dl>
  );
}

type ChecksProps = { pull: PullKey; view: OverviewView };

export function Checks({ pull, view: { checks, checks_problem, head } }: ChecksProps): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  const shown = checks.filter(({ state }, index) => isWhole || index < FIRST_CHECKS || state === "failed");
  const none = checks_problem ? "The checks could not be read." : "No check has started on this commit.";
  const remark = (
    <span>
      On <code>{short(head)}</code>
    </span>
  );
  return (
    <Part title="Checks" count={checks.length || null} remark={remark}>
      <ul className="card">
        {checks.length === 0 && <li className="row figures-row dim">{none}</li>}
        {shown.map(({ name, source, state, is_required, item, url }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two workflows can give a check one name
          <li key={index} className="row figures-row">
            {CHECKS[state].mark}
            {url ? (
              <a className="row overview-check" href={url}>
                <span className="clip">{name}</span>
                <ArrowUpRight className="dim" />
              </a>
            ) : (
              <span className="clip">{name}</span>
            )}{" "}
            {source && <span className="meta clip">{source}</span>}{" "}
            {is_required && <span className="badge">Required</span>} <StatusText label={CHECKS[state]} />{" "}
            {item && <OpenItemButton at={{ pull, id: item }}>Show why</OpenItemButton>}
          </li>
        ))}
        {shown.length < checks.length && (
          <li className="row figures-row">
            <Button look="link" onClick={() => setIsWhole(true)}>
              Show {count(checks.length - shown.length, "more check")}
            </Button>
          </li>
        )}
      </ul>
    </Part>
  );
}

export function Reviews({ view: { reviews, status } }: { view: OverviewView }): ReactNode {
  const requested = status?.requested ?? [];
  const silent = requested.filter((login) => !reviews.some(({ author }) => author.login === login));
  const rows = [
    ...reviews,
    ...silent.map((login) => ({
      author: { login, is_bot: false, id: null, number: null },
      state: "pending" as const,
    })),
  ];
  return (
    <Part title="Reviewers" count={rows.length || null}>
      <ul className="card">
        {rows.length === 0 && <li className="row figures-row dim">Nobody has reviewed it yet.</li>}
        {rows.map(({ author, state }) => (
          <li key={`${author.login} ${author.is_bot}`} className="row figures-row">
            <Avatar author={author} />
            <span className="clip">{author.login}</span>{" "}
            {state !== "pending" && requested.includes(author.login) && (
              <span className="badge">Asked again</span>
            )}{" "}
            <StatusText label={REVIEWS[state]} />
            {REVIEWS[state].mark}
          </li>
        ))}
      </ul>
    </Part>
  );
}

function StatusText({ label }: { label: StatusLabel }): ReactNode {
  return <span className={`meta push overview-word ${label.tone ?? ""}`}>{label.word}</span>;
}
