// A job's whole log, folded by step and searchable. Only the lines in view are drawn.

import { QueryClient, useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { CheckLog, LogStep, OnItem } from "../generated/wire";
import { IconButton } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { SearchField } from "../parts/Fields";
import { StatusMark } from "../parts/Marks";
import { QueryFallback } from "../parts/States";
import { useLines } from "../parts/useLines";
import { client, queryFor } from "../queries";
import { count } from "../words";
import { firstSpot, layOut, patternOf, type Spot, spotsWhere } from "./logRows";

const HEADING_HEIGHT = 28;
const LINE_HEIGHT = 18;

/** A log is large and never changes, so it stays out of the cache that each change renews. */
const logs = new QueryClient({ defaultOptions: client.getDefaultOptions() });

type Props = { at: OnItem; job: string; line: number | null; onClose: () => void };

export function LogDialog({ at, job, line, onClose }: Props): ReactNode {
  const query = useQuery({ ...queryFor("check_log", at), gcTime: 0 }, logs);
  return (
    <Dialog title="Log" detail={job} className="check-log" onClose={onClose}>
      {query.data ? (
        <Log log={query.data} line={line} />
      ) : (
        <QueryFallback query={query} loading="Reading the log…" />
      )}
    </Dialog>
  );
}

function Log({ log: { steps, skipped_lines }, line }: { log: CheckLog; line: number | null }): ReactNode {
  const [shown, setShown] = useState(() => firstSpot(steps, line));
  const [open, setOpen] = useState<ReadonlySet<number>>(new Set([shown.step]));
  const [text, setText] = useState("");
  const [found, setFound] = useState<{ spots: Spot[]; at: number }>({ spots: [], at: 0 });
  const layout = useMemo(() => layOut(steps, open), [steps, open]);
  const scroller = useRef<HTMLElement>(null);
  const isMatchOwed = useRef(false);
  const heightOf = useCallback(
    (row: number) => (layout.spotAt(row).line < 0 ? HEADING_HEIGHT : LINE_HEIGHT),
    [layout],
  );
  const list = useLines(scroller, layout.count, heightOf);
  const reveal = useEffectEvent((spot: Spot) => list.reveal(layout.rowOf(spot), "center"));
  useEffect(() => reveal(shown), [shown]);

  function show(spots: Spot[], at: number): void {
    const spot = spots[at];
    setFound({ spots, at });
    if (!spot) return;
    setOpen(new Set([...open, spot.step]));
    setShown({ ...spot });
    isMatchOwed.current = true;
  }

  /** A match far to the right can be scrolled to only once its line is drawn. */
  function revealMatch(mark: HTMLElement | null): void {
    const view = scroller.current;
    if (!mark || !view || !isMatchOwed.current) return;
    isMatchOwed.current = false;
    const left = mark.getBoundingClientRect().left - view.getBoundingClientRect().left + view.scrollLeft;
    view.scrollLeft = left + mark.offsetWidth > view.clientWidth ? left - view.clientWidth / 2 : 0;
  }

  function search(typed: string): void {
    const pattern = patternOf(typed);
    setText(typed);
    show(pattern ? spotsWhere(steps, ([, own]) => pattern.test(own)) : [], 0);
  }

  const total = found.spots.length;
  const move = (by: number): void => show(found.spots, (found.at + by + total) % (total || 1));
  const toggle = (step: number): void =>
    setOpen(new Set(open.has(step) ? [...open].filter((other) => other !== step) : [...open, step]));
  const pattern = patternOf(text);

  return (
    <>
      <div className="row check-log-tools">
        <SearchField
          label="Search the log"
          autoFocus
          value={text}
          onChange={search}
          onKeyDown={({ key, shiftKey }) => key === "Enter" && move(shiftKey ? -1 : 1)}
        />
        <IconButton label="Previous match" icon={ArrowUp} disabled={total === 0} onClick={() => move(-1)} />
        <IconButton label="Next match" icon={ArrowDown} disabled={total === 0} onClick={() => move(1)} />
        <span className="meta figure" role="status">
          {pattern && (total === 0 ? "No line has that" : `${found.at + 1} of ${count(total, "line")}`)}
        </span>
        <span className="meta push">
          {skipped_lines > 0 &&
            `The log is too large, so its first ${count(skipped_lines, "line")} are left out.`}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it. */}
      <section ref={scroller} className="check-log-lines" aria-label="Lines" tabIndex={0}>
        {steps.length === 0 && <p className="empty dim">The log is empty.</p>}
        <div style={{ height: list.height }}>
          {list.shown().map(({ index, top, height }) => {
            const spot = layout.spotAt(index);
            const step = steps[spot.step];
            const own = step?.lines[spot.line];
            const isShown = spot.step === shown.step && spot.line === shown.line;
            return (
              <div key={`${spot.step} ${spot.line}`} className="check-log-row" style={{ top, height }}>
                {own && <Line line={own} isShown={isShown} pattern={pattern} onMatch={revealMatch} />}
                {!own && step && (
                  <Heading step={step} isOpen={open.has(spot.step)} onToggle={() => toggle(spot.step)} />
                )}
              </div>
            );
          })}
        </div>
      </section>
    </>
  );
}

function Heading({
  step,
  isOpen,
  onToggle,
}: {
  step: LogStep;
  isOpen: boolean;
  onToggle: () => void;
}): ReactNode {
  return (
    <button type="button" className="row check-log-step" aria-expanded={isOpen} onClick={onToggle}>
      {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
      {step.has_failed && <StatusMark status="failed" />}
      <span className="clip medium">{step.name ?? "Output"}</span>
      <span className="meta figure push">{count(step.lines.length, "line")}</span>
    </button>
  );
}

type LineProps = {
  line: LogStep["lines"][number];
  isShown: boolean;
  pattern: RegExp | undefined;
  onMatch: (mark: HTMLElement | null) => void;
};

function Line({ line: [number, text, isError], isShown, pattern, onMatch }: LineProps): ReactNode {
  const pieces = pattern ? text.split(pattern) : [text];
  return (
    <div className={`code-line ${isShown ? "is-marked" : ""} ${isError ? "danger" : ""}`}>
      <span className="code-number">{number}</span>
      <code className="code-text">
        {pieces.map((piece, index) =>
          index % 2 === 1 ? (
            // biome-ignore lint/suspicious/noArrayIndexKey: The pieces of one line never move.
            <mark key={index} ref={isShown && index === 1 ? onMatch : undefined}>
              {piece}
            </mark>
          ) : (
            piece
          ),
        )}
      </code>
    </div>
  );
}
