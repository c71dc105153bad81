// Every run, searchable, each with its report and log.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Copy, History as HistoryIcon, Search } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { declareActions, useActions, useMoves } from "../actions";
import { logText, Steps } from "../log/Steps";
import { CopyButton } from "../parts/Button";
import { SearchField } from "../parts/Fields";
import { StatusMark } from "../parts/Marks";
import { Part } from "../parts/Part";
import { Empty, QueryFallback } from "../parts/States";
import { useOnePane } from "../parts/useOnePane";
import { useNavigation } from "../place";
import { queryFor, useAnswer } from "../queries";
import { ago, pullLabel } from "../words";
import { markOf, Report } from "./Report";

const ACTIONS = declareActions("History", {
  search: { name: "Search", keys: ["/"], icon: Search },
  copyLog: { name: "Copy the run's log", icon: Copy },
});

export function History(): ReactNode {
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<number>();
  const field = useRef<HTMLInputElement>(null);
  const query = useQuery({ ...queryFor("history", { text }), placeholderData: keepPreviousData });
  const runs = query.data ?? [];
  const index = Math.max(
    runs.findIndex(({ id }) => id === chosen),
    0,
  );
  const current = runs[index];

  const { listClass, backButton, open } = useOnePane(query.data?.length === 0 && text === "");

  function move(by: number): void {
    const next = runs[index + by];
    if (!next) return;
    setChosen(next.id);
    document.getElementById(`run-${next.id}`)?.scrollIntoView({ block: "nearest" });
  }
  useMoves(move);
  useActions(ACTIONS, { search: () => field.current?.select() });

  function detail(): ReactNode {
    if (!query.data) return <QueryFallback query={query} loading="Reading the history…" />;
    if (current) return <Run key={current.id} id={current.id} backButton={backButton} />;
    if (text.trim()) return <Empty icon={HistoryIcon} title="No run matches" text="Try fewer words." />;
    return (
      <Empty
        icon={HistoryIcon}
        title="No runs yet"
        text="Each time you publish, its report and log are kept here."
      />
    );
  }

  return (
    <>
      <section className={`pane queue ${listClass}`} aria-label="History">
        <header className="pane-header">
          <h1>History</h1>
          <span className="dim figure">{runs.length || ""}</span>
        </header>
        <div className="row queue-tools">
          <SearchField ref={field} label="Search runs" keys="/" value={text} onChange={setText} />
        </div>
        <ul className="runs" aria-label="Runs">
          {runs.map((run) => (
            <li key={run.id} id={`run-${run.id}`}>
              <button
                type="button"
                className={`queue-row ${run === current ? "is-current" : ""}`}
                aria-current={run === current}
                onClick={() => {
                  setChosen(run.id);
                  open();
                }}
              >
                <StatusMark status={markOf(run)} />
                <span className="row">
                  <span className="grow clip medium">{run.title}</span>{" "}
                  <span className="meta">{ago(run.started_at)}</span>
                </span>{" "}
                <span className="meta clip queue-detail">
                  {pullLabel(run.pull)} · {run.summary}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </section>
      <main className="pane">{detail()}</main>
    </>
  );
}

function Run({ id, backButton }: { id: number; backButton: ReactNode }): ReactNode {
  const { go } = useNavigation();
  const query = useAnswer("run", { id });
  const run = query.data;
  useActions(ACTIONS, { copyLog: run && (() => document.getElementById("copy-run-log")?.click()) });
  if (!run) return <QueryFallback query={query} loading="Reading the run…" />;
  return (
    <>
      <header className="pane-header dim">
        {backButton}
        <span className="clip">
          {pullLabel(run.pull)} · {run.title}
        </span>
      </header>
      <div className="pane-body stack loose">
        <Report run={run} isPast onRetry={() => go({ screen: "publish", pull: run.pull })} />
        <Part
          title="Log"
          remark={
            <CopyButton id="copy-run-log" look="quiet" text={logText(run.log)}>
              Copy the log
            </CopyButton>
          }
        >
          <div className="card run-log">
            <Steps steps={run.log} />
          </div>
        </Part>
      </div>
    </>
  );
}
