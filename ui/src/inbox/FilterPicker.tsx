// Chooses a filter by pointing or by typing its name.

import { type ReactNode, useMemo, useState } from "react";
import type { PullView } from "../generated/wire";
import { bestMatches, type Entry, Picker } from "../palette/Picker";
import type { Listing } from "./arrange";
import { FACETS, type Facet, type Filter, isSame, labelOf, tally, toggled } from "./filters";
import { isOpenIn, pullIndex } from "./queue";

type Props = {
  pulls: PullView[];
  listing: Listing;
  onFilter: (filters: Filter[]) => void;
  onClose: () => void;
};

export function FilterPicker({ pulls, listing: { scope, filters }, onFilter, onClose }: Props): ReactNode {
  const [text, setText] = useState("");
  const tallies = useMemo(() => {
    const items = pulls.flatMap((pull) => pullIndex(pull).items.filter((item) => isOpenIn(scope, item)));
    return (Object.keys(FACETS) as Facet[]).map((facet) => ({ facet, values: tally(facet, items, filters) }));
  }, [pulls, scope, filters]);

  const groups = tallies.map(({ facet, values }) => {
    const entries = values.flatMap(([value, total]): Entry[] => {
      const filter = { facet, value };
      const isChecked = filters.some((other) => isSame(other, filter));
      const run = (): void => onFilter(toggled(filters, filter));
      const words = FACETS[facet].name;
      return total > 0 || isChecked
        ? [{ id: value, label: labelOf(filter), words, total, isChecked, run }]
        : [];
    });
    return { title: FACETS[facet].name, entries: bestMatches(entries, text, 12) };
  });
  return (
    <Picker
      title="Filter"
      placeholder="Filter by reviewer, severity, advice, repository…"
      empty="No item in this view has that."
      {...{ text, groups, onClose }}
      onText={setText}
    />
  );
}
