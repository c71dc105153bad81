// The signed-in window: the sidebar, and the screen that the person is on.

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Branches } from "./branch/Branches";
import { saveDrafts } from "./drafts";
import type { PullView, State } from "./generated/wire";
import { History } from "./history/History";
import { Inbox } from "./inbox/Inbox";
import { useDecisions } from "./inbox/useDecisions";
import { useKeys } from "./keys";
import { Guard } from "./parts/Guard";
import { Unanswered } from "./parts/States";
import { HOME, type InboxPlace, type Navigation, NavigationContext, type Place, scopeKey } from "./place";
import { Publish } from "./publish/Publish";
import { Rounds } from "./publish/Rounds";
import { useAnswer } from "./queries";
import { Settings } from "./settings/Settings";
import { DESTINATIONS } from "./sidebar/destinations";
import { KeySheet } from "./sidebar/KeySheet";
import { SampleBar } from "./sidebar/SampleBar";
import { Sidebar } from "./sidebar/Sidebar";

const NONE: PullView[] = [];

export function Workspace({ state, onReset }: { state: State; onReset: () => void }): ReactNode {
  const inbox = useAnswer("inbox", null);
  const decisions = useDecisions(inbox.data?.pulls ?? NONE);
  const { pulls } = decisions;
  const [{ place }, setPlaces] = useState<{ place: Place; inbox: InboxPlace }>({
    place: state.accounts.length > 0 ? HOME : { screen: "branches" },
    inbox: HOME,
  });
  const [showsKeys, setShowsKeys] = useState(false);
  const navigation = useMemo<Navigation>(
    () => ({
      go: (next) => setPlaces((now) => ({ place: next, inbox: next.screen === "inbox" ? next : now.inbox })),
      back: () => setPlaces((now) => ({ ...now, place: now.inbox })),
    }),
    [],
  );

  // Text that was typed just before a crash reaches the core now. A failure shows at the next edit or preview.
  const pullKeys = pulls.map((pull) => pull.key).join(" ");
  useEffect(() => {
    for (const pull of pullKeys.split(" ")) saveDrafts(pull).catch(() => {});
  }, [pullKeys]);

  useKeys({
    ...Object.fromEntries(DESTINATIONS.map((to, index) => [index + 1, () => navigation.go(to.place)])),
    "mod+,": () => navigation.go({ screen: "settings", page: "defaults" }),
    "?": () => setShowsKeys(true),
    escape: place.screen === "inbox" ? undefined : navigation.back,
  });

  function screen(): ReactNode {
    if (place.screen === "settings") return <Settings page={place.page} state={state} pulls={pulls} />;
    if (place.screen === "history") return <History />;
    if (!inbox.data) return <Unanswered query={inbox} loading="Opening the inbox…" />;
    switch (place.screen) {
      case "inbox":
        return (
          <Inbox
            key={scopeKey(place.scope)}
            place={place}
            sync={state.sync}
            decisions={decisions}
            problem={inbox.error}
          />
        );
      case "branches":
        return <Branches pulls={pulls} />;
      case "rounds":
        return <Rounds pulls={pulls} />;
      case "publish": {
        const pull = pulls.find(({ key }) => key === place.pull);
        return <Publish key={place.pull} pullKey={place.pull} pull={pull} sync={state.sync} />;
      }
    }
  }

  return (
    <NavigationContext value={navigation}>
      <div className="workspace">
        {place.screen !== "settings" && (
          <Sidebar place={place} pulls={pulls} sync={state.sync} onKeys={() => setShowsKeys(true)} />
        )}
        <Guard key={place.screen}>{screen()}</Guard>
      </div>
      {state.is_sample && <SampleBar pulls={pulls} onReset={onReset} />}
      {showsKeys && <KeySheet onClose={() => setShowsKeys(false)} />}
    </NavigationContext>
  );
}
