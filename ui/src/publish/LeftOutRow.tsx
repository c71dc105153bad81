// An item that is held back, with the reason and the ways forward.

import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Output } from "../code/Code";
import { Diff } from "../code/Diff";
import { call } from "../core";
import { FixDialog } from "../editor/FixDialog";
import type { Direction, HeldReason, LeftOut, PullKey, PullView } from "../generated/wire";
import { placeOf } from "../inbox/QueueRow";
import { RelatedFixes } from "../item/RelatedFixes";
import { Button } from "../parts/Button";
import { StatusMark } from "../parts/Marks";
import { OpenItemButton } from "../parts/OpenItemButton";
import { useNavigation } from "../place";
import { queryFor } from "../queries";
import { nextStepOf } from "../words";
import { Subject } from "./Subject";
import type { Round } from "./useRound";

const REASONS: Record<HeldReason, string> = {
  no_fix: "Needs a fix",
  conflict: "Conflict",
  unresolved: "Not resolved",
  unchosen: "Needs your choice",
  drops: "Drops a change",
  check_failed: "Check failed",
  hook_failed: "Hook failed",
  unseen: "Not read yet",
  token: "Holds your token",
  credential: "May hold a secret",
  writing: "Agent at work",
  agent_failed: "Not written",
  no_reply: "Needs a reply",
  blocked: "Blocked",
};

/** The check fails without the fix too, so it says nothing about the fix. */
export const isUntested = ({ held }: LeftOut): boolean =>
  held.reason === "check_failed" && held.problem.code === "blocked";

export const hasSameReason = (item: LeftOut, other: LeftOut | undefined): boolean =>
  JSON.stringify(item.held) === JSON.stringify(other?.held);

type Props = {
  pullKey: PullKey;
  pull: PullView | undefined;
  item: LeftOut;
  round: Round;
  /** The row above has given the same explanation. */
  isRepeat: boolean;
};

export function LeftOutRow({ pullKey, pull, item, round, isRepeat }: Props): ReactNode {
  const { go } = useNavigation();
  const [isEditing, setIsEditing] = useState(false);
  const { reason, problem, output } = item.held;
  const at = { pull: pullKey, id: item.id };
  const row = pull?.items.find(({ id }) => id === item.id);
  // No retry and no edit gets a fix into a pull request that is merged or closed.
  const isTooLate = reason === "blocked" && item.outcome === "implement" && pull && pull.state !== "open";
  const hasFailed = reason === "check_failed" || reason === "hook_failed" || reason === "conflict";
  const isAtFault = hasFailed && !isUntested(item);
  const direct = (direction: Direction): void =>
    round.change(() => call("direct_agent", { ...at, direction }));
  const hasSecret = reason === "token" || reason === "credential";
  // A secret in what is said about a fix holds no diff back.
  const needsReply =
    reason === "no_reply" || item.outcome !== "implement" || (hasSecret && item.diff.length === 0);
  const { digest } = item;
  const code = useQuery({ ...queryFor("item_code", { ...at, context: 0 }), enabled: reason === "conflict" });
  const overlaps = (code.data?.related ?? []).filter(({ relation }) => relation === "overlaps");
  return (
    <li className="left-out" aria-label={`Left out: ${item.title}`}>
      <div className="row commit-row">
        <span className="meta left-out-label">Left out</span>
        <span className="clip">{item.title}</span>
        <span className="grow clip meta">{row && `${placeOf(row)} · ${row.author.login}`}</span>
        <span className={`row commit-check ${isAtFault ? "danger" : "warn"}`}>
          <StatusMark status={isAtFault ? "failed" : isUntested(item) ? "untested" : "attention"} />
          {isUntested(item) ? "Not tested" : REASONS[reason]}
        </span>
      </div>
      <div className="stack left-out-detail">
        {overlaps.length > 0 ? (
          <RelatedFixes
            at={at}
            related={overlaps}
            onEdit={() => setIsEditing(true)}
            onChange={() => round.show("no")}
          />
        ) : isRepeat ? (
          <p className="note-next">For the same reason.</p>
        ) : (
          <>
            <p>
              {problem.cause} <span className="note-next">{nextStepOf(problem)}</span>
            </p>
            <Output lines={output} isFailure={!hasSecret} isCause />
          </>
        )}
        {item.diff.length > 0 && (
          <details open={reason === "unseen"}>
            <summary className="meta">The fix</summary>
            <div className="card">
              <Diff files={item.diff} source={{ fix: at }} />
            </div>
          </details>
        )}
        <div className="row wrap">
          {reason === "unseen" && digest && (
            <Button size="small" onClick={() => round.adjust(item.id, { kind: "seen", digest })}>
              I have read this fix
            </Button>
          )}
          {(hasFailed || reason === "blocked") && !isTooLate && (
            <Button size="small" icon={RefreshCw} onClick={() => round.show("retry")}>
              Retry
            </Button>
          )}
          {reason === "agent_failed" && (
            <Button size="small" icon={RefreshCw} onClick={() => direct({ kind: "retry" })}>
              Retry
            </Button>
          )}
          {reason === "writing" && (
            <Button size="small" onClick={() => direct({ kind: "stop" })}>
              Stop
            </Button>
          )}
          {isTooLate || item.outcome === "rerun" ? (
            <OpenItemButton at={at} />
          ) : needsReply ? (
            <Button
              size="small"
              onClick={() => go({ screen: "inbox", scope: { pull: pullKey }, cursor: at })}
            >
              Edit reply
            </Button>
          ) : (
            <Button size="small" onClick={() => setIsEditing(true)}>
              Edit fix
            </Button>
          )}
          <Button
            size="small"
            title="Undo the decision. The fix is kept."
            onClick={() => round.change(() => call("undo", at))}
          >
            Drop
          </Button>
          {reason === "hook_failed" && <Subject id={item.id} subject={item.title} round={round} />}
          {reason === "check_failed" && (
            <Button
              size="small"
              title="Adds it to the preview. Nothing is sent until you publish."
              onClick={() => round.adjust(item.id, { kind: "anyway", digest: item.digest })}
            >
              Include anyway
            </Button>
          )}
          {hasSecret && problem.cause.startsWith("The commit message") && (
            <Subject id={item.id} subject={item.title} round={round} />
          )}
          {reason === "credential" && digest && (
            <Button
              size="small"
              title="Lets exactly this text go out when you publish."
              onClick={() => round.adjustRound({ kind: "release", digest })}
            >
              It is no secret, release it
            </Button>
          )}
        </div>
      </div>
      {isEditing && (
        <FixDialog
          at={at}
          onClose={() => {
            setIsEditing(false);
            // Joining two fixes changes them before anything is saved here.
            if (reason === "conflict") round.show("no");
          }}
          onSaved={() => {
            setIsEditing(false);
            round.show("no");
          }}
        />
      )}
    </li>
  );
}
