// The part of an item that scrolls: its thread, code, analysis, fix and reply.

import { type ReactNode, useRef } from "react";
import { useActions } from "../actions";
import { Cause } from "../check/Cause";
import { Proofs } from "../check/Proofs";
import { Prose } from "../code/Prose";
import type { Citation, Decision, OnItem } from "../generated/wire";
import { OUTCOMES } from "../outcomes";
import { ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { Proposal } from "../proposal/Proposal";
import type { OpenProposal } from "../proposal/useProposal";
import { Analysis } from "./Analysis";
import { ITEM } from "./actions";
import { drawnProposal } from "./drawnOnce";
import { Excerpt } from "./Excerpt";
import { Fix } from "./Fix";
import { Heading } from "./Heading";
import { isLocked, isPublished } from "./nextStep";
import { ReplyBox } from "./ReplyBox";
import { Section } from "./Section";
import { Thread } from "./Thread";
import type { Decider } from "./useDecide";
import type { OpenItem } from "./useItem";
import type { Reply } from "./useReply";

const NO_EVIDENCE: Citation[] = [];

type Props = {
  at: OnItem;
  open: OpenItem;
  reply: Reply;
  decider: Decider;
  proposal: OpenProposal;
  onShow: (at: OnItem) => void;
};

export function ItemBody({ at, open, reply, decider, proposal, onShow }: Props): ReactNode {
  const { query, row, item, code } = open;
  const article = useRef<HTMLElement>(null);
  const canEdit = !isLocked(row);
  const editFix = canEdit ? decider.openEditor : undefined;
  const scroll = (pages: number) => () => article.current?.scrollBy(0, pages * article.current.clientHeight);
  useActions(ITEM, {
    editReply: canEdit && !row?.check && (() => reply.edit(reply.shown)),
    editFix,
    scrollDown: scroll(0.8),
    scrollUp: scroll(-0.8),
  });
  if (!item) return <QueryFallback query={query} loading="Opening the item…" />;

  const fix = isPublished(row) ? undefined : code.data?.fix;
  const drawn = code.isPending && item.row.has_fix && !isPublished(row) ? "pending" : drawnProposal(fix);
  const startReply = (decision: Decision) => (text: string) => {
    reply.type(decision, text);
    reply.edit(decision);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it.
    <article ref={article} className="pane-body item" aria-label={item.row.title} tabIndex={0}>
      <ProblemNote problem={query.error} tone="warn" about="This item is shown as it was." />
      <Heading at={at} item={item} onShow={onShow} />
      {item.point_html && (
        <Section label="This point">
          <Prose html={item.point_html} path={item.row.path} />
        </Section>
      )}
      {item.check ? (
        <Cause at={at} check={item.check} occurrence={item.row.check?.occurrence} />
      ) : (
        <Thread item={item} drawn={drawn} />
      )}
      <Excerpt at={at} open={open} fix={fix} />
      <Proposal
        {...{ at, proposal, onShow }}
        draft={proposal.view && reply.typedOf(OUTCOMES[proposal.view.outcome].draft)}
        isSilent={item.route === "nowhere"}
      />
      {item.check && <Proofs at={at} check={item.check} advice={item.row.advice} onShow={onShow} />}
      {(!item.check || item.analysis || item.analysis_problem) && (
        <Analysis
          at={at}
          item={item}
          evidence={code.data?.evidence ?? NO_EVIDENCE}
          drawn={drawn}
          onAnswer={item.agent && canEdit ? decider.guidance.open : undefined}
          onAsk={startReply("defer")}
          onReason={canEdit ? startReply("decline") : undefined}
        />
      )}
      {!code.isPending && !isPublished(row) && (
        <Fix
          at={at}
          item={item}
          fix={fix}
          related={code.data?.related ?? []}
          shownPath={code.data?.excerpt?.path}
          guidance={decider.guidance}
          onEdit={editFix}
        />
      )}
      {canEdit && !item.check && (
        <ReplyBox
          at={at}
          item={item}
          reply={reply}
          isSecondary={proposal.accept !== undefined}
          onAct={decider.run}
          onDecline={(text) => decider.decide("decline", { reply: text })}
        />
      )}
    </article>
  );
}
