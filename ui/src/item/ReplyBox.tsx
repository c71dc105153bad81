// The reply that each decision would send, saved as it is typed.

import { CornerDownLeft, Ellipsis, Lightbulb, MessageCircleQuestion, Reply as ReplyIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useActions } from "../actions";
import type { Decision, ItemView, OnItem } from "../generated/wire";
import { MOD, MOD_ENTER } from "../keys";
import { outcomeOfReply } from "../outcomes";
import { Button, IconButton, Key } from "../parts/Button";
import { Segments, Toggle } from "../parts/Fields";
import { ActionItem, Menu, MenuItem, MenuLabel } from "../parts/Menu";
import { ProblemNote } from "../parts/Note";
import { ReplyField } from "../parts/ReplyText";
import { useCommand } from "../queries";
import { ITEM, SAVED_REPLIES } from "./actions";
import type { Verb } from "./nextStep";
import { Section } from "./Section";
import type { Reply } from "./useReply";

const DRAFTS: Record<Decision, { label: string; placeholder: string; next: Decision }> = {
  implement: {
    label: "If implemented",
    placeholder: "Names the commit once there is a fix",
    next: "decline",
  },
  decline: {
    label: "If declined",
    placeholder: "Say why the code stays as it is",

    next: "defer",
  },
  defer: {
    label: "Answer or ask",
    placeholder: "Answer the reviewer, ask them something, or say why this can wait",

    next: "implement",
  },
};
const OPTIONS = (Object.keys(DRAFTS) as Decision[]).map((value) => ({ value, label: DRAFTS[value].label }));

type Props = {
  at: OnItem;
  item: ItemView;
  reply: Reply;
  /** A proposal has the page's one filled button. */
  isSecondary: boolean;
  onAct: (verb: Verb) => void;
  onDecline: (reply: string) => void;
};

export function ReplyBox({ at, item, reply, isSecondary, onAct, onDecline }: Props): ReactNode {
  const { shown } = reply;
  const { placeholder } = DRAFTS[shown];
  const text = reply.textOf(shown);
  const isMessage = shown === "defer" && item.route !== "nowhere";
  const verb = isMessage ? outcomeOfReply(text) : shown;
  const adjust = useCommand("adjust");
  // A point that is asked about or deferred stays open.
  const staysOpen = shown === "defer" && (item.row.outcome === "ask" || item.row.outcome === "defer");
  const resolves = staysOpen ? undefined : item.resolve?.[shown];
  const toggleResolve =
    resolves === undefined
      ? undefined
      : () => adjust.mutate({ ...at, change: { kind: "resolve", resolve: !resolves } });
  const hasReply = item.route !== "nowhere" || shown === "defer";
  const saved = hasReply && shown === "decline" ? item.saved_replies : [];
  const offered = text.trim() === "" ? saved : [];
  useActions(ITEM, {
    resolve: toggleResolve,
    nextDraft: () => reply.show(DRAFTS[shown].next),
    resetReply: hasReply && (() => reply.reset(shown)),
  });
  // The keys work whichever draft is shown, but never replace a reason that the person has typed.
  const keyed = item.route === "nowhere" || reply.typedOf("decline")?.trim() ? [] : item.saved_replies;
  useActions(SAVED_REPLIES, Object.fromEntries(keyed.map((one, index) => [index, () => onDecline(one)])));
  if (!hasReply) {
    return (
      <Section label="Reply">
        <p className="row item-absent dim">{item.route_note ?? "No reply is sent."}</p>
      </Section>
    );
  }
  return (
    <Section label="Reply">
      <div className="reply-box">
        <div className="row">
          <Segments className="tabs" label="Draft" value={shown} options={OPTIONS} onChange={reply.show} />
          <Menu trigger={<IconButton className="push" label="Reply options" icon={Ellipsis} />}>
            <ActionItem action={ITEM.actions.resetReply} />
            {saved.length > 0 && <MenuLabel>Replace with a saved reply</MenuLabel>}
            {saved.map((one) => (
              <MenuItem key={one} onSelect={() => reply.type(shown, one)}>
                {one}
              </MenuItem>
            ))}
          </Menu>
        </div>
        <ReplyField
          ref={reply.field}
          text={text}
          placeholder={placeholder}
          onChange={(typed) => reply.type(shown, typed)}
          onBlur={reply.save}
          onDone={() => onAct(verb)}
        />
        <div className="row meta">
          <span className="row when-idle">
            <Key>W</Key>
          </span>
          <span className="row when-typing">
            <Key>{MOD_ENTER}</Key>to {verb}.
          </span>
          <span className="grow">
            {item.route_note ?? (
              <>
                <span className="when-idle">Write the reply. </span>
                {reply.deferring?.trim() && "Defer takes this reply too. "}Nothing is sent until you publish.
              </>
            )}
          </span>
          {toggleResolve && <Toggle label="Resolve" isOn={resolves === true} onChange={toggleResolve} />}
        </div>
      </div>
      {isMessage && text.trim() !== "" && (
        <div className="row wrap">
          <Button
            size="small"
            look={verb === "answer" && !isSecondary ? "primary" : "plain"}
            icon={ReplyIcon}
            onClick={() => onAct("answer")}
          >
            Answer and close the point
          </Button>
          <Button
            size="small"
            look={verb === "ask" && !isSecondary ? "primary" : "plain"}
            icon={MessageCircleQuestion}
            onClick={() => onAct("ask")}
          >
            Ask and wait for them
          </Button>
        </div>
      )}
      {offered.length > 0 && (
        <fieldset className="saved-replies" aria-label="Saved replies">
          <p className="meta">Or decline with a saved reply</p>
          {offered.map((one, index) => (
            <Button
              key={one}
              look="quiet"
              size="small"
              icon={CornerDownLeft}
              keys={index < 9 ? `${MOD} ${index + 1}` : undefined}
              onClick={() => onDecline(one)}
            >
              <span className="clip">{one}</span>
            </Button>
          ))}
        </fieldset>
      )}
      {text.trim() !== "" && <Hints hints={item.hints[shown]} />}
      <ProblemNote problem={reply.problem} about="This reply is kept in the window, and is not saved yet.">
        <Button size="small" onClick={reply.save}>
          Try again
        </Button>
      </ProblemNote>
      <ProblemNote problem={adjust.error} />
    </Section>
  );
}

export function Hints({ hints }: { hints: string[] }): ReactNode {
  return hints.map((hint) => (
    <p key={hint} className="row meta">
      <Lightbulb className="warn" />
      {hint}
    </p>
  ));
}
