// The commits that would be pushed, and the items that are left out.

import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Diff, DiffSize } from "../code/Diff";
import { DiffTools } from "../code/DiffTools";
import { call } from "../core";
import type { CheckResult, CommitRange, CommitRole, PullView, RoundCommit } from "../generated/wire";
import { Button } from "../parts/Button";
import { type Status, StatusMark } from "../parts/Marks";
import { Menu, MenuChoice, MenuItem, MenuLabel } from "../parts/Menu";
import { Note } from "../parts/Note";
import { Part } from "../parts/Part";
import { QueryFallback } from "../parts/States";
import { useAnswer } from "../queries";
import { forWindow, isLocal, listed, short } from "../words";
import { hasSameReason, isUntested, LeftOutRow } from "./LeftOutRow";
import type { PreviewProps } from "./Preview";
import { Subject } from "./Subject";

const CHECKS: Record<CheckResult | "none", { status: Status; text: string; title?: string }> = {
  passed: { status: "ok", text: "Check passed" },
  inconclusive: { status: "untested", text: "Not tested", title: "The check fails without this fix too." },
  failed: { status: "failed", text: "Check failed" },
  none: { status: "untested", text: "Not tested", title: "No check is set for this repository." },
};

const ROLES: Record<CommitRole, string> = {
  fixup: "joins",
  amend: "rewords",
  ordinary: "",
  folded: "folded into",
  replayed: "new hash for",
  merge: "",
};

export function CommitList({ view, round, pull }: PreviewProps & { pull: PullView | undefined }): ReactNode {
  // Only one diff begins open, so that the replies stay in reach.
  const [isCombined, setIsCombined] = useState(false);
  // What an update brings in from the base is no change of this round.
  const end = view.update?.before ?? view.commits.at(-1)?.id;
  const tip = view.commits.length > 1 && end !== view.head ? end : undefined;
  const first = view.commits.find((commit) => commit.items.length > 0);
  const isOnlyLeftOut = view.commits.length === 0 && view.left_out.length > 0;
  const isForced = view.is_rewrite && !isLocal(view.pull);
  const remark = view.commits.length > 0 && (
    <span className={isForced ? "warn" : ""}>
      {isLocal(view.pull) ? "Update" : view.is_rewrite ? "Force-push" : "Fast-forward"} of{" "}
      <code>{view.branch}</code> {isForced ? "over" : "from"} <code>{short(view.head)}</code>
    </span>
  );
  const tools = (
    <span className="row">
      <span className="clip">{remark}</span>
      <DiffTools />
    </span>
  );
  return (
    <Part
      title={isOnlyLeftOut ? "Left out" : "Commits"}
      count={isOnlyLeftOut ? view.left_out.length : view.commits.length}
      remark={(!isOnlyLeftOut || view.left_out.some(({ diff }) => diff.length > 0)) && tools}
    >
      <HeldByCheck view={view} round={round} />
      <ul className="card">
        {view.commits.map((commit) => (
          <CommitRow
            key={`${commit.items} ${commit.target ?? commit.id}`}
            view={view}
            round={round}
            commit={commit}
            startsOpen={commit === first}
          />
        ))}
        {view.left_out.map((item, index) => (
          <LeftOutRow
            key={item.id}
            pullKey={view.pull}
            pull={pull}
            item={item}
            round={round}
            isRepeat={hasSameReason(item, view.left_out[index - 1])}
          />
        ))}
      </ul>
      {tip && (
        <details
          className="combined"
          open={isCombined}
          onToggle={(event) => setIsCombined(event.currentTarget.open)}
        >
          <summary>All changes in one diff</summary>
          {isCombined && <CombinedDiff range={{ pull: view.pull, from: view.head, to: tip }} />}
        </details>
      )}
    </Part>
  );
}

function CombinedDiff({ range }: { range: CommitRange }): ReactNode {
  const query = useAnswer("range_diff", range);
  if (!query.data) return <QueryFallback query={query} loading="Reading the changes…" />;
  if (query.data.length === 0)
    return <p className="meta diff-remark">Only the commits change. Every file stays as it is.</p>;
  return (
    <div className="card">
      <Diff files={query.data} source={{ commit: { pull: range.pull, commit: range.to } }} />
    </div>
  );
}

/** One action for all that the check holds back. A single fix has the button in its own row. */
function HeldByCheck({ view, round }: PreviewProps): ReactNode {
  const held = view.left_out.filter((item) => item.held.reason === "check_failed");
  if (held.length < 2) return null;
  const release = (): void =>
    round.change(async () => {
      for (const { id, digest } of held)
        await call("adjust", { pull: view.pull, id, change: { kind: "anyway", digest } });
    });
  return (
    <div className="held-by-check">
      <Note
        tone="warn"
        actions={
          <Button
            size="small"
            title="Adds them to the preview. Nothing is sent until you publish."
            onClick={release}
          >
            Include all {held.length} anyway
          </Button>
        }
      >
        {held.every(isUntested)
          ? `The check fails without these ${held.length} fixes too, so they are not tested.`
          : `The check holds back ${held.length} fixes.`}
      </Note>
    </div>
  );
}

function CommitRow({
  view,
  round,
  commit,
  startsOpen,
}: PreviewProps & { commit: RoundCommit; startsOpen: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const [subject, ...rest] = commit.message.trim().split("\n");
  const body = rest.join("\n").trim();
  const isFix = commit.items.length > 0 && commit.diff.length > 0;
  const check = (commit.check || isFix) && CHECKS[commit.check ?? "none"];
  const entries = view.entries.filter((entry) => commit.items.includes(entry.id));
  // A fixup's subject only repeats that of its target, so many fixups would all read alike.
  const isNamedByItems = entries.length > 0 && commit.role !== "ordinary";
  const titles = [
    ...new Set(entries.filter(({ id, lead }) => lead === null || lead === id).map(({ title }) => title)),
  ];
  const canAim = entries.length > 0 && commit.role !== "amend" && view.commit_style !== "commit";
  const aim = (target: string | null): void =>
    round.change(async () => {
      for (const { id } of entries)
        await call("adjust", { pull: view.pull, id, change: { kind: "target", commit: target } });
    });
  const target =
    commit.target && commit.role !== "ordinary" ? (
      <>
        {ROLES[commit.role]} <code>{short(commit.target)}</code>
      </>
    ) : (
      `${commit.role} commit`
    );
  return (
    <li>
      <div className="row commit-row">
        <button type="button" className="row grow" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
          <code className="dim">{short(commit.id)}</code>{" "}
          <span className={`clip ${commit.role === "replayed" ? "dim" : "medium"}`}>
            {(isNamedByItems && titles.join(" · ")) || subject}
          </span>
        </button>
        {canAim ? (
          <Menu
            trigger={
              <Button
                look="quiet"
                size="small"
                className="commit-target"
                title="Choose the commit that it joins"
              >
                {target}
                <ChevronDown />
              </Button>
            }
          >
            <MenuLabel>Join this commit</MenuLabel>
            <MenuChoice
              value={commit.target ?? ""}
              onChange={aim}
              options={view.targets
                .filter((one) => !one.is_fixup && !one.is_merge)
                .map(({ id, subject }) => ({
                  value: id,
                  label: (
                    <>
                      <code className="dim">{short(id)}</code> <span className="clip">{subject}</span>
                    </>
                  ),
                }))}
            />
            <MenuItem onSelect={() => aim(null)}>Let Redress choose</MenuItem>
          </Menu>
        ) : (
          <span className="meta">{target}</span>
        )}
        <DiffSize files={commit.diff} />
        {check && (
          <span className="row commit-check" title={check.title}>
            <StatusMark status={check.status} />
            {check.text}
          </span>
        )}
      </div>
      {isOpen && (
        <div className="commit-detail">
          <p className="meta commit-why">
            {entries.length > 0 && (
              <span className="note-next">
                {isNamedByItems && titles.length < 2
                  ? subject
                  : `${isNamedByItems ? `${subject} · ` : ""}For ${listed(titles.map((title) => `“${title}”`))}`}
                {" · "}
              </span>
            )}
            {forWindow(commit.why)}
          </p>
          {body && <pre className="commit-why dim">{body}</pre>}
          {commit.role === "ordinary" && entries[0] && (
            <div className="commit-why">
              <Subject id={entries[0].id} subject={subject ?? ""} round={round} />
            </div>
          )}
          <Diff files={commit.diff} source={{ commit: { pull: view.pull, commit: commit.id } }} />
        </div>
      )}
    </li>
  );
}
