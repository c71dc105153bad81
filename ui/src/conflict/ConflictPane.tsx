// A conflict with the base, in the place of the open item: both sides, and the ways to resolve it.

import { ArrowLeftToLine, ArrowRightToLine, Bot, Check, Clock, GitMerge, RefreshCw } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { declareActions, useActions } from "../actions";
import { Path } from "../code/Code";
import { call } from "../core";
import type { ConflictView, Outcome, Resolve } from "../generated/wire";
import { statusOf } from "../inbox/QueueRow";
import { DECIDE, ITEM } from "../item/actions";
import type { ItemPane } from "../item/ItemPane";
import { Section } from "../item/Section";
import { Button, Spinner } from "../parts/Button";
import { StatusMark } from "../parts/Marks";
import { Note, ProblemNote } from "../parts/Note";
import { QueryFallback } from "../parts/States";
import { Proposal } from "../proposal/Proposal";
import { useProposal } from "../proposal/useProposal";
import { useAnswer, useCommand } from "../queries";
import { Resolution } from "./Resolution";
import { ResolveDialog } from "./ResolveDialog";
import { Sides } from "./Sides";
import "../item/item.css";
import "./conflict.css";

const ACTIONS = declareActions("Conflict", {
  mine: { name: "Resolve the conflict with my side", icon: ArrowLeftToLine },
  theirs: { name: "Resolve the conflict with their side", icon: ArrowRightToLine },
  setup: { name: "Take the base's lock file, and run setup", icon: RefreshCw },
  agent: { name: "Have the agent resolve the conflict", icon: Bot },
});

function choiceName(view: ConflictView | undefined, side: "mine" | "theirs"): string {
  if (view?.kind === "deleted") return view[side].path === null ? "Delete the file" : "Keep the file";
  if (view?.kind === "renamed") return side === "mine" ? "Take my name" : "Take their name";
  return `Take ${side}`;
}

export function ConflictPane(props: ComponentProps<typeof ItemPane>): ReactNode {
  const { at, pull, bar, children, onDecide, onSnapshot, onUndo, onUndoLast } = props;
  const [item, query] = [useAnswer("item", at), useAnswer("conflict", at)];
  const [agent, cancel] = [useCommand("resolve_with_agent"), useCommand("cancel")];
  const [isEditing, setIsEditing] = useState(false);
  const beforeEditor = useRef<ReturnType<typeof onSnapshot>>(undefined);
  const article = useRef<HTMLElement>(null);
  // Resolving needs both answers, so nothing shows before its keys work.
  const view = item.data && query.data;
  const row = pull?.items.find(({ id }) => id === at.id) ?? item.data?.row;
  const status = row && statusOf(row);

  const as = (outcome: Outcome) => ({ at, title: row?.title ?? "", outcome });
  const decide = (outcome: Outcome) => () => onDecide(as(outcome), () => call("decide", { ...at, outcome }));
  const isOpen = !bar && view !== undefined;
  const choose = (way: Resolve) => () =>
    onDecide(as("implement"), () =>
      call("save_fix", { ...at, fix: { kind: "resolve", way, version: view?.version ?? null } }),
    );
  function openEditor(): void {
    beforeEditor.current = onSnapshot(as("implement"));
    setIsEditing(true);
  }
  const edit = isOpen && view.kind !== "renamed" && view.kind !== "submodule" ? openEditor : undefined;
  const accept = isOpen && view.resolution && row?.decision !== "implement" ? decide("implement") : undefined;
  const setup = isOpen && view.is_lock_file && view.setup !== null ? choose({ kind: "setup" }) : undefined;
  const canAsk = isOpen && item.data?.has_agent && view.kind === "text" && !agent.isPending;
  const ask = canAsk ? () => agent.mutate(at) : undefined;
  const proposal = useProposal(at, row, {
    hasAdvice: false,
    mayDecide: () => true,
    onAccept: props.onAccept,
  });
  const undo = proposal.undo ?? (row?.decision ? () => onUndo(at) : onUndoLast);
  const isText = view?.kind === "text";
  const scroll = (pages: number) => () => article.current?.scrollBy(0, pages * article.current.clientHeight);
  useActions(DECIDE, {
    accept: isOpen && proposal.accept,
    implement: accept ?? (isText && edit),
    defer: !bar && decide("defer"),
    undo,
  });
  useActions(ITEM, { editFix: edit, scrollDown: scroll(0.8), scrollUp: scroll(-0.8) });
  useActions(ACTIONS, {
    mine: isOpen && choose({ kind: "mine" }),
    theirs: isOpen && choose({ kind: "theirs" }),
    setup,
    agent: ask,
  });

  return (
    <>
      {view && row ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard has to be able to scroll it.
        <article ref={article} className="pane-body item" aria-label={row.title} tabIndex={0}>
          <header className="stack">
            <h2 className="title">{row.title}</h2>
            <div className="row wrap meta item-facts">
              <span className="row medium danger">
                <GitMerge />
                Conflict
              </span>
              <span className="item-place">
                <Path path={view.path} />
              </span>
            </div>
            <p>{view.about}</p>
            {status && (
              <div className="row wrap item-standing" role="status">
                <StatusMark status={status.status} />
                <span className="medium">{status.text}</span>
                <span className="dim grow">
                  {row.decision === "implement" && `It goes out with the update from ${view.base_branch}.`}
                </span>
              </div>
            )}
            {view.is_outdated && (
              <Note tone="warn">
                You resolved this, and a side has changed those lines since. Resolve it again.
              </Note>
            )}
            {view.is_lock_file && !view.resolution && <LockFile view={view} onSetup={setup} />}
            {agent.isPending && (
              <p className="row item-standing" role="status">
                <Spinner />
                <span className="grow">The agent is resolving the conflict…</span>
                <Button size="small" onClick={() => cancel.mutate({ pull: at.pull })}>
                  Stop
                </Button>
              </p>
            )}
            <ProblemNote problem={agent.error ?? cancel.error ?? query.error} tone="warn" />
          </header>
          <Proposal at={at} proposal={proposal} isSilent onShow={props.onShow} />
          {view.resolution && (
            <Section label="Resolution">
              <Resolution
                at={at}
                resolution={view.resolution}
                isRename={view.kind === "renamed"}
                onEdit={edit}
              />
            </Section>
          )}
          <Sides view={view} />
        </article>
      ) : (
        <QueryFallback query={query.data ? item : query} loading="Reading both sides…" />
      )}
      {children}
      {bar || (
        <div
          className="pane-footer action-bar conflict-bar"
          role="toolbar"
          aria-label="Resolve"
          data-one-click
        >
          {accept && (
            <Button size="large" look="primary" icon={Check} keys="I" onClick={accept}>
              Accept
            </Button>
          )}
          {isText && (
            <Button
              size="large"
              look={view.resolution || setup || proposal.accept ? "plain" : "primary"}
              icon={GitMerge}
              keys={accept ? undefined : "I"}
              onClick={edit}
            >
              {view.resolution ? "Edit…" : "Resolve…"}
            </Button>
          )}
          {(["mine", "theirs"] as const).map((side) => (
            <Button key={side} size="large" disabled={!view} onClick={choose({ kind: side })}>
              {choiceName(view, side)}
            </Button>
          ))}
          {isText && item.data?.has_agent && (
            <Button size="large" icon={Bot} disabled={!ask} onClick={ask}>
              Ask the agent
            </Button>
          )}
          <Button size="large" icon={Clock} keys="D" onClick={decide("defer")}>
            Defer
          </Button>
          <Button look="quiet" size="small" className="push" keys="U" disabled={!undo} onClick={undo}>
            Undo
          </Button>
        </div>
      )}
      {isEditing && view && item.data && (
        <ResolveDialog
          at={at}
          item={item.data}
          view={view}
          onClose={() => setIsEditing(false)}
          onSaved={() => {
            setIsEditing(false);
            onDecide(as("implement"), async () => {}, beforeEditor.current);
          }}
        />
      )}
    </>
  );
}

function LockFile({ view, onSetup }: { view: ConflictView; onSetup: (() => void) | undefined }): ReactNode {
  const offer = view.setup !== null && (
    <Button size="small" look="primary" icon={RefreshCw} disabled={!onSetup} onClick={onSetup}>
      Take theirs and run setup
    </Button>
  );
  return (
    <Note actions={offer}>
      <p className="medium">A program writes this lock file, so it is better made again than merged.</p>
      <p className="note-next">
        {view.setup === null ? (
          "Give this repository a setup command in the settings, and Redress can do that."
        ) : (
          <>
            Redress can take the file of {view.base_branch}, and run <code>{view.setup}</code> on the merged
            code.
          </>
        )}
      </p>
    </Note>
  );
}
