// Says how the last intent check stands to the one before it.

import type { Criterion, Intent, IntentView } from "../generated/wire";
import { count } from "../words";

export const criteriaOf = (intent: Intent): Criterion[] => intent.sources.flatMap(({ criteria }) => criteria);

export const gotWorse = (worse: number): string =>
  `${count(worse, "acceptance criterion", "acceptance criteria")} got worse`;

export function comparison({ intent, is_stale }: IntentView): { tone: "info" | "warn"; text: string } | null {
  if (is_stale) return { tone: "warn", text: "The branch has moved since the criteria were checked." };
  const earlier = criteriaOf(intent).filter(({ before }) => before !== null);
  const worse = earlier.filter(({ got_worse }) => got_worse).length;
  const unknown = earlier.filter(({ checked_on }) => checked_on === null).length;
  if (worse > 0) return { tone: "warn", text: `${gotWorse(worse)}.` };
  if (unknown > 0)
    return { tone: "warn", text: `${count(unknown, "criterion", "criteria")} could not be compared.` };
  return earlier.length > 0 ? { tone: "info", text: "No acceptance criterion got worse." } : null;
}
