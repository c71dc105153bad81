// The code that an item is about.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, UnfoldVertical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { CodeText, Path, useColours } from "../code/Code";
import { PartialDiff } from "../code/Diff";
import type { FixView, Excerpt as Lines, OnItem, ShowCode } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { Segments } from "../parts/Fields";
import type { Option } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { Loading, QueryFallback } from "../parts/States";
import { queryFor } from "../queries";
import { isLocal, short } from "../words";
import { ITEM } from "./actions";
import { showsExcerpt } from "./drawnOnce";
import { Section } from "./Section";
import type { OpenItem } from "./useItem";

type View = "since" | "code" | "pull";

type Props = {
  at: OnItem;
  open: OpenItem;
  /** The code begins folded if this shows the same lines. */
  fix: FixView | null | undefined;
};

export function Excerpt({ at, open: { code: query, row, context, showMore }, fix }: Props): ReactNode {
  const excerpt = query.data?.excerpt;
  const change = query.data?.last_change;
  const problem = query.error ?? query.data?.problem;
  const [chosen, setChosen] = useState<View>();
  const [wanted, setWanted] = useState<boolean>();
  const isOpen = wanted ?? !(excerpt && showsExcerpt(fix, excerpt));
  const view = chosen ?? (excerpt?.changes ? "since" : "code");
  function show(next: View): void {
    setChosen(next);
    setWanted(true);
  }
  const more =
    (view === "pull" || (view === "code" && excerpt?.has_more)) &&
    ((): void => {
      setWanted(true);
      showMore();
    });
  useActions(ITEM, {
    moreCode: more,
    pullDiff: excerpt && (() => show(view === "pull" ? "code" : "pull")),
  });
  if (!excerpt && !problem && !(row?.path && query.isPending)) return null;

  const views: Option<View>[] = [
    ...(excerpt?.changes ? [{ value: "since" as const, label: "Changed since" }] : []),
    { value: "code", label: excerpt?.commit ? "Code" : "As commented" },
    { value: "pull", label: isLocal(at.pull) ? "Branch diff" : "PR diff" },
  ];
  function body(shown: Lines): ReactNode {
    if (view === "pull") return <PullDiff request={{ ...at, context }} />;
    const changes = view === "since" && shown.changes;
    const note =
      changes && !row?.check ? "These lines have changed since the comment was written." : shown.note;
    return (
      <>
        {note && <p className="meta item-remark">{note}</p>}
        {changes ? (
          <PartialDiff file={changes} />
        ) : (
          shown.lines.length > 0 && <ExcerptLines excerpt={shown} />
        )}
      </>
    );
  }
  return (
    <Section label="Code">
      {query.isPending && (
        <div className="card item-waiting">
          <Loading>Fetching the branch…</Loading>
        </div>
      )}
      {excerpt && (
        <div className="card item-code">
          <header className="card-header">
            <button
              type="button"
              className="row grow"
              aria-expanded={isOpen}
              onClick={() => setWanted(!isOpen)}
            >
              {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
              <Path path={excerpt.path} />
            </button>
            {excerpt.commit && (
              <span className="meta wide-only">
                at <code>{short(excerpt.commit)}</code>
              </span>
            )}
            <Segments label="What the code shows" value={view} options={views} onChange={show} />
            <IconButton
              label="Show more lines"
              className="card-action"
              icon={UnfoldVertical}
              disabled={!more}
              onClick={more || undefined}
            />
          </header>
          {isOpen && body(excerpt)}
          {isOpen && change && (
            <p className="row meta check-change">
              {change.commit ? (
                <>
                  Last changed in <code>{short(change.commit.id)}</code>
                  <span className="clip item-subject">{change.commit.subject}</span>
                </>
              ) : (
                "This pull request did not change this line."
              )}
            </p>
          )}
        </div>
      )}
      {/* Reading `isFetching` has the item drawn again around every call. */}
      {problem && (
        <ProblemNote problem={problem} tone={excerpt ? "warn" : "danger"}>
          <Button size="small" isBusy={query.isFetching} onClick={() => query.refetch()}>
            Try again
          </Button>
        </ProblemNote>
      )}
    </Section>
  );
}

function PullDiff({ request }: { request: ShowCode }): ReactNode {
  const query = useQuery({ ...queryFor("pull_diff", request), placeholderData: keepPreviousData });
  const file = query.data;
  if (!file) return <QueryFallback query={query} loading="Reading the diff…" />;
  if (file.hunks.length > 0) return <PartialDiff file={file} />;
  const isTouched = file.added + file.removed > 0;
  return (
    <p className="meta diff-remark">
      {isTouched
        ? "The file is changed, but not at these lines."
        : (file.note ?? "This file is not changed.")}
    </p>
  );
}

export function ExcerptLines({
  excerpt: { lines, path, first_line, marked },
}: {
  excerpt: Lines;
}): ReactNode {
  const colours = useColours(lines, path);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it.
    <div className="code" tabIndex={0}>
      <div className="code-lines">
        {lines.map((text, index) => {
          const number = first_line + index;
          const isMarked = marked && marked.start <= number && number <= marked.end;
          return (
            <div key={number} className={`code-line ${isMarked ? "is-marked" : ""}`}>
              <span className="code-number">{number}</span>
              <span className="code-sign" />
              <CodeText text={text} tokens={colours?.[index]} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
