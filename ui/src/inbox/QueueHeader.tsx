// The top of the queue: what it lists, in which order, and its search and filter.

import { ArrowDownWideNarrow, GitPullRequest, ListFilter } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { PullView } from "../generated/wire";
import { useKeys } from "../keys";
import { Button, IconButton } from "../parts/Button";
import { SearchField } from "../parts/Fields";
import { Menu, MenuChoice, MenuItem, MenuLabel } from "../parts/Menu";
import { type Scope, useNavigation } from "../place";
import { pullLabel } from "../words";
import { PullMenu } from "./PullMenu";
import { countIn, type Order, VIEW_NAMES } from "./queue";

export type From = "all" | "people" | "bots";

const ORDERS: Record<Order, string> = { pull: "By pull request", rank: "By priority" };
const FROM: Record<From, string> = { all: "Everyone", people: "People", bots: "Bots" };
const options = <T extends string>(labels: Record<T, string>) =>
  (Object.keys(labels) as T[]).map((value) => ({ value, label: labels[value] }));

type Props = {
  scope: Scope;
  pulls: PullView[];
  /** The scope's pull request, if it has one. */
  pull: PullView | undefined;
  order: Order;
  from: From;
  text: string;
  onOrder: (order: Order) => void;
  onFrom: (from: From) => void;
  onText: (text: string) => void;
  onSubmit: () => void;
};

export function QueueHeader({
  scope,
  pulls,
  pull,
  order,
  from,
  text,
  onOrder,
  onFrom,
  onText,
  onSubmit,
}: Props): ReactNode {
  const { go } = useNavigation();
  const field = useRef<HTMLInputElement>(null);
  const [isFiltering, setIsFiltering] = useState(false);
  useKeys({
    "/": () => field.current?.select(),
    f: () => setIsFiltering(true),
    escape: text ? () => onText("") : undefined,
  });
  const total = "view" in scope ? countIn(pulls, scope.view) : countIn(pull ? [pull] : [], "waiting");
  return (
    <>
      <header className="pane-header">
        <h1 className="clip">
          {"view" in scope ? VIEW_NAMES[scope.view] : (pull?.title ?? pullLabel(scope.pull))}
        </h1>
        <span className="dim figure">{total || ""}</span>
        <span className="push" />
        <Menu trigger={<IconButton className="narrow-only" label="Pull requests" icon={GitPullRequest} />}>
          <MenuLabel>Pull requests</MenuLabel>
          {pulls.map((one) => (
            <MenuItem key={one.key} onSelect={() => go({ screen: "inbox", scope: { pull: one.key } })}>
              <span className="meta">{pullLabel(one.key)}</span>
              <span className="grow clip">{one.title}</span>
              <span className="meta">{countIn([one], "waiting") || ""}</span>
            </MenuItem>
          ))}
        </Menu>
        {pull ? (
          <PullMenu pull={pull} />
        ) : (
          <Menu
            trigger={
              <Button look="quiet" size="small" className="queue-order" aria-label="Order">
                <span className="wide-only">{ORDERS[order]}</span>
                <ArrowDownWideNarrow />
              </Button>
            }
          >
            <MenuChoice value={order} options={options(ORDERS)} onChange={onOrder} />
          </Menu>
        )}
      </header>
      <div className="row queue-tools">
        <SearchField
          ref={field}
          label="Search feedback"
          keys="/"
          value={text}
          onChange={onText}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.currentTarget.blur();
            onSubmit();
          }}
        />
        <Menu
          open={isFiltering}
          onOpenChange={setIsFiltering}
          trigger={
            <Button icon={ListFilter} keys="F" className={from === "all" ? "" : "accent"}>
              {from === "all" ? "Filter" : FROM[from]}
            </Button>
          }
        >
          <MenuLabel>Feedback from</MenuLabel>
          <MenuChoice value={from} options={options(FROM)} onChange={onFrom} />
        </Menu>
      </div>
    </>
  );
}
