// The checks of `redress doctor`, each with its remedy.

import { CircleDashed, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import type { Diagnostic, DiagnosticArea, DiagnosticStatus } from "../generated/wire";
import { Button, CopyButton } from "../parts/Button";
import { InlineCode } from "../parts/InlineCode";
import { StatusMark } from "../parts/Marks";
import { ProblemNote } from "../parts/Note";
import { Loading } from "../parts/States";
import { count } from "../words";
import { Group } from "./Group";
import { Page } from "./Page";
import { useOnDemand } from "./useOnDemand";

const ACTIONS = declareActions("Settings", {
  check: { name: "Run the checks again", keys: ["r"], icon: RefreshCw },
});

const AREAS: Record<DiagnosticArea, string> = {
  accounts: "Accounts",
  network: "Network",
  programs: "Programs",
  files: "Files",
};

const MARKS: Record<DiagnosticStatus, [string, ReactNode]> = {
  ok: ["Passed", <StatusMark key="ok" status="ok" />],
  unused: ["Not in use", <CircleDashed key="unused" className="dim" />],
  warning: ["Warning", <StatusMark key="warning" status="attention" />],
  failed: ["Failed", <StatusMark key="failed" status="failed" />],
};

function summary(checks: Diagnostic[]): string {
  const number = (wanted: DiagnosticStatus): number =>
    checks.filter(({ status }) => status === wanted).length;
  const [failed, warnings] = [number("failed"), number("warning")];
  if (failed > 0) return `${count(failed, "check")} failed.`;
  return warnings > 0 ? `No check failed. ${count(warnings, "warning")}.` : "All is in order.";
}

export function Diagnostics(): ReactNode {
  const { answer, problem, isAsking, ask } = useOnDemand("diagnose");
  useActions(ACTIONS, { check: !isAsking && ask });
  return (
    <Page
      title="Diagnostics"
      about={`${answer ? summary(answer.checks) : ""} The report holds no token or password.`}
      actions={
        <>
          <Button icon={RefreshCw} isBusy={isAsking} onClick={ask}>
            Run again
          </Button>
          <CopyButton size="normal" disabled={!answer} text={answer?.report ?? ""}>
            Copy report
          </CopyButton>
        </>
      }
    >
      <ProblemNote problem={problem} />
      {!answer && !problem && <Loading>Running the checks…</Loading>}
      {answer &&
        Object.entries(AREAS).map(([area, title]) => (
          <Group key={area} title={title}>
            {answer.checks
              .filter((check) => check.area === area)
              .map((check) => (
                <Check key={check.name + check.detail + check.remedy} check={check} />
              ))}
          </Group>
        ))}
    </Page>
  );
}

function Check({ check }: { check: Diagnostic }): ReactNode {
  const [label, mark] = MARKS[check.status];
  return (
    <div className="diagnostic">
      <span className="diagnostic-mark" role="img" aria-label={label} title={label}>
        {mark}
      </span>
      <p className="medium">{check.name}</p>
      <div>
        <p className={check.remedy ? "" : "dim"}>
          <InlineCode text={check.detail} />
        </p>
        {check.remedy && (
          <p className="meta">
            <InlineCode text={check.remedy} />
          </p>
        )}
      </div>
    </div>
  );
}
