// The round's update from the base in the preview: its method, its check, and each file that conflicts.

import type { ReactNode } from "react";
import { Path } from "../code/Code";
import { ResolutionDiff } from "../conflict/Resolution";
import { call } from "../core";
import type { ConflictFile, UpdateChoice } from "../generated/wire";
import { Button } from "../parts/Button";
import { Segments } from "../parts/Fields";
import { StatusMark } from "../parts/Marks";
import { OpenItemButton } from "../parts/OpenItemButton";
import { Part } from "../parts/Part";
import type { PreviewProps } from "../publish/Preview";
import { short } from "../words";
import { Held, Release, Verdict } from "./Checked";
import "./update.css";

export function UpdatePart({ view, round }: PreviewProps): ReactNode {
  const { update } = view;
  const left = view.left_out.find(({ id }) => id === "update");
  if (!update && !left) return null;
  const set = (method: UpdateChoice | null): void =>
    round.change(() => call("set_update", { pull: view.pull, method }));
  const canRebase = update && (update.no_rebase === null || update.method === "rebase");
  const isUnchosen = left?.held.reason === "unchosen";
  const choices = (
    <>
      {update?.no_rebase === null && (
        <Button size="small" onClick={() => set("rebase")}>
          Rebase onto {view.base_branch}
        </Button>
      )}
      <Button size="small" onClick={() => set("merge")}>
        Merge {view.base_branch} in
      </Button>
    </>
  );
  return (
    <Part title={`Update from ${view.base_branch}`}>
      <ul className="card">
        <li>
          <div className="row wrap update-row">
            {isUnchosen ? (
              <span className="medium">Choose the way</span>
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
            <Verdict check={update?.check ?? null} left={left} />
          </div>
          {left && <Held left={left} round={round} actions={isUnchosen && choices} />}
        </li>
        {update?.files.map((file) => (
          <File key={file.id} file={file} view={view} round={round} />
        ))}
      </ul>
    </Part>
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
