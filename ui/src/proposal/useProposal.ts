// The proposal of the person's own agent for the open item: loading it, and accepting it only once it has been seen.

import { useQuery } from "@tanstack/react-query";
import { Undo2, X } from "lucide-react";
import { useEffect, useState } from "react";
import { declareActions, useActions } from "../actions";
import { call } from "../core";
import { saveDrafts } from "../drafts";
import type { DismissProposal, OnItem, Row } from "../generated/wire";
import type { Decisions } from "../inbox/useDecisions";
import { queryFor, serialQueue, useAction } from "../queries";
import { hasProposal } from "../words";

const ACTIONS = declareActions("Item", {
  dismiss: { name: "Dismiss the proposal", icon: X },
  restore: { name: "Bring back the dismissed proposal", icon: Undo2 },
});

/** How long other advice must have been on the screen for the person to mean it, in milliseconds. */
const ADVICE_READ_AFTER = 1000;
/** How long a proposal must have been on the screen to be accepted. The two presses of a double one are closer. */
const PROPOSAL_READ_AFTER = 600;
/** The most of a long proposal that has to be in view, in pixels. */
const ENOUGH_IN_VIEW = 160;

/** Undo must not overtake the dismissal that it takes back. */
const inOrder = serialQueue();

type Options = {
  /** The accept key would take other advice if there were no proposal. */
  hasAdvice: boolean;
  mayDecide: () => boolean;
  onAccept: Decisions["decideTogether"];
};

export type OpenProposal = ReturnType<typeof useProposal>;

function isInView(card: HTMLElement): boolean {
  const [own, pane] = [card.getBoundingClientRect(), card.closest("article")?.getBoundingClientRect()];
  if (!pane) return false;
  const shown = Math.min(own.bottom, pane.bottom) - Math.max(own.top, pane.top);
  // The card begins with its flags and its files, none of which may lie below the pane unless they fill it.
  const overview = card.querySelector(".proposal-overview")?.getBoundingClientRect() ?? own;
  const hasOverview = overview.bottom <= pane.bottom + 1 || overview.top <= pane.top + ENOUGH_IN_VIEW;
  return hasOverview && shown >= Math.min(own.height, ENOUGH_IN_VIEW, pane.height / 2) - 1;
}

/** Whether `showing` has stayed the same for a moment. */
function useHasLasted(showing: string | undefined): boolean {
  const [lasted, setLasted] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setLasted(showing), PROPOSAL_READ_AFTER);
    return () => {
      clearTimeout(timer);
      setLasted(undefined);
    };
  }, [showing]);
  return showing !== undefined && lasted === showing;
}

export function useProposal(at: OnItem, row: Row | undefined, { hasAdvice, mayDecide, onAccept }: Options) {
  const offered = row?.proposal ?? undefined;
  const query = useQuery({ ...queryFor("proposal", at), enabled: offered !== undefined, gcTime: 0 });
  const view = (offered && query.data) ?? undefined;
  const dismissal = useAction((request: DismissProposal) => inOrder(() => call("dismiss_proposal", request)));
  const [card, setCard] = useState<HTMLDivElement | null>(null);
  const isWaiting = hasProposal(row);

  // What the accept key stood for when the person began to read. After a change, its first press decides nothing.
  const [read, setRead] = useState<string>();
  const [stopped, setStopped] = useState({ version: "", times: 0 });
  const shown = view?.state === "dismissed" ? undefined : view;
  if (shown && read === undefined) setRead(shown.version);
  useEffect(() => {
    if (!hasAdvice || isWaiting) return;
    const timer = setTimeout(() => setRead("advice"), ADVICE_READ_AFTER);
    return () => clearTimeout(timer);
  }, [hasAdvice, isWaiting]);
  const isNew = shown !== undefined && read !== undefined && read !== shown.version;
  const wasStopped = isNew && stopped.version === shown.version;
  const isOpen = shown !== undefined && !shown.obstacle;
  // A press that only shows the proposal starts the wait again.
  const isReady = useHasLasted(isOpen && card ? `${shown.digest} ${stopped.times}` : undefined);

  function accept(): void {
    if (!shown || !card || !isReady || !mayDecide()) return;
    const { outcome, others, digest, version, revises } = shown;
    const isSeen = isInView(card) && (!isNew || wasStopped);
    if (!isSeen) {
      setStopped({ version, times: stopped.times + 1 });
      card.closest("section")?.scrollIntoView({ block: "start" });
      return;
    }
    const followers = revises.flatMap((group) => group.slice(1));
    const mates = others.filter((other) => other.is_included && !followers.includes(other.id));
    const items = [{ id: at.id, title: row?.title ?? "" }, ...mates];
    const decided = items.map(({ id, title }) => ({
      at: { ...at, id },
      title,
      outcome,
      replacedFix: revises.flat().includes(id) ? { wasDecided: true } : undefined,
    }));
    onAccept(decided, async () => {
      await saveDrafts(at.pull);
      await call("accept_proposal", { ...at, digest });
    });
  }

  const mark = (version: string, is_dismissed: boolean) => (): void => {
    if (!is_dismissed) setRead(version);
    dismissal.mutate({ pull: at.pull, version, is_dismissed });
  };
  const dismiss = shown && mark(shown.version, true);
  const restore = view && !shown ? mark(view.version, false) : undefined;
  useActions(ACTIONS, { dismiss, restore });
  const last = dismissal.isError ? undefined : dismissal.variables;
  return {
    view,
    card: setCard,
    /** While it is, the accept key takes no other advice. */
    isWaiting,
    isNew,
    wasStopped,
    problem: (offered && query.error) ?? dismissal.error,
    isLoading: isWaiting && query.isPending,
    accept: isOpen ? accept : undefined,
    /** Until it is, `accept` does nothing. */
    isReady,
    dismiss,
    restore,
    /** Takes back a dismissal that was made while the item has been open. */
    undo: last?.is_dismissed && offered ? mark(last.version, false) : undefined,
  };
}
