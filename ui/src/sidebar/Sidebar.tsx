// The views, the pull requests by repository, and the state of the sync.

import { ChevronDown, CircleAlert, GitBranch, Keyboard, Plus, Settings } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PullView, SyncState } from "../generated/wire";
import { countIn } from "../inbox/queue";
import { IconButton } from "../parts/Button";
import { type Place, scopeKey, useNavigation } from "../place";
import { isLocal } from "../words";
import { AddPull } from "./AddPull";
import { DESTINATIONS } from "./destinations";
import { SyncButton } from "./Sync";
import "./sidebar.css";

/** Names the entry that stands for a place. */
function entryOf(place: Place): string {
  if (place.screen === "inbox") return scopeKey(place.scope);
  if (place.screen === "overview") return place.pull;
  return place.screen === "publish" ? "rounds" : place.screen;
}

type Props = { place: Place; pulls: PullView[]; sync: SyncState; onKeys: () => void };

export function Sidebar({ place, pulls, sync, onKeys }: Props): ReactNode {
  const { go } = useNavigation();
  const [isAdding, setIsAdding] = useState(false);
  const current = (entry: string): "page" | undefined => (entry === entryOf(place) ? "page" : undefined);
  return (
    <nav className="sidebar can-shrink" aria-label="Views">
      <header className="sidebar-header">
        <strong className="grow wide-only">Redress</strong>
        <IconButton label="Add a pull request" icon={Plus} onClick={() => setIsAdding(true)} />
        <IconButton label="Keyboard shortcuts" className="wide-only" icon={Keyboard} onClick={onKeys} />
      </header>
      <div className="sidebar-body">
        {DESTINATIONS.map(({ name, icon: Icon, place: to, count }) => (
          <button
            key={name}
            type="button"
            className="nav-entry"
            title={name}
            aria-label={name}
            aria-current={current(entryOf(to))}
            onClick={() => go(to)}
          >
            <Icon />
            <span className="grow clip wide-only">{name}</span>
            <span className="nav-count">{count?.(pulls) || ""}</span>
          </button>
        ))}
        {[...new Set(pulls.map((pull) => pull.repo))].map((repo) => (
          <details key={repo} className="nav-group wide-only" open>
            <summary className="nav-heading">
              <span className="clip">{repo}</span>
              <ChevronDown />
            </summary>
            {pulls
              .filter((pull) => pull.repo === repo)
              .map((pull) => (
                <button
                  key={pull.key}
                  type="button"
                  className="nav-entry"
                  title={pull.title}
                  aria-current={current(pull.key)}
                  onClick={() => go({ screen: "inbox", scope: { pull: pull.key } })}
                >
                  <span className="nav-number">
                    {isLocal(pull.key) ? <GitBranch aria-label="Branch" /> : `#${pull.number}`}
                  </span>{" "}
                  <span className={`grow clip ${pull.state === "open" ? "" : "dim"}`}>{pull.title}</span>{" "}
                  {pull.problem && <CircleAlert className="danger" aria-label="Has a problem" />}
                  <span className="nav-count">{countIn([pull], "waiting") || ""}</span>
                </button>
              ))}
          </details>
        ))}
      </div>
      <footer className="sidebar-footer">
        <SyncButton sync={sync} />
        <IconButton
          label="Settings"
          icon={Settings}
          onClick={() => go({ screen: "settings", page: "defaults" })}
        />
      </footer>
      {isAdding && <AddPull onClose={() => setIsAdding(false)} />}
    </nav>
  );
}
