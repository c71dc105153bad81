// The key that publishes. Pressed while a skip or a resolve is still being applied, it waits for that.

import { useEffect, useEffectEvent, useState } from "react";
import { useConfirm } from "../actions";
import type { RoundView } from "../generated/wire";
import type { Controls } from "./roundState";
import type { Round } from "./useRound";

/** Everything that would go out, apart from which replies are skipped and which threads are resolved. */
function content({ head, commits, entries, is_rewrite, request_review, footer }: RoundView): string {
  const replies = entries.map(({ id, reply, route, commit, issue }) => [id, reply, route, commit, issue]);
  return JSON.stringify([head, commits, replies, is_rewrite, request_review, footer]);
}

export function usePublishKey(round: Round, { busy, canPublish, isInterrupted }: Controls): void {
  const { view } = round;
  const [confirmed, setConfirmed] = useState<RoundView>();
  const publishLater = busy === "preparing" && round.isChoosing && (() => setConfirmed(view));
  useConfirm(isInterrupted ? round.resume : canPublish ? round.publish : publishLater);

  // A preview that differs in any other way has not been seen, so the key is then dropped.
  const settle = useEffectEvent(() => {
    setConfirmed(undefined);
    const isSame = confirmed && view && content(confirmed) === content(view);
    if (isSame && canPublish && !round.problem) round.publish();
  });
  useEffect(() => {
    if (confirmed && !busy) settle();
  }, [confirmed, busy]);
}
