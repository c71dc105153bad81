// The left pane of a branch: its stacks, the menu and the keys that act on them, and the way to its notes.

import { ArrowRight, CheckCheck, Ellipsis, Files, FileUp, GitFork, LayoutList, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { declareActions, useActions, useEscape, useMoves } from "../actions";
import { call } from "../core";
import type { BranchView, PullView, StackRange, StackRow } from "../generated/wire";
import { countIn } from "../inbox/queue";
import { Button } from "../parts/Button";
import { HeaderButton } from "../parts/HeaderButton";
import { ActionItem, Menu } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { useNavigation } from "../place";
import { useAction } from "../queries";
import { count } from "../words";
import type { BranchDialogName } from "./dialogs";
import { PastReviews } from "./Notes";
import { StackList } from "./StackList";
import { StackTools } from "./StackTools";
import { UndoUpdate } from "./UndoUpdate";
import type { StackCursor } from "./useStackCursor";

const ACTIONS = declareActions("Branch", {
  extendDown: { name: "Extend the selection down", keys: ["shift+j", "shift+arrowdown"], isMove: true },
  extendUp: { name: "Extend the selection up", keys: ["shift+k", "shift+arrowup"], isMove: true },
  next: { name: "Next stack to review", keys: ["."], icon: ArrowRight },
  filter: { name: "Show only what needs review, or all" },
  approve: { name: "Approve this stack, or the range", keys: ["shift+a"], icon: CheckCheck },
  approveAll: { name: "Approve all stacks", icon: CheckCheck },
  withdraw: { name: "Take the approval back", icon: Undo2 },
  files: { name: "Review files…", icon: Files },
  import: { name: "Import findings…", icon: FileUp },
  base: { name: "Pick a base…", icon: GitFork },
  feedback: { name: "Open the notes as feedback", icon: ArrowRight },
  overview: { name: "Overview", keys: ["shift+o"], icon: LayoutList },
});

type Props = {
  pull: PullView;
  view: BranchView;
  menu: ReactNode;
  className: string;
  stackCursor: StackCursor;
  /** Receives the element into which the review draws its list of files. */
  fileListRef: (element: HTMLElement | null) => void;
  /** A stack was clicked, so a tiny window should show its review. */
  onOpen: () => void;
  onDialog: (name: BranchDialogName) => void;
};

export function StackPane({
  pull,
  view,
  menu,
  className,
  stackCursor,
  fileListRef,
  onOpen,
  onDialog,
}: Props): ReactNode {
  const { go } = useNavigation();
  const on = { pull: pull.key };
  const [isFiltered, setIsFiltered] = useState(false);
  const approve = useAction(({ isOn, ...range }: StackRange & { isOn: boolean }) =>
    call(isOn ? "approve_stacks" : "withdraw_approval", range),
  );

  const { stacks } = view;
  const { current, range } = stackCursor;
  const listed = stacks.filter((stack) => !isFiltered || stack.state !== "approved");
  const approved = stacks.filter((stack) => stack.state === "approved").length;
  const commits = view.summary.reduce((sum, state) => sum + state.count, 0);
  const notes = countIn([pull], "waiting");
  const approveStacks = (chosen: StackRow[], isOn = true): void => {
    const [first, last] = [chosen[0], chosen.at(-1)];
    if (first && last)
      approve.mutate({ ...on, start: first.id, end: last.tip, isOn }, { onSuccess: stackCursor.clearRange });
  };
  const move = (by: number, extendsRange = false): void => {
    const to = listed[listed.findIndex(({ id }) => id === current?.id) + by];
    if (to) stackCursor.select(to, extendsRange);
  };
  const toApprove = range.length > 0 ? range : current && [current];
  const openFeedback = (): void => go({ screen: "inbox", scope: on });
  useMoves(move);
  useEscape(range.length > 0 && stackCursor.clearRange);
  useActions(ACTIONS, {
    extendDown: () => move(1, true),
    extendUp: () => move(-1, true),
    next: stackCursor.next,
    filter: () => setIsFiltered(!isFiltered),
    approve: toApprove && (() => approveStacks(toApprove)),
    approveAll: approved < stacks.length && (() => approveStacks(stacks)),
    withdraw: toApprove?.some(({ state }) => state === "approved") && (() => approveStacks(toApprove, false)),
    files: () => onDialog("files"),
    import: () => onDialog("import"),
    base: () => onDialog("base"),
    feedback: pull.items.length > 0 && openFeedback,
    overview: () => go({ screen: "overview", ...on }),
  });
  const { actions } = ACTIONS;

  return (
    <section className={`pane branch-pane ${className}`} aria-label="Branch">
      <header className="pane-header">
        {menu}
        <span className="meta clip push" title={view.dir}>
          {view.base && !view.problem ? `${count(commits, "commit")} ahead of ${view.base}` : pull.repo}
        </span>
        <Menu
          trigger={
            <HeaderButton label="Branch actions" short="Actions" icon={Ellipsis} isBusy={approve.isPending} />
          }
        >
          <ActionItem action={actions.overview} />
          <ActionItem action={actions.files} />
          <ActionItem action={actions.import} />
          <ActionItem action={actions.base} />
          <ActionItem action={actions.approve}>
            {range.length > 0 ? "Approve the range" : "Approve this stack"}
          </ActionItem>
          <ActionItem action={actions.approveAll} />
          <ActionItem action={actions.withdraw} />
        </Menu>
      </header>
      <div className="stack branch-notes">
        <ProblemNote
          problem={approve.error ?? stackCursor.problem}
          onDismiss={approve.error ? approve.reset : stackCursor.dismiss}
        />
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
            stackCursor.select(stack, extendsRange);
            if (!extendsRange) onOpen();
          }}
        />
        {stacks.length > 0 && (
          <StackTools
            summary={view.summary}
            rangeSize={range.length}
            isFiltered={isFiltered}
            onFilter={setIsFiltered}
            onApproveRange={() => approveStacks(range)}
            onClearRange={stackCursor.clearRange}
          />
        )}
        <div ref={fileListRef} />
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
  );
}
