// The screen that a place names.

import type { UseQueryResult } from "@tanstack/react-query";
import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { Board } from "./board/Board";
import { Branches } from "./branch/Branches";
import type { State } from "./generated/wire";
import { History } from "./history/History";
import { Inbox } from "./inbox/Inbox";
import type { Decisions } from "./inbox/useDecisions";
import { Insights } from "./insights/Insights";
import { Overview } from "./overview/Overview";
import { Empty, QueryFallback } from "./parts/States";
import { type Place, scopeKey } from "./place";
import { Publish } from "./publish/Publish";
import { Rounds } from "./publish/Rounds";
import { stableKey } from "./renames";
import { Settings } from "./settings/Settings";
import { pullLabel } from "./words";

type Props = { place: Place; state: State; inbox: UseQueryResult<unknown>; decisions: Decisions };

export function Screen({ place, state, inbox, decisions }: Props): ReactNode {
  const { pulls } = decisions;
  if (place.screen === "settings") return <Settings page={place.page} state={state} pulls={pulls} />;
  if (place.screen === "board") return <Board sync={state.sync} />;
  if (place.screen === "history") return <History />;
  if (place.screen === "insights") return <Insights />;
  if (!inbox.data) return <QueryFallback query={inbox} loading="Opening the inbox…" />;
  switch (place.screen) {
    case "inbox":
      return (
        <Inbox
          key={stableKey(scopeKey(place.scope))}
          place={place}
          sync={state.sync}
          decisions={decisions}
          problem={inbox.error}
        />
      );
    case "branches":
      return <Branches pulls={pulls} />;
    case "overview": {
      const pull = pulls.find(({ key }) => key === place.pull);
      if (pull) return <Overview key={stableKey(pull.key)} pull={pull} />;
      return (
        <main className="pane">
          <Empty
            icon={GitMerge}
            title={`${pullLabel(place.pull)} has left the inbox`}
            text="It was merged, closed or removed."
          />
        </main>
      );
    }
    case "rounds":
      return <Rounds pulls={pulls} />;
    case "publish": {
      const pull = pulls.find(({ key }) => key === place.pull);
      return (
        <Publish
          key={stableKey(place.pull)}
          pullKey={place.pull}
          pull={pull}
          sync={state.sync}
          isUpdate={place.isUpdate}
          fold={place.fold}
        />
      );
    }
  }
}
