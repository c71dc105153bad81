// What the update and a restack have in common: the check's verdict on the result, and why it is left out.

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Output } from "../code/Code";
import type { CheckResult, LeftOut } from "../generated/wire";
import { Button } from "../parts/Button";
import { type Status, StatusMark } from "../parts/Marks";
import type { PreviewProps } from "../publish/Preview";
import { nextStepOf } from "../words";

const VERDICTS: Record<CheckResult | "left_out", { status: Status; text: string }> = {
  passed: { status: "ok", text: "Check passed" },
  inconclusive: { status: "untested", text: "Not tested" },
  failed: { status: "failed", text: "Check failed" },
  left_out: { status: "attention", text: "Left out" },
};

export function Verdict({
  check,
  left,
}: {
  check: CheckResult | null;
  left: LeftOut | undefined;
}): ReactNode {
  const { status, text } = VERDICTS[left ? "left_out" : (check ?? "inconclusive")];
  return (
    <span className={`row commit-check ${left ? "warn" : ""}`}>
      <StatusMark status={status} />
      {text}
    </span>
  );
}

type HeldProps = {
  left: LeftOut;
  /** Takes the place of Retry, where that could not help. */
  actions?: ReactNode;
} & Pick<PreviewProps, "round">;

export function Held({ left, actions, round }: HeldProps): ReactNode {
  const { reason, problem, output } = left.held;
  const { id, digest } = left;
  return (
    <div className="stack update-detail">
      <p>
        {problem.cause} <span className="note-next">{nextStepOf(problem)}</span>
      </p>
      <Output lines={output} isFailure={reason !== "credential"} isCause />
      {reason !== "unresolved" && (
        <div className="row wrap">
          {actions || (
            <Button size="small" icon={RefreshCw} onClick={() => round.show("retry")}>
              Retry
            </Button>
          )}
          {reason === "check_failed" && (
            <Button size="small" onClick={() => round.adjust(id, { kind: "anyway", digest })}>
              Include anyway
            </Button>
          )}
          {reason === "unseen" && digest && (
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

export function Release({
  left,
  round,
}: { left: LeftOut | undefined } & Pick<PreviewProps, "round">): ReactNode {
  const digest = left?.held.reason === "credential" && left.digest;
  if (!digest) return null;
  return (
    <Button size="small" onClick={() => round.adjustRound({ kind: "release", digest })}>
      It is no secret, release it
    </Button>
  );
}
