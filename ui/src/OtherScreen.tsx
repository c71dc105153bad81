// Every screen but the inbox. This module is loaded after the first frame, which needs none of them.

import type { UseQueryResult } from "@tanstack/react-query";
import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { Board } from "./board/Board";
import { Branches } from "./branch/Branches";
import type { PullView, State } from "./generated/wire";
import { History } from "./history/History";
import { Insights } from "./insights/Insights";
import { Overview } from "./overview/Overview";
import { Empty, QueryFallback } from "./parts/States";
import type { InboxPlace, Place } from "./place";
import { Publish } from "./publish/Publish";
import { Rounds } from "./publish/Rounds";
import { stableKey } from "./renames";
import { Settings } from "./settings/Settings";
import { pullLabel } from "./words";

type Props = {
  place: Exclude<Place, InboxPlace>;
  state: State;
  inbox: UseQueryResult<unknown>;
  pulls: PullView[];
};

export function OtherScreen({ place, state, inbox, pulls }: Props): ReactNode {
  if (place.screen === "settings") return <Settings page={place.page} state={state} pulls={pulls} />;
  if (place.screen === "board") return <Board sync={state.sync} />;
  if (place.screen === "history") return <History />;
  if (place.screen === "insights") return <Insights />;
  if (!inbox.data) return <QueryFallback query={inbox} loading="Opening the inbox…" />;
  switch (place.screen) {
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
