// The analysis of a whole pull request: its log while it runs, then what came of it.

import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Analysed, Analyze, Problem, PullView } from "../generated/wire";
import { Dialog } from "../parts/Dialog";
import { ProblemNote } from "../parts/Note";
import { count } from "../words";
import { AnalysisProgress, NoAgent, PastLog } from "./AnalysisLog";
import { KeptAdvice } from "./KeptAdvice";

type Props = { pull: PullView; analyze: UseMutationResult<Analysed, Problem, Analyze> };

export function AnalyseDialog({ pull, analyze }: Props): ReactNode {
  if (analyze.isIdle) return null;
  const { data } = analyze;
  const said = data && summary(data);
  return (
    <Dialog title="Analysis" detail={pull.title} className="is-wide" onClose={analyze.reset}>
      <div className="pane-body stack">
        {analyze.isPending && (
          <>
            <AnalysisProgress pull={pull.key}>Analysing…</AnalysisProgress>
            <p className="meta">It goes on if you close this.</p>
          </>
        )}
        {said && <p>{said}</p>}
        <KeptAdvice analyze={analyze} />
        {data?.undetermined[0] && <NoAgent pull={pull.key}>A coding agent can judge the rest.</NoAgent>}
        {data?.problems.map((problem) => (
          <ProblemNote key={problem.cause} problem={problem} />
        ))}
        <ProblemNote problem={analyze.error} />
        {data && <PastLog pull={pull.key} />}
      </div>
    </Dialog>
  );
}

function summary({ written, undetermined, failed, kept, problems }: Analysed): string {
  const wasCancelled = problems.some(({ code }) => code === "cancelled");
  const parts = [
    written.length > 0 && `Analysed ${count(written.length, "item")}.`,
    undetermined.length > 0 && `The rules have no proof on ${count(undetermined.length, "item")}.`,
    failed.length > 0 &&
      `${wasCancelled ? "Cancelled, with" : "The agent gave"} no verdict on ${count(failed.length, "item")}.`,
  ];
  return parts.filter(Boolean).join(" ") || (kept[0] ? "" : "No waiting item needs an analysis.");
}
