// One item: thread, code, analysis, fix and reply, above the bar that decides it.

import { ArrowLeft, ArrowUpRight, ChevronRight, GitPullRequest } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useActions, useEscape, useHeldKeys } from "../actions";
import { call } from "../core";
import { saveDraftFor, saveDrafts } from "../drafts";
import { FixDialog } from "../editor/FixDialog";
import { hasUnsavedEdits } from "../editor/useFiles";
import { guidanceSaved, useGuidance } from "../fixing/useGuidance";
import type { Decide, Decision, OnItem, PullView } from "../generated/wire";
import type { Decisions, Made, Replacing } from "../inbox/useDecisions";
import { IconButton, Key } from "../parts/Button";
import { EndedBadge } from "../parts/Marks";
import { ProblemNote } from "../parts/Note";
import { Unanswered } from "../parts/States";
import { useNavigation } from "../place";
import { pullLabel } from "../words";
import { ActionBar, advisedVerb, type Verb } from "./ActionBar";
import { Analysis } from "./Analysis";
import { DECIDE, ITEM } from "./actions";
import { DeferDialog } from "./DeferDialog";
import { deferral } from "./deferral";
import { Excerpt } from "./Excerpt";
import { Fix } from "./Fix";
import { Heading } from "./Heading";
import { ReplyBox } from "./ReplyBox";
import { Thread } from "./Thread";
import { useItem } from "./useItem";
import { useNews } from "./useNews";
import { useReply } from "./useReply";
import "./item.css";

type Props = {
  at: OnItem;
  pull: PullView | undefined;
  position: string | undefined;
  /** For the header. */
  menu: ReactNode;
  /** Takes the place of the action bar, and its keys. */
  bar: ReactNode;
  /** Present where the item covers the queue. */
  onBack: (() => void) | undefined;
  onShow: (at: OnItem) => void;
  onDecide: Decisions["decide"];
  replacing: Decisions["replacing"];
  onUndo: (at: OnItem) => void;
  onUndoLast: (() => void) | undefined;
  /** Shown just above the action bar. */
  children: ReactNode;
};

export function ItemPane({
  at,
  pull,
  position,
  menu,
  bar,
  onBack,
  onShow,
  onDecide,
  replacing,
  onUndo,
  onUndoLast,
  children,
}: Props): ReactNode {
  const { item: query, code, showMore } = useItem(at);
  // The inbox's row is the fresher, as it shows a decision that is still on its way.
  const row = pull?.items.find(({ id }) => id === at.id) ?? query.data?.row;
  const item = query.data && row && { ...query.data, row };
  const fix = code.data?.fix;
  const reply = useReply(at, item, fix?.reply);
  const { go } = useNavigation();
  const article = useRef<HTMLElement>(null);
  const link = useRef<HTMLAnchorElement>(null);
  const [dialog, setDialog] = useState<"fix" | "date" | "issue">();
  const [wanted, setWanted] = useState<Verb | "accept">();
  const wasDecided = useRef(false);
  const news = useNews(at, query.data);
  const beforeEditor = useRef<Replacing>(undefined);

  const isPublished = row?.view === "done" && row.decision !== null;
  const isLocked = !row || row.is_broken || isPublished;
  const made = (decision: Decision): Made => ({ at, title: row?.title ?? "", decision });

  function decide(decision: Decision, extra?: Partial<Decide>): void {
    if (!news.mayDecide()) return;
    wasDecided.current = true;
    setDialog(undefined);
    onDecide({ ...made(decision), reply: extra?.reply }, async () => {
      await Promise.all([extra ? saveDrafts(at.pull) : saveDraftFor(at, decision), guidanceSaved()]);
      await call("decide", { ...at, decision, read: query.data?.row.request, ...extra });
    });
  }

  /** Saving in the editor decides the item, so what Undo would bring back has to be read first. */
  function openEditor(): void {
    beforeEditor.current = replacing(made("implement"));
    setDialog("fix");
  }

  const guidance = useGuidance(at, item, (write) => {
    const mayDecide = news.mayDecide();
    if (mayDecide) onDecide(made("implement"), () => saveDraftFor(at, "implement").then(write));
    return mayDecide;
  });
  const guide = item?.agent && !isLocked ? guidance.open : undefined;

  const advised = item?.analysis?.is_stale ? undefined : advisedVerb(row, isLocked);

  /** Only the loaded item tells whether its advice is stale. */
  function accept(): void {
    wasDecided.current = false;
    setWanted(item ? undefined : "accept");
    if (item && advised) act(advised);
  }

  function act(verb: Verb): void {
    wasDecided.current = false;
    // A key that comes before what it depends on is carried out once that has loaded.
    const waits = !item || (verb === "implement" && item.row.has_fix && code.isPending);
    setWanted(waits && !isLocked ? verb : undefined);
    if (waits || isLocked) return;
    switch (verb) {
      case "implement": {
        const isUseless = fix?.held?.reason === "no_fix" || fix?.held?.reason === "conflict";
        // With the branch out of reach, the proposal is tried when the round is prepared.
        const isReady = row.has_fix && (fix ? !isUseless : code.data?.problem);
        const isForAgent = item.agent && (!fix || fix.source === "proposal" || item.agent.doing);
        if ((isReady || isForAgent) && !hasUnsavedEdits(at)) decide("implement");
        else openEditor();
        break;
      }
      case "decline":
        if (reply.textOf("decline").trim() || item.route === "nowhere") decide("decline");
        else reply.edit("decline");
        break;
      case "defer":
        decide("defer", deferral(item, reply.deferring));
        break;
      case "ask": {
        const question = reply.textOf("defer").trim();
        if (question && reply.shown === "defer") decide("defer", deferral(item, question));
        else reply.editDeferring();
        break;
      }
    }
  }

  const actNow = useEffectEvent((verb: Verb | "accept") => (verb === "accept" ? accept() : act(verb)));
  const canAct = item !== undefined && (wanted !== "implement" || !code.isPending);
  useEffect(() => {
    if (wanted && canAct) actNow(wanted);
  }, [wanted, canAct]);
  const isWaiting = wanted !== undefined && (item !== undefined || !query.error);
  useHeldKeys(isWaiting, () => wasDecided.current);
  useEscape(wanted && (() => setWanted(undefined)));

  const isUndoable = row?.decision && (item?.can_undo || query.data?.row.decision !== row.decision);
  const undo = isUndoable ? () => onUndo(at) : onUndoLast;
  const editFix = isLocked ? undefined : openEditor;
  const canDecide = !isLocked && !bar;
  useActions(DECIDE, {
    accept: canDecide && advised && accept,
    implement: canDecide && (() => act("implement")),
    guide: canDecide && guide && (() => guide()),
    decline: canDecide && (() => act("decline")),
    defer: canDecide && (() => act("defer")),
    deferUntil: canDecide && (() => setDialog("date")),
    deferWithIssue: canDecide && (() => setDialog("issue")),
    ask: canDecide && (() => act("ask")),
    undo,
  });
  const scroll = (pages: number) => () => article.current?.scrollBy(0, pages * article.current.clientHeight);
  useActions(ITEM, {
    editReply: !isLocked && (() => reply.edit(reply.shown)),
    editFix,
    open: Boolean(item?.url) && (() => link.current?.click()),
    scrollDown: scroll(0.8),
    scrollUp: scroll(-0.8),
  });

  return (
    <>
      <header className="pane-header item-header">
        {onBack ? (
          <IconButton label="Back to the queue" icon={ArrowLeft} onClick={onBack} />
        ) : (
          <GitPullRequest className="dim" />
        )}
        <span className="clip item-pull">{pullLabel(at.pull)}</span>
        <ChevronRight className="dim" />
        <span className="row grow">
          <button
            type="button"
            className="clip item-overview"
            title="Open the overview"
            onClick={() => go({ screen: "overview", pull: at.pull })}
          >
            {pull?.title ?? "Overview"}
          </button>
          {pull && <EndedBadge pull={pull} />}
          {menu}
        </span>
        {position && (
          <span className="row meta figure item-position">
            {position}
            <span className="row wide-only">
              <Key>J</Key>
              <Key>K</Key>
            </span>
          </span>
        )}
        {item?.url && (
          <a ref={link} className="button is-quiet is-small" href={item.url} aria-label="Open on GitHub">
            <span className="item-link">Open on GitHub</span>
            <ArrowUpRight />
          </a>
        )}
      </header>
      {item ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it.
        <article ref={article} className="pane-body item" aria-label={item.row.title} tabIndex={0}>
          <ProblemNote problem={query.error} tone="warn" about="This item is shown as it was." />
          <Heading at={at} item={item} onShow={onShow} />
          <Thread item={item} />
          <Excerpt query={code} hasPlace={item.row.path !== null} onMore={showMore} />
          <Analysis
            at={at}
            item={item}
            evidence={code.data?.evidence ?? []}
            onAnswer={guide}
            onAsk={(text) => {
              reply.type("defer", text);
              reply.edit("defer");
            }}
            onReason={
              isLocked
                ? undefined
                : (text) => {
                    reply.type("decline", text);
                    reply.edit("decline");
                  }
            }
          />
          {!code.isPending && !isPublished && (
            <Fix
              at={at}
              item={item}
              fix={fix}
              shownPath={code.data?.excerpt?.path}
              guidance={guidance}
              onEdit={editFix}
            />
          )}
          {!isLocked && (
            <ReplyBox
              at={at}
              item={item}
              reply={reply}
              onAct={act}
              onDecline={(text) => decide("decline", { reply: text })}
            />
          )}
        </article>
      ) : (
        <Unanswered query={query} loading="Opening the item…" />
      )}
      {!dialog && news.note}
      {children}
      {bar || (
        <ActionBar
          row={row}
          isLocked={isLocked}
          advised={advised}
          waiting={wanted === "accept" ? advised : wanted}
          onAccept={accept}
          onAct={act}
          onDeferWithReply={reply.editDeferring}
          onUndo={undo}
        />
      )}
      {dialog === "fix" && (
        <FixDialog
          at={at}
          news={news}
          onClose={() => setDialog(undefined)}
          onSaved={(replacedFix) => {
            setDialog(undefined);
            const isSameItem = beforeEditor.current?.before[0]?.at.id === at.id;
            onDecide(
              { ...made("implement"), replacedFix },
              () => saveDrafts(at.pull),
              isSameItem ? beforeEditor.current : undefined,
            );
          }}
        />
      )}
      {(dialog === "date" || dialog === "issue") && item && (
        <DeferDialog
          item={item}
          reply={reply}
          news={news.note}
          start={dialog}
          onClose={() => setDialog(undefined)}
          onDefer={(how) => decide("defer", how)}
        />
      )}
    </>
  );
}
