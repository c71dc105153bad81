// The signed-in window: the sidebar, and the screen that the person is on.

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useActions, useEscape } from "./actions";
import { Merging } from "./board/Merging";
import { useDestination } from "./desktop/useDestination";
import { saveDrafts } from "./drafts";
import type { PullView, State } from "./generated/wire";
import { type UndoableFixes, UndoableFixesContext } from "./inbox/undoableFixes";
import { useDecisions } from "./inbox/useDecisions";
import { Jumps } from "./palette/Jumps";
import { Palette, type PaletteMode } from "./palette/Palette";
import { ErrorBoundary } from "./parts/ErrorBoundary";
import { Split, useWidth } from "./parts/Split";
import { HOME, type Navigation, NavigationContext } from "./place";
import { useInbox } from "./queries";
import { Screen } from "./Screen";
import { AddPull } from "./sidebar/AddPull";
import { EVERYWHERE, VIEWS } from "./sidebar/actions";
import { DESTINATIONS } from "./sidebar/destinations";
import { KeySheet } from "./sidebar/KeySheet";
import { SampleBar } from "./sidebar/SampleBar";
import { entryOf, Sidebar } from "./sidebar/Sidebar";
import { type Places, useRenames } from "./useRenames";

const NONE: PullView[] = [];
const SIDEBAR = { name: "sidebar", initial: 240, min: 190, max: 380 };
const RAIL = { name: "rail", initial: 47, min: 47, max: 47 };

export function Workspace({ state, onReset }: { state: State; onReset: () => void }): ReactNode {
  const inbox = useInbox();
  const decisions = useDecisions(inbox.data?.pulls ?? NONE);
  const { pulls } = decisions;
  const [{ place }, setPlaces] = useState<Places>({
    place: state.accounts.length > 0 ? HOME : { screen: "branches" },
    inbox: HOME,
  });
  const [opened, setOpened] = useState<PaletteMode | "keys" | "add">();
  const isRail = useWidth() !== "wide";
  const navigation = useMemo<Navigation>(
    () => ({
      go: (next) => setPlaces((now) => ({ place: next, inbox: next.screen === "inbox" ? next : now.inbox })),
      back: () => setPlaces((now) => ({ ...now, place: now.inbox })),
    }),
    [],
  );

  useDestination(navigation.go);
  useRenames(pulls, setPlaces);

  // Text that was typed just before a crash reaches the core now. A failure shows at the next edit or preview.
  const pullKeys = useMemo(() => pulls.map((pull) => pull.key).join(" "), [pulls]);
  useEffect(() => {
    for (const pull of pullKeys.split(" ")) void saveDrafts(pull);
  }, [pullKeys]);

  useActions(VIEWS, Object.fromEntries(DESTINATIONS.map((to) => [to.name, () => navigation.go(to.place)])));
  useActions(EVERYWHERE, {
    palette: () => setOpened("all"),
    pulls: () => setOpened("pulls"),
    add: () => setOpened("add"),
    settings: () => navigation.go({ screen: "settings", page: "defaults" }),
    help: () => setOpened("keys"),
  });
  useEscape(place.screen !== "inbox" && navigation.back);

  const close = (): void => setOpened(undefined);
  const undoable: UndoableFixes = {
    save: decisions.saveFix,
    remember: (steps) => decisions.remember(steps, place.screen === "inbox" ? place.cursor : undefined),
  };
  const screen = (
    <ErrorBoundary key={place.screen}>
      <UndoableFixesContext value={undoable}>
        <Screen {...{ place, state, inbox, decisions }} />
      </UndoableFixesContext>
    </ErrorBoundary>
  );
  return (
    <NavigationContext value={navigation}>
      <Jumps>
        <Merging>
          <div className="workspace">
            {place.screen === "settings" ? (
              screen
            ) : (
              <Split
                label="Width of the sidebar"
                size={isRail ? RAIL : SIDEBAR}
                side={<Sidebar entry={entryOf(place)} pulls={pulls} sync={state.sync} isRail={isRail} />}
              >
                {screen}
              </Split>
            )}
          </div>
          {state.is_sample && <SampleBar pulls={pulls} onReset={onReset} />}
          {opened === "keys" && <KeySheet onClose={close} />}
          {opened === "add" && <AddPull onClose={close} />}
          {(opened === "all" || opened === "pulls") && (
            <Palette key={opened} mode={opened} pulls={pulls} onClose={close} />
          )}
        </Merging>
      </Jumps>
    </NavigationContext>
  );
}
