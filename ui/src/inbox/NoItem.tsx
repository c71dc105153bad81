// What stands in the item's place when there is none. It says "all clear" only when a sync has shown that.

import { CircleCheck, CloudOff, Inbox, KeyRound, ListFilter, Send } from "lucide-react";
import type { ReactNode } from "react";
import { LookedFor } from "../firstRun/LookedFor";
import type { PullView, SyncState } from "../generated/wire";
import { Button } from "../parts/Button";
import { Empty, Loading } from "../parts/States";
import { type QueueView, type Scope, useNavigation } from "../place";
import { SignInButton, useIsSignedOut } from "../sidebar/Sync";
import { count, isLocal, pullName } from "../words";
import { countIn, isReady, roundSummary } from "./queue";

const EMPTY: Record<QueueView, [string, string]> = {
  waiting: ["Nothing waits on you", "New feedback appears here as it arrives."],
  deferred: [
    "Nothing is deferred",
    "A deferred item rests here until its reviewer writes again or its date comes.",
  ],
  replied: [
    "No open replies",
    "Unresolved threads in which you wrote last appear here, and checks that are running again.",
  ],
  set_aside: [
    "Nothing is set aside",
    "Status cards and acknowledgements from bots land here, each with its reason.",
  ],
  done: ["Nothing is done yet", "Published and resolved items appear here."],
};

type Props = {
  scope: Scope;
  pulls: PullView[];
  sync: SyncState;
  round: PullView | undefined;
  hasProblem: boolean;
  onShowAll: () => void;
};

export function NoItem({ scope, pulls, sync, round, hasProblem, onShowAll }: Props): ReactNode {
  const { go } = useNavigation();
  const view = "view" in scope ? scope.view : "waiting";
  const isSignedOut = useIsSignedOut();
  const hidden = countIn(pulls, view);
  if (hidden > 0) {
    return (
      <Empty
        icon={ListFilter}
        title={`${count(hidden, "item is", "items are")} out of sight`}
        text="The search, a filter or a closed group hides them."
      >
        <Button onClick={onShowAll}>Show everything</Button>
      </Empty>
    );
  }
  if (view === "waiting" && round && isReady(round) && round.activity !== "interrupted") {
    return (
      <Empty
        icon={Send}
        title="Ready to publish"
        text={`${round.title}: ${roundSummary(round)}. You see it all before anything is sent.`}
      >
        <Button
          look="primary"
          size="large"
          keys="P"
          onClick={() => go({ screen: "publish", pull: round.key })}
        >
          Review {pullName(round)}
        </Button>
      </Empty>
    );
  }
  const isOnlyLocal = pulls.length > 0 && pulls.every((pull) => isLocal(pull.key));
  if (isSignedOut && !isOnlyLocal) {
    return (
      <Empty icon={KeyRound} title="You are signed out" text="Sign in to see what waits on you.">
        <SignInButton look="primary" size="large" />
      </Empty>
    );
  }
  if (hasProblem || sync.problems.length > 0 || pulls.some((pull) => pull.problem)) {
    return (
      <Empty
        icon={CloudOff}
        title="There may be feedback that is not shown"
        text="Redress could not read everything. Each sync shows the cause below the queue."
      />
    );
  }
  if (!sync.synced_at && !isOnlyLocal) {
    return sync.is_running ? (
      <Loading>Fetching your pull requests…</Loading>
    ) : (
      <Empty
        icon={CloudOff}
        title="Not synced yet"
        text="Sync from the foot of the sidebar to see what waits on you."
      />
    );
  }
  if (pulls.length === 0) {
    return (
      <Empty icon={Inbox} title="No open pull requests" text="Yours appear here by themselves.">
        <LookedFor hasAdvice />
      </Empty>
    );
  }
  return (
    <Empty icon={view === "waiting" ? CircleCheck : Inbox} title={EMPTY[view][0]} text={EMPTY[view][1]}>
      {"view" in scope && view === "waiting" && <LookedFor />}
    </Empty>
  );
}
