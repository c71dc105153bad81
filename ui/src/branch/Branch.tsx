// One local branch: its stacks on the left, and the review of one of them on the right.

import { useQuery } from "@tanstack/react-query";
import {
  ArrowRight,
  CheckCheck,
  Ellipsis,
  Files,
  FileUp,
  GitBranch,
  GitFork,
  LayoutList,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions, useMoves } from "../actions";
import type { BranchView, PullView, StackRow } from "../generated/wire";
import { ImportFindings } from "../import/ImportFindings";
import { countIn } from "../inbox/queue";
import { Button, IconButton } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { ActionItem, Menu } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { Empty, Unanswered } from "../parts/States";
import { useOnePane } from "../parts/useOnePane";
import { useNavigation } from "../place";
import { ask, useCommand } from "../queries";
import { count } from "../words";
import { PickBase, PickFiles } from "./dialogs";
import { PastReviews } from "./Notes";
import { Review } from "./Review";
import { StackList } from "./StackList";
import { STATES } from "./states";
import { UndoUpdate } from "./UndoUpdate";
import { useWalk } from "./useWalk";

/** Nothing tells the core of a commit that is made elsewhere. */
const LOOK_AGAIN_MILLIS = 5000;

const ACTIONS = declareActions("Branch", {
  extendDown: { name: "Extend the range down", keys: ["shift+j"], isMove: true },
  extendUp: { name: "Extend the range up", keys: ["shift+k"], isMove: true },
  clearRange: { name: "Clear the range", keys: ["escape"] },
  next: { name: "Next stack to review", keys: ["."], icon: ArrowRight },
  filter: { name: "Show only what needs review, or all", keys: ["f"] },
  approve: { name: "Approve this stack, or the range", keys: ["shift+a"], icon: CheckCheck },
  approveAll: { name: "Approve all stacks", keys: ["mod+shift+a"], icon: CheckCheck },
  files: { name: "Review files…", keys: ["shift+f"], icon: Files },
  import: { name: "Import findings…", keys: ["alt+i"], icon: FileUp },
  base: { name: "Pick a base…", keys: ["b"], icon: GitFork },
  feedback: { name: "Open the notes as feedback", keys: ["p"], icon: ArrowRight },
  overview: { name: "Overview of the branch", keys: ["shift+o"], icon: LayoutList },
});

type Props = { pull: PullView; menu: ReactNode };

export function Branch({ pull, menu }: Props): ReactNode {
  const query = useQuery({
    ...ask("branch_view", { pull: pull.key }),
    refetchInterval: LOOK_AGAIN_MILLIS,
    refetchOnMount: "always",
  });
  if (query.data && !query.error) return <Loaded pull={pull} menu={menu} view={query.data} />;
  return (
    <main className="pane">
      <header className="pane-header">{menu}</header>
      <Unanswered query={query} loading="Reading the branch…" />
    </main>
  );
}

function Loaded({ pull, menu, view }: Props & { view: BranchView }): ReactNode {
  const { go } = useNavigation();
  const on = { pull: pull.key };
  const walk = useWalk(pull.key, view);
  const [dialog, setDialog] = useState<"base" | "files" | "import">();
  const [isFiltered, setIsFiltered] = useState(false);
  const [fileList, setFileList] = useState<HTMLElement | null>(null);
  const approve = useCommand("approve_stacks");

  const { stacks } = view;
  const { current, range } = walk;
  const listed = stacks.filter((stack) => !isFiltered || stack.state !== "approved");
  const approved = stacks.filter((stack) => stack.state === "approved").length;
  const commits = view.summary.reduce((sum, state) => sum + state.count, 0);
  const notes = countIn([pull], "waiting");
  const { listClass, backButton, open } = useOnePane(!current);
  const approveAll = (chosen: StackRow[]): void => {
    const [first, last] = [chosen[0], chosen.at(-1)];
    if (first && last)
      approve.mutate({ ...on, start: first.id, end: last.tip }, { onSuccess: walk.clearRange });
  };
  const move = (by: number, extendsRange = false): void => {
    const to = listed[listed.findIndex(({ id }) => id === current?.id) + by];
    if (to) walk.select(to, extendsRange);
  };
  const toApprove = range.length > 0 ? range : current && [current];
  const openFeedback = (): void => go({ screen: "inbox", scope: on });
  useMoves(move);
  useActions(ACTIONS, {
    extendDown: () => move(1, true),
    extendUp: () => move(-1, true),
    clearRange: range.length > 0 && walk.clearRange,
    next: walk.next,
    filter: () => setIsFiltered(!isFiltered),
    approve: toApprove && (() => approveAll(toApprove)),
    approveAll: approved < stacks.length && (() => approveAll(stacks)),
    files: () => setDialog("files"),
    import: () => setDialog("import"),
    base: () => setDialog("base"),
    feedback: pull.items.length > 0 && openFeedback,
    overview: () => go({ screen: "overview", ...on }),
  });
  const { actions } = ACTIONS;
  const pickBase = (
    <Button size="small" icon={GitFork} onClick={() => setDialog("base")}>
      Pick a base
    </Button>
  );

  return (
    <>
      <section className={`pane branch-pane ${listClass}`} aria-label="Branch">
        <header className="pane-header">
          {menu}
          <span className="meta clip push" title={view.dir}>
            {view.base && !view.problem ? `${count(commits, "commit")} ahead of ${view.base}` : pull.repo}
          </span>
          <Menu trigger={<IconButton label="Branch actions" icon={Ellipsis} isBusy={approve.isPending} />}>
            <ActionItem action={actions.overview}>Overview</ActionItem>
            <ActionItem action={actions.files} />
            <ActionItem action={actions.import} />
            <ActionItem action={actions.base} />
            <ActionItem action={actions.approve}>
              {range.length > 0 ? "Approve the range" : "Approve this stack"}
            </ActionItem>
            <ActionItem action={actions.approveAll} />
          </Menu>
        </header>
        <div className="stack branch-notes">
          <ProblemNote problem={approve.error ?? walk.problem}>
            {approve.error && (
              <Button size="small" onClick={approve.reset}>
                Dismiss
              </Button>
            )}
          </ProblemNote>
        </div>
        <div className="branch-lists">
          <header className="branch-heading">
            <h2>Stacks</h2>
            <span className="dim wide-only">oldest first</span>
            <span className="dim figure push">
              {stacks.length > 0 && `${approved} of ${stacks.length} approved`}
            </span>
          </header>
          <StackList
            stacks={listed}
            current={current}
            range={range}
            onSelect={(stack, extendsRange) => {
              walk.select(stack, extendsRange);
              if (!extendsRange) open();
            }}
          />
          {stacks.length > 0 && (
            <div className="stack branch-tools meta">
              <p>
                Commits:{" "}
                {view.summary
                  .filter((state) => state.count > 0)
                  .map((state) => `${state.count} ${STATES[state.state].word.toLowerCase()}`)
                  .join(" · ")}
              </p>
              <div className="row wrap">
                <Toggle label="Only what needs review" isOn={isFiltered} onChange={setIsFiltered} />
                {range.length === 0 && <span className="push wide-only">Shift-click for a range</span>}
              </div>
              {range.length > 0 && (
                <div className="row wrap">
                  <Button size="small" icon={CheckCheck} onClick={() => approveAll(range)}>
                    Approve {count(range.length, "stack")}
                  </Button>
                  <Button size="small" look="quiet" onClick={walk.clearRange}>
                    Clear the range
                  </Button>
                  <span>Next stays inside it.</span>
                </div>
              )}
            </div>
          )}
          <div ref={setFileList} />
          {view.other_reviews.length > 0 && (
            <div className="branch-tools">
              <PastReviews title="Other reviews" reviews={view.other_reviews} />
            </div>
          )}
        </div>
        <div className="stack branch-notes">
          <UndoUpdate pull={pull.key} />
        </div>
        <footer className="pane-footer">
          <span className="grow clip meta">
            {notes > 0 ? `${count(notes, "note")} to decide` : "No notes to decide"}
          </span>
          {pull.items.length > 0 && (
            <Button className="accent" onClick={openFeedback}>
              Open as feedback <ArrowRight />
            </Button>
          )}
        </footer>
      </section>

      {current || walk.showsActive ? (
        <Review
          key={current?.tip}
          pull={pull.key}
          branch={view}
          {...{ walk, fileList, backButton }}
          onShowFile={open}
        />
      ) : (
        <main className="pane">
          {backButton && <header className="pane-header">{backButton}</header>}
          {view.problem ? (
            <div className="empty">
              <ProblemNote problem={view.problem} tone="warn" about="This branch cannot be shown as stacks.">
                {pickBase}
              </ProblemNote>
            </div>
          ) : (
            <Empty
              icon={GitBranch}
              title={`No commits ahead of ${view.base}`}
              text="If the branch tracks its own remote branch, pick the one that it will be merged into."
            >
              {pickBase}
            </Empty>
          )}
        </main>
      )}
      {dialog === "base" && <PickBase {...on} view={view} onClose={() => setDialog(undefined)} />}
      {dialog === "import" && (
        <ImportFindings {...on} title={pull.title} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "files" && (
        <PickFiles
          {...on}
          view={view}
          onClose={() => setDialog(undefined)}
          onStarted={() => {
            walk.showActive();
            open();
          }}
        />
      )}
    </>
  );
}
