// The checks of `redress doctor`, each with its remedy.

import { CircleDashed, FileDown, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { declareActions, useActions } from "../actions";
import { call, pickFolder } from "../core";
import type { Diagnostic, DiagnosticArea, DiagnosticStatus } from "../generated/wire";
import { Button, CopyButton } from "../parts/Button";
import { InlineCode } from "../parts/InlineCode";
import { StatusMark } from "../parts/Marks";
import { Note, ProblemNote, Remedy } from "../parts/Note";
import { Loading } from "../parts/States";
import { useAction } from "../queries";
import { count, forWindow } from "../words";
import { Group } from "./Group";
import { Page } from "./Page";
import { useOnDemand } from "./useOnDemand";

const ACTIONS = declareActions("Settings", {
  check: { name: "Run the checks again", icon: RefreshCw },
  save: { name: "Save a report with the log", icon: FileDown },
});

const AREAS: Record<DiagnosticArea, string> = {
  accounts: "Accounts",
  queries: "Queries",
  network: "Network",
  programs: "Programs",
  files: "Files",
};

const MARKS: Record<DiagnosticStatus, [string, ReactNode]> = {
  ok: ["Passed", <StatusMark key="ok" status="ok" />],
  unused: ["Not in use", <CircleDashed key="unused" className="dim" />],
  untried: ["Not tried", <CircleDashed key="untried" className="dim" />],
  warning: ["Warning", <StatusMark key="warning" status="attention" />],
  failed: ["Failed", <StatusMark key="failed" status="failed" />],
};

function summary(checks: Diagnostic[]): string {
  const number = (wanted: DiagnosticStatus): number =>
    checks.filter(({ status }) => status === wanted).length;
  const [failed, warnings] = [number("failed"), number("warning")];
  if (failed > 0) return `${count(failed, "check")} failed.`;
  const rest = number("untried") > 0 ? " Some could not be tried." : "";
  if (warnings > 0) return `No check failed. ${count(warnings, "warning")}.${rest}`;
  return rest ? `No check failed.${rest}` : "All is in order.";
}

export function Diagnostics(): ReactNode {
  const { answer, problem, isAsking, ask } = useOnDemand("diagnose");
  const save = useAction(async () => {
    const folder = await pickFolder("Save the report in");
    return folder && call("save_report", { folder, report: answer?.report ?? "" });
  });
  useActions(ACTIONS, { check: !isAsking && ask, save: !save.isPending && (() => save.mutate()) });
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
          <Button icon={FileDown} isBusy={save.isPending} onClick={() => save.mutate()}>
            Save with log…
          </Button>
        </>
      }
    >
      <ProblemNote problem={problem} />
      <ProblemNote problem={save.error} about="The report was not saved." />
      {save.data && (
        <Note>
          The report and the log are in <code>{save.data}</code>.
        </Note>
      )}
      {!answer && !problem && <Loading>Running the checks…</Loading>}
      {answer &&
        Object.entries(AREAS).map(([area, title]) => {
          const checks = answer.checks.filter((check) => check.area === area);
          return (
            checks.length > 0 && (
              <Group key={area} title={title}>
                {checks.map((check) => (
                  <Check key={check.name + check.detail + check.remedy} check={check} />
                ))}
              </Group>
            )
          );
        })}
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
            <Remedy text={forWindow(check.remedy)} />
          </p>
        )}
      </div>
    </div>
  );
}
