// The screen that a place names.

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useHeldKeys } from "./actions";
import type { State } from "./generated/wire";
import { Inbox } from "./inbox/Inbox";
import type { Decisions } from "./inbox/useDecisions";
import { Loading, QueryFallback } from "./parts/States";
import { type Place, scopeKey } from "./place";
import { stableKey } from "./renames";
import { useOtherScreens } from "./useOtherScreens";

type Props = { place: Place; state: State; inbox: UseQueryResult<unknown>; decisions: Decisions };

export function Screen({ place, state, inbox, decisions }: Props): ReactNode {
  const isInbox = place.screen === "inbox";
  const others = useOtherScreens(!isInbox || inbox.data !== undefined);
  useHeldKeys(!isInbox && !others, () => true);
  if (!isInbox) {
    if (!others) return <Loading>Opening…</Loading>;
    return <others.OtherScreen {...{ place, state, inbox }} pulls={decisions.pulls} />;
  }
  if (!inbox.data) return <QueryFallback query={inbox} loading="Opening the inbox…" />;
  return (
    <Inbox
      key={stableKey(scopeKey(place.scope))}
      place={place}
      sync={state.sync}
      decisions={decisions}
      problem={inbox.error}
    />
  );
}
