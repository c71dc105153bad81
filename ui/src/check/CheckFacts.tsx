// Which job an item is about, for the line under its title.

import type { ReactNode } from "react";
import type { CheckView } from "../generated/wire";
import { ago, moment } from "../words";

export function CheckFacts({ check: { jobs, is_required, failed_at } }: { check: CheckView }): ReactNode {
  const alike = jobs.filter(({ role }, index) => index > 0 && role === "failed").length;
  return (
    <>
      <span className="medium">
        {jobs[0]?.label}
        {alike > 0 && ` and ${alike} more`}
      </span>
      {is_required && <span className="medium danger">Required</span>}
      {failed_at && <span title={moment(failed_at)}>Failed {ago(failed_at)}</span>}
    </>
  );
}
