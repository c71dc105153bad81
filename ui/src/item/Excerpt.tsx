// The code that an item is about.

import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, UnfoldVertical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../actions";
import { CodeText, Path, useColours } from "../code/Code";
import type { CodeView, FixView, Excerpt as Lines } from "../generated/wire";
import { Button, IconButton } from "../parts/Button";
import { ProblemNote } from "../parts/Note";
import { Loading } from "../parts/States";
import { short } from "../words";
import { ITEM } from "./actions";
import { showsExcerpt } from "./drawnOnce";
import { Section } from "./Section";

export function Excerpt({
  query,
  fix,
  hasPlace,
  onMore,
}: {
  query: UseQueryResult<CodeView>;
  /** The code begins folded if this shows the same lines. */
  fix: FixView | null | undefined;
  hasPlace: boolean;
  onMore: () => void;
}): ReactNode {
  const excerpt = query.data?.excerpt;
  const problem = query.error ?? query.data?.problem;
  const [chosen, setIsOpen] = useState<boolean>();
  const isOpen = chosen ?? !(excerpt && showsExcerpt(fix, excerpt));
  function showMore(): void {
    setIsOpen(true);
    onMore();
  }
  useActions(ITEM, { moreCode: excerpt?.has_more && showMore });
  if (!excerpt && !problem && !(hasPlace && query.isPending)) return null;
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
              className="row clip"
              aria-expanded={isOpen}
              onClick={() => setIsOpen(!isOpen)}
            >
              {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
              <Path path={excerpt.path} />
            </button>
            <span className="meta push">
              {excerpt.commit ? (
                <>
                  PR head <code>{short(excerpt.commit)}</code>
                </>
              ) : (
                "As it was when commented on"
              )}
            </span>
            {excerpt.has_more && (
              <IconButton
                label="Show more lines"
                className="card-action"
                icon={UnfoldVertical}
                onClick={showMore}
              />
            )}
          </header>
          {excerpt.note && <p className="meta item-remark">{excerpt.note}</p>}
          {isOpen && excerpt.lines.length > 0 && <ExcerptLines excerpt={excerpt} />}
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
