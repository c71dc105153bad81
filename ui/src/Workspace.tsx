// The signed-in window: the sidebar, and the screen that the person is on.

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { saveDrafts } from "./drafts";
import type { PullView, State } from "./generated/wire";
import { useDecisions } from "./inbox/useDecisions";
import { useKeys } from "./keys";
import { Guard } from "./parts/Guard";
import { HOME, type InboxPlace, type Navigation, NavigationContext, type Place } from "./place";
import { useInbox } from "./queries";
import { Screen } from "./Screen";
import { DESTINATIONS } from "./sidebar/destinations";
import { KeySheet } from "./sidebar/KeySheet";
import { SampleBar } from "./sidebar/SampleBar";
import { Sidebar } from "./sidebar/Sidebar";

const NONE: PullView[] = [];

export function Workspace({ state, onReset }: { state: State; onReset: () => void }): ReactNode {
  const inbox = useInbox();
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

  return (
    <NavigationContext value={navigation}>
      <div className="workspace">
        {place.screen !== "settings" && (
          <Sidebar place={place} pulls={pulls} sync={state.sync} onKeys={() => setShowsKeys(true)} />
        )}
        <Guard key={place.screen}>
          <Screen {...{ place, state, inbox, decisions }} />
        </Guard>
      </div>
      {state.is_sample && <SampleBar pulls={pulls} onReset={onReset} />}
      {showsKeys && <KeySheet onClose={() => setShowsKeys(false)} />}
    </NavigationContext>
  );
}
