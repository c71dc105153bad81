// The agent's part of an item's Fix card: its run, its failure, and what is known of its patch.

import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import { Output } from "../code/Code";
import type { AgentFixView, Direction, FixReport, ItemView, OnItem } from "../generated/wire";
import { useLog } from "../log/useLog";
import { Button, Spinner } from "../parts/Button";
import { Note, ProblemNote } from "../parts/Note";
import { useCommand } from "../queries";
import "./fixing.css";

const LIVE_LINES = 8;

const ACTIONS = declareActions("Agent", {
  stop: { name: "Stop writing this fix" },
  retry: { name: "Try the fix again", icon: RefreshCw },
  keep: { name: "Keep the earlier fix" },
});

type Props = { at: OnItem; item: ItemView; agent: AgentFixView; canKeep: boolean; onGuide: () => void };

export function AgentAtWork({ at, item, agent, canKeep, onGuide }: Props): ReactNode {
  const command = useCommand("direct_agent");
  const direct = (direction: Direction) => () => command.mutate({ ...at, direction });
  useActions(ACTIONS, {
    stop: agent.doing !== null && direct({ kind: "stop" }),
    retry: agent.failure && direct({ kind: "retry" }),
    keep: agent.failure && canKeep && direct({ kind: "keep" }),
  });
  return (
    <>
      {agent.doing && (
        <div className="card agent-run">
          <header className="card-header meta">
            <Spinner />
            <span className="grow" role="status">
              {agent.doing}…
            </span>
            <Button look="quiet" size="small" className="card-action" onClick={direct({ kind: "stop" })}>
              Stop
            </Button>
          </header>
          <LiveLines at={at} item={item} />
        </div>
      )}
      <ProblemNote problem={agent.failure} tone="warn">
        <Button size="small" icon={RefreshCw} isBusy={command.isPending} onClick={direct({ kind: "retry" })}>
          Retry
        </Button>
        <Button size="small" onClick={() => onGuide()}>
          Add guidance
        </Button>
        {canKeep && (
          <Button size="small" onClick={direct({ kind: "keep" })}>
            Keep the fix below
          </Button>
        )}
      </ProblemNote>
      <ProblemNote problem={command.error} />
    </>
  );
}

function LiveLines({ at, item }: { at: OnItem; item: ItemView }): ReactNode {
  const ids = [at.id, ...item.row.duplicates];
  const step = useLog(at.pull).findLast((it) => it.state === "running" && ids.includes(it.item ?? ""));
  if (!step) return <p className="dim agent-line">It starts after the fixes that come before it.</p>;
  return <Output lines={step.output.slice(-LIVE_LINES)} />;
}

export function Flags({ flags }: { flags: string[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <Note tone="warn">
      <p className="medium">Look closely before you accept this fix.</p>
      {flags.map((flag) => (
        <p key={flag}>{flag}</p>
      ))}
    </Note>
  );
}

export function Account({ account }: { account: FixReport }): ReactNode {
  if (account.is_edited) return null;
  return (
    <div className="agent-line agent-account">
      <p>
        <span className="badge">{account.kind === "hardening" ? "Hardening" : "Logic change"}</span>{" "}
        {account.summary}
      </p>
      {account.test_scenario && <p className="meta">To test: {account.test_scenario}</p>}
    </div>
  );
}
