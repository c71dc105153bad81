// The round's update from the base in the preview: its method, its check, and each file that conflicts.

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Output, Path } from "../code/Code";
import { ResolutionDiff } from "../conflict/Resolution";
import { call } from "../core";
import type { CheckResult, ConflictFile, LeftOut, UpdateChoice } from "../generated/wire";
import { Button } from "../parts/Button";
import { Segments } from "../parts/Fields";
import { type Status, StatusMark } from "../parts/Marks";
import { OpenItemButton } from "../parts/OpenItemButton";
import { Part } from "../parts/Part";
import type { PreviewProps } from "../publish/Preview";
import { nextStepOf, short } from "../words";
import "./update.css";

const CHECKS: Record<CheckResult | "none", { status: Status; text: string }> = {
  passed: { status: "ok", text: "Check passed" },
  inconclusive: { status: "untested", text: "Not tested" },
  failed: { status: "failed", text: "Check failed" },
  none: { status: "untested", text: "Not tested" },
};

export function UpdatePart({ view, round }: PreviewProps): ReactNode {
  const { update } = view;
  const left = view.left_out.find(({ id }) => id === "update");
  if (!update && !left) return null;
  const set = (method: UpdateChoice | null): void =>
    round.change(() => call("set_update", { pull: view.pull, method }));
  const { status, text } = left
    ? { status: "attention" as const, text: "Left out" }
    : CHECKS[update?.check ?? "none"];
  const canRebase = update && (update.no_rebase === null || update.method === "rebase");
  const isUnchosen = left?.held.reason === "unchosen";
  return (
    <Part title={`Update from ${view.base_branch}`}>
      <ul className="card">
        <li>
          <div className="row wrap update-row">
            {isUnchosen ? (
              <>
                {update?.no_rebase === null && (
                  <Button size="small" onClick={() => set("rebase")}>
                    Rebase
                  </Button>
                )}
                <Button size="small" onClick={() => set("merge")}>
                  Merge
                </Button>
              </>
            ) : canRebase ? (
              <Segments
                label="Way to update"
                value={update.method}
                options={[
                  { value: "rebase", label: "Rebase" },
                  { value: "merge", label: "Merge" },
                ]}
                onChange={set}
              />
            ) : (
              update && <span className="medium">Merge</span>
            )}
            <span className="grow meta">
              {update && (
                <>
                  With <code>{update.base_branch}</code> at <code>{short(update.onto)}</code>.{" "}
                  {update.why ?? update.no_rebase}
                </>
              )}
            </span>
            <Button look="quiet" size="small" title="Resolutions are kept." onClick={() => set(null)}>
              Drop the update
            </Button>
            <span className={`row commit-check ${left ? "warn" : ""}`}>
              <StatusMark status={status} />
              {text}
            </span>
          </div>
          {left && <Held left={left} round={round} />}
        </li>
        {update?.files.map((file) => (
          <File key={file.id} file={file} view={view} round={round} />
        ))}
      </ul>
    </Part>
  );
}

function Held({ left, round }: { left: LeftOut } & Pick<PreviewProps, "round">): ReactNode {
  const { reason, problem, output } = left.held;
  const { id, digest } = left;
  return (
    <div className="stack update-detail">
      <p>
        {problem.cause} <span className="note-next">{nextStepOf(problem)}</span>
      </p>
      <Output lines={output} isFailure={reason !== "credential"} isCause />
      {reason !== "unresolved" && reason !== "unchosen" && (
        <div className="row wrap">
          <Button size="small" icon={RefreshCw} onClick={() => round.show("retry")}>
            Retry
          </Button>
          {reason === "check_failed" && (
            <Button size="small" onClick={() => round.adjust(id, { kind: "anyway", digest })}>
              Include anyway
            </Button>
          )}
          {reason === "unseen" && (
            <Button size="small" onClick={() => round.adjust(id, { kind: "seen", digest })}>
              I have read it, run the checks
            </Button>
          )}
          <Release left={left} round={round} />
        </div>
      )}
    </div>
  );
}

function Release({ left, round }: { left: LeftOut | undefined } & Pick<PreviewProps, "round">): ReactNode {
  const digest = left?.held.reason === "credential" && left.digest;
  if (!digest) return null;
  return (
    <Button size="small" onClick={() => round.adjustRound({ kind: "release", digest })}>
      It is no secret, release it
    </Button>
  );
}

function File({ file, view, round }: PreviewProps & { file: ConflictFile }): ReactNode {
  const { id, path, resolved, held, diff, digest } = file;
  const isOpen = resolved === null || held !== null;
  return (
    <li aria-label={`Conflict in ${path}`}>
      <div className="row wrap update-row">
        <Path path={path} />
        <span className="grow meta">{held?.problem.cause ?? resolved}</span>
        {held?.reason === "drops" && (
          <Button size="small" onClick={() => round.adjust(id, { kind: "anyway", digest })}>
            I mean to drop it
          </Button>
        )}
        <Release left={view.left_out.find((left) => left.id === id)} round={round} />
        <OpenItemButton at={{ pull: view.pull, id }} />
        <span className={`row commit-check ${isOpen ? "warn" : ""}`}>
          <StatusMark status={isOpen ? "attention" : "prepared"} />
          {held ? "Held back" : isOpen ? "Not resolved" : "Resolved"}
        </span>
      </div>
      {diff.some(({ hunks }) => hunks.length > 0) && (
        <div className="commit-detail">
          <ResolutionDiff files={diff} />
        </div>
      )}
    </li>
  );
}
