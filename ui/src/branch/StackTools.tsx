// Below the list of stacks: the count of commits in each state, the filter, and the buttons for a range.

import { CheckCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { BranchView } from "../generated/wire";
import { Button } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { count } from "../words";
import { STATES } from "./states";

type Props = {
  summary: BranchView["summary"];
  rangeSize: number;
  isFiltered: boolean;
  onFilter: (isOn: boolean) => void;
  onApproveRange: () => void;
  onClearRange: () => void;
};

export function StackTools({
  summary,
  rangeSize,
  isFiltered,
  onFilter,
  onApproveRange,
  onClearRange,
}: Props): ReactNode {
  return (
    <div className="stack branch-tools meta">
      <p>
        Commits:{" "}
        {summary
          .filter((state) => state.count > 0)
          .map((state) => `${state.count} ${STATES[state.state].word.toLowerCase()}`)
          .join(" · ")}
      </p>
      <div className="row wrap">
        <Toggle label="Only what needs review" isOn={isFiltered} onChange={onFilter} />
        {rangeSize === 0 && <span className="push wide-only">Shift-click for a range</span>}
      </div>
      {rangeSize > 0 && (
        <div className="row wrap">
          <Button size="small" icon={CheckCheck} onClick={onApproveRange}>
            Approve {count(rangeSize, "stack")}
          </Button>
          <Button size="small" look="quiet" onClick={onClearRange}>
            Clear the range
          </Button>
          <span>Next stays inside it.</span>
        </div>
      )}
    </div>
  );
}
