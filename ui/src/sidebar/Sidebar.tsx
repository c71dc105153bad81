// The views, the pull requests by repository, and the state of the sync.

import { Command, Keyboard, Plus, Settings } from "lucide-react";
import { memo, type ReactNode } from "react";
import { perform } from "../actions";
import { QuitButton } from "../desktop/Quit";
import { SetupOffer } from "../firstRun/SetupOffer";
import type { PullView, SyncState } from "../generated/wire";
import { MOD } from "../keys";
import { Button, IconButton } from "../parts/Button";
import { type Place, scopeKey, useNavigation } from "../place";
import { EVERYWHERE } from "./actions";
import { DESTINATIONS } from "./destinations";
import { PullList } from "./PullList";
import { SyncButton } from "./Sync";
import "./sidebar.css";

/** Names the entry that stands for a place. */
export function entryOf(place: Place): string {
  if (place.screen === "inbox") return scopeKey(place.scope);
  if (place.screen === "overview") return place.pull;
  return place.screen === "publish" ? "rounds" : place.screen;
}

type Props = { entry: string; pulls: PullView[]; sync: SyncState; isRail: boolean };

export const Sidebar = memo(function Sidebar({ entry, pulls, sync, isRail }: Props): ReactNode {
  const { go } = useNavigation();
  const { palette, add, help, settings } = EVERYWHERE.actions;
  return (
    <nav className="sidebar can-shrink" aria-label="Views">
      <header className="sidebar-header">
        <strong className="grow wide-only">Redress</strong>
        <Button
          look="quiet"
          size="small"
          className="wide-only"
          aria-label="Add a pull request"
          title="Add a pull request"
          icon={Plus}
          onClick={() => perform(add)}
        >
          Add
        </Button>
        <button
          type="button"
          className="button is-quiet is-small sidebar-commands"
          aria-label={`Commands, ${MOD} K`}
          title={`Commands and search (${MOD}+K)`}
          onClick={() => perform(palette)}
        >
          {isRail ? <Command /> : <kbd className="key">{MOD} K</kbd>}
        </button>
      </header>
      <div className="sidebar-body sidebar-views">
        {DESTINATIONS.map(({ name, icon: Icon, place: to, count }, index) => (
          <button
            key={name}
            type="button"
            className="nav-entry"
            title={`${name} (${index})`}
            aria-current={entryOf(to) === entry ? "page" : undefined}
            onClick={() => go(to)}
          >
            <Icon />
            <span className={isRail ? "unseen" : "grow clip"}>{name}</span>{" "}
            <span className="nav-count">{count?.(pulls) || ""}</span>
          </button>
        ))}
      </div>
      {!isRail && <PullList pulls={pulls} current={entry} />}
      <SetupOffer pulls={pulls} isRail={isRail} />
      <footer className="sidebar-footer">
        <SyncButton sync={sync} />
        <IconButton
          label="Keyboard shortcuts"
          className="push wide-only"
          icon={Keyboard}
          onClick={() => perform(help)}
        />
        <QuitButton />
        <IconButton label="Settings" icon={Settings} onClick={() => perform(settings)} />
      </footer>
    </nav>
  );
});
