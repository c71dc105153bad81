// The review of one stack, or of files: what there is to read, and the bar that marks, notes and finishes.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, ChevronRight, MessageSquarePlus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { declareActions, useActions, useConfirm } from "../actions";
import { DiffSize } from "../code/Diff";
import { DiffTools, useLayout } from "../code/DiffTools";
import type { Layout } from "../code/rows";
import type { BranchView, DiffSource, PullKey, ReviewView } from "../generated/wire";
import { MOD_ENTER } from "../keys";
import { Button } from "../parts/Button";
import { Toggle } from "../parts/Fields";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { queryFor } from "../queries";
import { count, short } from "../words";
import { FileCard } from "./FileCard";
import { FileList } from "./FileList";
import { Notes, PastReviews } from "./Notes";
import { Restart } from "./Restart";
import { StateMark, StateWord } from "./states";
import { useReview } from "./useReview";
import type { StackCursor } from "./useStackCursor";

/** With more files than this, only the one under the cursor begins open. */
const FEW_FILES = 20;

const ACTIONS = declareActions("Branch", {
  mark: { name: "Mark the file reviewed, or unmark it", keys: ["v"], icon: Check },
  note: { name: "Add a note on the file", keys: ["n"], icon: MessageSquarePlus },
  noteOnAll: { name: "Add a note on the whole", icon: MessageSquarePlus },
  previousFile: { name: "Previous group or file", keys: ["["], isMove: true },
  nextFile: { name: "Next group or file", keys: ["]"], isMove: true },
  fold: { name: "Open or fold the file", icon: ChevronRight },
  whitespace: { name: "Ignore whitespace, or show it" },
  compare: { name: "Show only what changed since my last review" },
  finish: { name: "Finish the review", icon: Check },
});

type Props = {
  pull: PullKey;
  branch: BranchView;
  stackCursor: StackCursor;
  fileList: HTMLElement | null;
  backButton: ReactNode;
  onShowFile: () => void;
};

export function Review(props: Props): ReactNode {
  const { pull, branch, stackCursor } = props;
  const layout = useLayout();
  const [ignoresWhitespace, setIgnoresWhitespace] = useState(false);
  const [isComparison, setIsComparison] = useState(false);
  const [whole, setWhole] = useState<string[]>([]);
  const request = {
    pull,
    stack: stackCursor.current?.tip ?? null,
    ignores_whitespace: ignoresWhitespace,
    since_last_review: isComparison,
    whole,
  };
  const query = useQuery({
    ...queryFor("review_view", request),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const view = query.data;
  const isOfFiles = view?.message === null;
  const place =
    stackCursor.current &&
    `Stack ${branch.stacks.indexOf(stackCursor.current) + 1} of ${branch.stacks.length}`;
  const canCompare = view?.can_compare || isComparison;
  useActions(ACTIONS, {
    whitespace: !isOfFiles && (() => setIgnoresWhitespace(!ignoresWhitespace)),
    compare: canCompare && (() => setIsComparison(!isComparison)),
  });
  return (
    <main className="pane">
      <header className="pane-header review-header">
        {props.backButton}
        <span className="row wide-only">
          <span className="clip">{branch.name}</span>
          <ChevronRight className="dim" />
        </span>
        <span className="grow clip">{place ?? (isOfFiles ? "Files" : "An earlier version")}</span>
        {canCompare && <Toggle label="Since my last review" isOn={isComparison} onChange={setIsComparison} />}
        {!isOfFiles && (
          <>
            <Toggle label="Ignore whitespace" isOn={ignoresWhitespace} onChange={setIgnoresWhitespace} />
            <DiffTools />
          </>
        )}
      </header>
      {view ? (
        <Body
          {...props}
          view={view}
          layout={isOfFiles ? "plain" : layout}
          source={{ review: request }}
          isComparison={isComparison}
          whole={whole}
          onWhole={(path) => setWhole((now) => (now.includes(path) ? now : [...now, path]))}
        />
      ) : (
        <QueryFallback query={query} loading="Reading the changes…" />
      )}
    </main>
  );
}

type BodyProps = Props & {
  view: ReviewView;
  layout: Layout;
  source: DiffSource;
  isComparison: boolean;
  whole: string[];
  onWhole: (path: string) => void;
};

function Body({
  pull,
  branch,
  stackCursor,
  fileList,
  onShowFile,
  view,
  layout,
  source,
  isComparison,
  whole,
  onWhole,
}: BodyProps): ReactNode {
  const review = useReview(pull, branch, stackCursor.current, view);
  const { paths } = view;
  const [current, setCurrent] = useState(() => paths.find((path) => !review.isReviewed(path)) ?? paths[0]);
  const [toggled, setToggled] = useState<Record<string, boolean | undefined>>({});
  const isOfFiles = view.message === null;
  const files = new Map(view.files.map((file) => [file.path, file]));
  const marked = paths.filter(review.isReviewed).length;
  const isOpen = (path: string): boolean =>
    toggled[path] ??
    (!review.isReviewed(path) && (path === current || (!isOfFiles && paths.length <= FEW_FILES)));
  const unread = isOfFiles && paths.find((path) => isOpen(path) && !whole.includes(path));
  useEffect(() => {
    if (unread) onWhole(unread);
  }, [unread, onWhole]);

  function show(path: string | undefined, isShown = true): void {
    if (path === undefined) return;
    setCurrent(path);
    setToggled({ ...toggled, [path]: isShown });
  }
  function mark(path: string, isReviewed: boolean): void {
    review.mark(path, isReviewed);
    setToggled({ ...toggled, [path]: undefined });
    const place = paths.indexOf(path);
    const others = [...paths.slice(place + 1), ...paths.slice(0, place)];
    setCurrent((isReviewed ? others.find((other) => !review.isReviewed(other)) : undefined) ?? path);
  }
  const canAct = review.canEdit && current !== undefined;
  const isBegun = view.is_open || (review.canEdit && marked + review.noteCount > 0);
  const markCurrent = (): unknown => canAct && mark(current, !review.isReviewed(current));
  const note = (path: string | null): unknown =>
    review.canEdit && review.addNote({ path, lines: null, on_old_side: false });
  const finish = (): unknown =>
    isBegun && review.finish((outcome) => stackCursor.finished(view.title, outcome));
  const step = (by: number) => () => show(paths[paths.indexOf(current ?? "") + by]);
  useActions(ACTIONS, {
    mark: canAct && markCurrent,
    note: review.canEdit && (() => note(current ?? null)),
    noteOnAll: review.canEdit && (() => note(null)),
    previousFile: step(-1),
    nextFile: step(1),
    fold: current !== undefined && (() => show(current, !isOpen(current))),
    finish: isBegun && finish,
  });
  useConfirm(isBegun && finish);

  const [first, ...fixups] = view.commits;
  const isDone = marked === paths.length;
  return (
    <>
      <article className="pane-body stack review" aria-label={view.title}>
        <header className="stack">
          <h1 className="title">{view.title}</h1>
          <p className="row wrap meta">
            <StateMark state={view.state} />
            <StateWord state={view.state} />·
            {first ? (
              <span>
                <code>{short(first)}</code>
                {fixups.length > 0 && ` and ${count(fixups.length, "fixup")}, shown as one change`}
              </span>
            ) : (
              `${count(paths.length, "file")}, as on disk`
            )}
            {first && "·"}
            {first && <DiffSize files={view.files.filter((file) => file.path)} />}
            {review.canEdit && (
              <Button
                look="quiet"
                size="small"
                className="push"
                icon={MessageSquarePlus}
                onClick={() => note(null)}
              >
                Note on the whole
              </Button>
            )}
          </p>
        </header>
        <Restart branch={branch} view={view} review={review} stackCursor={stackCursor} />
        {view.history.length > 0 && (
          <PastReviews
            title="Earlier reviews"
            reviews={view.history}
            isOpen={view.state === "feedback" && review.noteCount === 0}
          />
        )}
        <Notes review={review} where={({ path }) => path === null} />
        {[...new Set([...paths, ...files.keys()])].map((path) => (
          <FileCard
            key={path}
            path={path}
            file={files.get(path)}
            message={view.message}
            layout={layout}
            source={source}
            review={review}
            isComparison={isComparison}
            isPart={paths.includes(path)}
            isOpen={isOpen(path)}
            isCurrent={path === current}
            onToggle={() => show(path, !isOpen(path))}
            onMark={(isReviewed) => mark(path, isReviewed)}
          />
        ))}
      </article>
      <div className="stack branch-notes">
        <ProblemNote problem={review.problem} />
      </div>
      {stackCursor.message && !isBegun && (
        <p className="row meta branch-strip" role="status">
          <span className="clip">{stackCursor.message}</span>
        </p>
      )}
      <footer className="pane-footer review-bar">
        <Button
          look={canAct && !isDone ? "primary" : "plain"}
          size="large"
          icon={Check}
          keys="V"
          disabled={!canAct}
          onClick={markCurrent}
        >
          {canAct && review.isReviewed(current) ? "Unmark file" : "Mark file reviewed"}
        </Button>
        <Button
          size="large"
          icon={MessageSquarePlus}
          keys="N"
          disabled={!canAct}
          onClick={() => note(current ?? null)}
        >
          Add note
        </Button>
        <span className="meta clip push wide-only">
          {isBegun && outcomeText(review.noteCount, marked, paths.length)}
        </span>
        {isBegun ? (
          <Button look={isDone ? "primary" : "plain"} size="large" keys={MOD_ENTER} onClick={finish}>
            Finish review
          </Button>
        ) : (
          <Button size="large" keys="." onClick={stackCursor.next}>
            Next stack
          </Button>
        )}
      </footer>
      {fileList &&
        createPortal(
          <FileList
            view={view}
            review={review}
            current={current}
            onSelect={(path) => {
              show(path);
              onShowFile();
            }}
            onMark={mark}
          />,
          fileList,
        )}
    </>
  );
}

function outcomeText(notes: number, marked: number, all: number): string {
  if (notes > 0) return `${count(notes, "note")}, so this ends as Feedback`;
  if (marked === 0) return "Nothing is marked, so finishing cancels it";
  return marked === all
    ? "All reviewed, so this ends as Approved"
    : `${all - marked} left, so this ends as Incomplete`;
}
