// The settings screen and its own sidebar.

import { ArrowLeft, BookMarked, CircleUser, SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import type { PullView, State } from "../generated/wire";
import { IconButton, Key } from "../parts/Button";
import { type Place, useNavigation } from "../place";
import { useAnswer } from "../queries";
import { Accounts } from "./Accounts";
import { Panel } from "./Panel";
import "./settings.css";

type Page = Extract<Place, { screen: "settings" }>["page"];

export function Settings({ page, state, pulls }: { page: Page; state: State; pulls: PullView[] }): ReactNode {
  const { go, back } = useNavigation();
  const repo = typeof page === "object" ? page.repo : null;
  const repos = [...new Set(pulls.map((pull) => pull.repo))];
  const entry = (to: Page, isCurrent: boolean, content: ReactNode, key?: string): ReactNode => (
    <button
      key={key}
      type="button"
      className="nav-entry"
      aria-current={isCurrent ? "page" : undefined}
      onClick={() => go({ screen: "settings", page: to })}
    >
      {content}
    </button>
  );
  return (
    <>
      <nav className="sidebar" aria-label="Settings">
        <header className="sidebar-header settings-header">
          <IconButton label="Back" icon={ArrowLeft} onClick={back} />
          <strong className="grow">Settings</strong>
          <Key>Esc</Key>
        </header>
        <div className="sidebar-body">
          {entry(
            "defaults",
            page === "defaults",
            <>
              <SlidersHorizontal />
              Defaults
            </>,
          )}
          {entry(
            "accounts",
            page === "accounts",
            <>
              <CircleUser />
              Accounts
            </>,
          )}
          {repos.length > 0 && (
            <p className="nav-group nav-heading">
              <span className="grow">Repositories</span>Overrides
            </p>
          )}
          {repos.map((one) =>
            entry(
              { repo: one },
              one === repo,
              <>
                <BookMarked />
                <span className="grow clip">{one}</span> <Overrides repo={one} />
              </>,
              one,
            ),
          )}
        </div>
      </nav>
      <main className="pane">
        {page === "accounts" ? <Accounts state={state} /> : <Panel key={repo} repo={repo} />}
      </main>
    </>
  );
}

function Overrides({ repo }: { repo: string }): ReactNode {
  return <span className="nav-count">{useAnswer("settings", { repo }).data?.overridden.length || ""}</span>;
}
