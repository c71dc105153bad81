// Asks before an analysis replaces advice that Redress did not write.

import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Analysed, Analyze, Problem } from "../generated/wire";
import { Button } from "../parts/Button";
import { Note } from "../parts/Note";
import { count } from "../words";

export function KeptAdvice({
  analyze,
}: {
  analyze: UseMutationResult<Analysed, Problem, Analyze>;
}): ReactNode {
  if (!analyze.isSuccess || analyze.data.kept.length === 0) return null;
  const { pull, ids } = analyze.variables;
  const { kept } = analyze.data;
  const isOnlyThis = kept.length === 1 && ids?.[0] === kept[0];
  return (
    <Note
      actions={
        <>
          <Button size="small" onClick={() => analyze.mutate({ pull, ids: kept, renew: "all" })}>
            Replace it
          </Button>
          <Button size="small" look="quiet" onClick={analyze.reset}>
            Keep it
          </Button>
        </>
      }
    >
      <p className="medium">
        {isOnlyThis ? "This advice" : `The advice on ${count(kept.length, "item")}`} was written or edited
        outside Redress.
      </p>
      <p className="note-next">A new analysis replaces it, with its draft and its diff.</p>
    </Note>
  );
}
