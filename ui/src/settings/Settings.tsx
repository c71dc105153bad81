// The settings screen and its own sidebar.

import {
  ArrowLeft,
  BookMarked,
  Bot,
  CircleUser,
  HardDrive,
  type LucideIcon,
  SlidersHorizontal,
  Stethoscope,
} from "lucide-react";
import type { ReactNode } from "react";
import { useMoves } from "../actions";
import type { PullView, State } from "../generated/wire";
import { IconButton, Key } from "../parts/Button";
import { useOnePane } from "../parts/useOnePane";
import { type Place, useNavigation } from "../place";
import { useAnswer } from "../queries";
import { Accounts } from "./Accounts";
import { Diagnostics } from "./Diagnostics";
import { OwnAgent } from "./OwnAgent";
import { Panel } from "./Panel";
import { Storage } from "./Storage";
import "./settings.css";

type Page = Extract<Place, { screen: "settings" }>["page"];

const PAGES: [Extract<Page, string>, string, LucideIcon][] = [
  ["defaults", "Defaults", SlidersHorizontal],
  ["agent", "Your own agent", Bot],
  ["accounts", "Accounts", CircleUser],
  ["storage", "Storage", HardDrive],
  ["diagnostics", "Diagnostics", Stethoscope],
];

const nameOf = (page: Page): string => (typeof page === "object" ? page.repo.toLowerCase() : page);

export function Settings({ page, state, pulls }: { page: Page; state: State; pulls: PullView[] }): ReactNode {
  const { go, back } = useNavigation();
  // A repository keeps its page when its own settings have emptied its inbox, or have just been reset.
  const configured = useAnswer("configured_repos", null).data ?? [];
  const named = [
    ...configured,
    ...(typeof page === "object" ? [page.repo] : []),
    ...pulls.map((it) => it.repo),
  ];
  const repos = [...new Map(named.map((repo) => [repo.toLowerCase(), repo])).values()].sort((a, b) =>
    a.localeCompare(b),
  );
  const { listClass, backButton, open } = useOnePane(true);
  const pages: Page[] = [...PAGES.map(([to]) => to), ...repos.map((repo) => ({ repo }))];
  useMoves((by) => {
    const to = pages[pages.findIndex((one) => nameOf(one) === nameOf(page)) + by];
    if (to) go({ screen: "settings", page: to });
  });
  const entry = (to: Page, Icon: LucideIcon, content: ReactNode): ReactNode => (
    <button
      key={nameOf(to)}
      type="button"
      className="nav-entry"
      aria-current={nameOf(to) === nameOf(page) ? "page" : undefined}
      onClick={() => {
        go({ screen: "settings", page: to });
        open();
      }}
    >
      <Icon />
      {content}
    </button>
  );

  function content(): ReactNode {
    if (page === "agent") return <OwnAgent />;
    if (page === "accounts") return <Accounts state={state} />;
    if (page === "storage") return <Storage />;
    if (page === "diagnostics") return <Diagnostics />;
    return <Panel key={nameOf(page)} repo={page === "defaults" ? null : page.repo} />;
  }

  return (
    <>
      <nav className={`sidebar ${listClass}`} aria-label="Settings">
        <header className="sidebar-header settings-header">
          <IconButton label="Back" icon={ArrowLeft} onClick={back} />
          <strong className="grow">Settings</strong>
          <Key>Esc</Key>
        </header>
        <div className="sidebar-body">
          {PAGES.map(([to, name, icon]) => entry(to, icon, name))}
          {repos.length > 0 && (
            <p className="nav-group nav-heading">
              <span className="grow">Repositories</span>Overrides
            </p>
          )}
          {repos.map((repo) =>
            entry(
              { repo },
              BookMarked,
              <>
                <span className="grow clip">{repo}</span>{" "}
                {configured.some((one) => one.toLowerCase() === repo.toLowerCase()) && (
                  <Overrides repo={repo} />
                )}
              </>,
            ),
          )}
        </div>
      </nav>
      <main className="pane">
        {backButton && <header className="pane-header">{backButton} Settings</header>}
        {content()}
      </main>
    </>
  );
}

function Overrides({ repo }: { repo: string }): ReactNode {
  return <span className="nav-count">{useAnswer("settings", { repo }).data?.overridden.length || ""}</span>;
}
