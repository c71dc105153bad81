// The top of the queue: what it lists, in which order, and its search and filters.

import { CheckCheck, GitPullRequest, ListFilter, SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, perform, useActions } from "../actions";
import type { PullView } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { HeaderButton } from "../parts/HeaderButton";
import { ActionItem, Menu, MenuChoice, MenuLabel } from "../parts/Menu";
import { EVERYWHERE } from "../sidebar/actions";
import { pullLabel } from "../words";
import { MANY, QUEUE } from "./actions";
import { GROUPINGS, type Grouping, SORTINGS, type Sorting } from "./arrange";
import { FilterPicker } from "./FilterPicker";
import { FACETS, type Filter, labelOf, toggled } from "./filters";
import { PullMenu } from "./PullMenu";
import { QueueSearch } from "./QueueSearch";
import { countIn, mainView, VIEW_NAMES } from "./queue";
import type { ArrangedQueue } from "./useQueue";

const options = <T extends string>(labels: Record<T, string>) =>
  (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));

const choices = (verb: string, labels: Record<string, string>) =>
  declareActions(
    "Display",
    Object.fromEntries(
      Object.entries(labels).map(([value, label]) => [
        value,
        { name: value === "none" ? label : `${verb} by ${label.toLowerCase()}`, icon: SlidersHorizontal },
      ]),
    ),
  );
const GROUP_BY = choices("Group", GROUPINGS);
const SORT_BY = choices("Sort", SORTINGS);

const handlers = <T extends string>(labels: Record<T, string>, choose: (value: T) => void) =>
  Object.fromEntries(options(labels).map(({ value }) => [value, () => choose(value)]));

type Props = {
  queue: ArrangedQueue;
  pulls: PullView[];
  /** The scope's pull request, if it has one. */
  pull: PullView | undefined;
  onFilter: (filters: Filter[]) => void;
};

export function QueueHeader({ queue, pulls, pull, onFilter }: Props): ReactNode {
  const { scope, grouping, sorting, filters } = queue.listing;
  const [opened, setOpened] = useState<"filter" | "display">();
  const group = (value: Grouping): void => queue.display({ grouping: value });
  const sort = (value: Sorting): void => queue.display({ sorting: value });
  useActions(GROUP_BY, handlers(GROUPINGS, group));
  useActions(SORT_BY, handlers(SORTINGS, sort));
  useActions(QUEUE, {
    filter: () => setOpened("filter"),
    clearFilters: filters.length > 0 && (() => onFilter([])),
    display: () => setOpened("display"),
  });

  const inScope = "view" in scope ? pulls : pull ? [pull] : [];
  return (
    <>
      <header className="pane-header queue-header">
        <h1 className="clip">
          {"view" in scope ? VIEW_NAMES[scope.view] : (pull?.title ?? pullLabel(scope.pull))}
        </h1>
        <span className="dim figure">{countIn(inScope, mainView(scope)) || ""}</span>
        <span className="row push queue-buttons">
          <IconButton
            className="narrow-only"
            label="Pull requests"
            icon={GitPullRequest}
            onClick={() => perform(EVERYWHERE.actions.pulls)}
          />
          <Menu trigger={<HeaderButton label="Decide many" icon={CheckCheck} />}>
            <ActionItem action={MANY.actions.acceptAll} />
            <ActionItem action={MANY.actions.selectAll} />
            <ActionItem action={MANY.actions.undoLast} />
          </Menu>

          {pull && <PullMenu pull={pull} isScope />}
        </span>
      </header>
      <div className="row queue-tools">
        <QueueSearch queue={queue} />
        <Button
          icon={ListFilter}
          keys="F"
          className={filters.length > 0 ? "accent" : ""}
          onClick={() => setOpened("filter")}
        >
          Filter
        </Button>
        <Menu
          open={opened === "display"}
          onOpenChange={(isOpen) => setOpened(isOpen ? "display" : undefined)}
          trigger={<HeaderButton label="Group and sort" short="Sort" icon={SlidersHorizontal} />}
        >
          <MenuLabel>Group by</MenuLabel>
          <MenuChoice label="Group by" value={grouping} options={options(GROUPINGS)} onChange={group} />
          <MenuLabel>Sort by</MenuLabel>
          <MenuChoice label="Sort by" value={sorting} options={options(SORTINGS)} onChange={sort} />
          <ActionItem action={QUEUE.actions.foldAll} />
        </Menu>
      </div>
      {filters.length > 0 && (
        <section className="row wrap queue-filters" aria-label="Filters">
          {filters.map((filter) => (
            <button
              key={`${filter.facet} ${filter.value}`}
              type="button"
              className="row filter-chip"
              aria-label={`Remove the filter ${labelOf(filter)}`}
              title={`${FACETS[filter.facet].name}: ${labelOf(filter)}`}
              onClick={() => onFilter(toggled(filters, filter))}
            >
              <span className="clip">{labelOf(filter)}</span>
              <X />
            </button>
          ))}
          <span className="row push meta">
            <span role="status">{queue.hidden} hidden</span>
            <Button look="link" aria-label="Clear the filters" onClick={() => onFilter([])}>
              Clear
            </Button>
          </span>
        </section>
      )}
      {opened === "filter" && (
        <FilterPicker
          pulls={inScope}
          listing={queue.listing}
          onFilter={onFilter}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
