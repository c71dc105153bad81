// What my decisions add up to, over a period and in one repository or all.

import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
import { CalendarRange, ChartColumn, ChevronsUpDown, FolderGit2, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions } from "../actions";
import type { InsightsView } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { Segments } from "../parts/Fields";
import { Menu, MenuChoice } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { Empty, QueryFallback } from "../parts/States";
import { HOME, useNavigation } from "../place";
import { client, queryFor } from "../queries";
import { useStored } from "../stored";
import { count } from "../words";
import { AnswerChart, span } from "./AnswerChart";
import { Swatch } from "./Bar";
import { Flaky } from "./Flaky";
import { Repeats } from "./Repeats";
import { Reviewers, sharesOf } from "./Reviewers";
import { Tile } from "./Tile";
import "./insights.css";

const ACTIONS = declareActions("Insights", {
  recount: { name: "Count again", icon: RefreshCw },
  period: { name: "Next period", icon: CalendarRange },
  repo: { name: "Choose a repository…", icon: FolderGit2 },
});
const PERIODS = [
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
  { value: "90", label: "90 days" },
  { value: "all", label: "All time" },
];
const ALL = "All repositories";

/** Counting reads every analysis file, so it stays out of the cache that each change renews. */
const counts = new QueryClient({ defaultOptions: client.getDefaultOptions() });

export function Insights(): ReactNode {
  const { go } = useNavigation();
  const [period, setPeriod] = useStored("insights period", "all");
  const [repo, setRepo] = useStored("insights repository", "");
  const [isChoosing, setIsChoosing] = useState(false);
  const request = { days: Number(period) || null, repo: repo || null };
  const query = useQuery(
    { ...queryFor("insights", request), placeholderData: keepPreviousData, gcTime: 0 },
    counts,
  );
  const view = query.data;
  const next = PERIODS[(PERIODS.findIndex(({ value }) => value === period) + 1) % PERIODS.length];
  const recount = (): void => void query.refetch();
  useActions(ACTIONS, {
    recount,
    period: next && (() => setPeriod(next.value)),
    repo: () => setIsChoosing(true),
  });

  function body(): ReactNode {
    if (!view || query.error) return <QueryFallback query={query} loading="Counting your decisions…" />;
    if (view.reviewers.length + view.problems.length + view.flaky.length > 0)
      return <Figures view={view} onChanged={recount} />;
    if (view.repos.length === 0) {
      return (
        <Empty
          icon={ChartColumn}
          title="Nothing to count yet"
          text="As you decide feedback, this shows whose comments you take up, how soon you answer, and which declines could be a rule."
        >
          <Button onClick={() => go(HOME)}>Go to the inbox</Button>
        </Empty>
      );
    }
    const clear = (): void => {
      setPeriod("all");
      setRepo("");
    };
    return (
      <Empty
        icon={ChartColumn}
        title="No decisions here"
        text="Nothing was decided in this period and repository."
      >
        <Button onClick={clear}>Show everything</Button>
      </Empty>
    );
  }

  const repos = ["", ...(view?.repos ?? [])].map((value) => ({ value, label: value || ALL }));
  return (
    <main className="pane">
      <header className="pane-header">
        <h1>Insights</h1>
        <span className="dim clip grow">{view && view.pulls > 0 && count(view.pulls, "pull request")}</span>
        <IconButton label="Count again" icon={RefreshCw} isBusy={query.isFetching} onClick={recount} />
        <Menu
          open={isChoosing}
          onOpenChange={setIsChoosing}
          trigger={
            <Button look="quiet" size="small" className="insights-repo">
              <span className="clip">{repo || ALL}</span>
              <ChevronsUpDown />
            </Button>
          }
        >
          <MenuChoice value={repo} options={repos} onChange={setRepo} />
        </Menu>
        <Segments label="Period" value={period} options={PERIODS} onChange={setPeriod} />
      </header>
      {body()}
    </main>
  );
}

function Figures({ view, onChanged }: { view: InsightsView; onChanged: () => void }): ReactNode {
  const decisions = sharesOf(view.totals).filter(({ tone }) => tone !== "open");
  const decided = decisions.reduce((sum, { value }) => sum + value, 0);
  const { median_seconds, answered } = view.time_to_answer;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <article className="pane-body figures" aria-label="Insights" tabIndex={0}>
      <div className="stack">
        <ProblemNote
          problem={view.problems[0]}
          tone="warn"
          about={`${count(view.problems.length, "file")} could not be read, so the figures may be low.`}
        />
        <dl className="tiles">
          {decisions.map(({ label, tone, value }) => (
            <Tile
              key={label}
              label={label}
              mark={<Swatch tone={tone} />}
              value={value}
              detail={
                decided
                  ? `${Math.round((100 * value) / decided)}% of ${count(decided, "decision")}`
                  : "No decisions yet"
              }
            />
          ))}
          <Tile
            label="Time to answer"
            value={span(median_seconds)}
            detail={answered ? `Median of ${count(answered, "answer")}` : "No answers yet"}
          />
        </dl>
        <Reviewers reviewers={view.reviewers} />
        <div className="side-by-side">
          <AnswerChart times={view.time_to_answer} />
          <Repeats repeats={view.repeats} more={view.more_repeats} onAdded={onChanged} />
        </div>
        <Flaky checks={view.flaky} />
      </div>
    </article>
  );
}
