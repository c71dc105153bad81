// The branch's commits as stacks, with the fixups that are pushed and those that wait to be published.

import { ChevronDown, ChevronRight, CornerDownRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEnter, useMoves } from "../actions";
import { CommitDiff, Diff, DiffSize } from "../code/Diff";
import { DiffTools } from "../code/DiffTools";
import type { CommitId, OverviewView, PullView, RoundCommit } from "../generated/wire";
import { Part } from "../parts/Part";
import { count, short } from "../words";

type Line = { id: CommitId; subject: string; isFixup: boolean; prepared?: RoundCommit };

function linesOf({ stacks, prepared }: OverviewView): Line[] {
  const unpublished = (isFixup: boolean) => (commit: RoundCommit) => ({
    id: commit.id,
    subject: commit.message.split("\n", 1).join(),
    isFixup,
    prepared: commit,
  });
  const stacked = (stacks ?? []).flatMap((stack) => [
    { ...stack.commit, isFixup: false },
    ...stack.fixups.map((fixup) => ({ ...fixup, isFixup: true })),
    ...stack.prepared.map(unpublished(true)),
  ]);
  return [...stacked, ...prepared.map(unpublished(false))];
}

type Props = { pull: PullView; view: OverviewView; isReading: boolean };

export function Commits({ pull, view, isReading }: Props): ReactNode {
  const [cursor, setCursor] = useState<CommitId>();
  const [open, setOpen] = useState<CommitId[]>([]);
  const lines = linesOf(view);
  function toggle(id: CommitId): void {
    setCursor(id);
    setOpen(open.includes(id) ? open.filter((other) => other !== id) : [...open, id]);
  }
  useMoves((by) => {
    const next = lines[lines.findIndex(({ id }) => id === cursor) + by];
    if (!next) return;
    setCursor(next.id);
    document.getElementById(`commit-${next.id}`)?.focus();
  });
  useEnter(cursor !== undefined && (() => toggle(cursor)));

  const unpublished = lines.filter((line) => line.prepared).length;
  const fixups = lines.filter((line) => line.isFixup && !line.prepared).length;
  const counts = [
    view.stacks && `${view.stacks.length}${fixups ? ` and ${count(fixups, "fixup")}` : ""}`,
    unpublished > 0 && `${unpublished} not published`,
    pull.activity === "preparing" && "preparing fixes…",
    view.are_commits_old && "as last fetched",
  ];
  const none = view.stacks
    ? "The branch has no commits of its own."
    : isReading
      ? "Fetching the branch…"
      : "The branch has not been fetched.";
  return (
    <Part
      title="Commits"
      count={counts.filter(Boolean).join(" · ")}
      remark={open.length > 0 ? <DiffTools /> : "Oldest first"}
    >
      <ul className="card overview-commits">
        {lines.length === 0 && <li className="row figures-row dim">{none}</li>}
        {lines.map(({ id, subject, isFixup, prepared }) => {
          const [isOpen, at] = [open.includes(id), { pull: pull.key, commit: id }];
          const Chevron = isOpen ? ChevronDown : ChevronRight;
          return (
            <li key={id}>
              <button
                id={`commit-${id}`}
                type="button"
                className="row figures-row overview-commit"
                aria-expanded={isOpen}
                onClick={() => toggle(id)}
              >
                <Chevron className="dim" />
                {isFixup && <CornerDownRight className="dim" />}
                <code className="dim">{short(id)}</code>{" "}
                <span className={`grow clip ${isFixup ? "" : "medium"}`}>{subject}</span>{" "}
                {prepared && <DiffSize files={prepared.diff} />}{" "}
                {prepared && <span className="badge accent">Not published</span>}
              </button>
              {isOpen && (
                <div className="overview-diff">
                  {prepared ? <Diff files={prepared.diff} source={{ commit: at }} /> : <CommitDiff at={at} />}
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Part>
  );
}
