// The command palette: what can be done here, every place, and search in all feedback.

import { BookMarked, GitBranch, GitPullRequest, Link, MessageSquare, Settings } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { listedActions, perform } from "../actions";
import type { PullView } from "../generated/wire";
import { placeOf } from "../inbox/QueueRow";
import { countIn } from "../inbox/queue";
import { ProblemNote } from "../parts/Note";
import { type Navigation, useNavigation } from "../place";
import { type Matches, useSearch } from "../search";
import { isLocal, pullLabel } from "../words";
import { bestMatches, type Entries, type Entry, labelStartsWith, Picker } from "./Picker";
import { isAddress, useJump } from "./useJump";

const HITS = 12;
const FEEDBACK = "Feedback";

const PAGES = [
  ["defaults", "Default settings", "agent commit style replies notifications quiet hours theme editor"],
  ["agent", "Your own agent", "mcp connect terminal claude codex gemini opencode"],
  ["accounts", "Accounts", "sign in out token host"],
  ["storage", "Storage", "disk clean up"],
  ["diagnostics", "Diagnostics", "doctor report"],
] as const;

function actionGroups(): Entries[] {
  const groups = new Map<string, Entry[]>();
  for (const { section, action } of listedActions()) {
    const { name, icon, keys } = action;
    const entry = {
      id: name,
      label: name,
      words: section,
      icon,
      keys: keys?.[0],
      run: () => perform(action),
    };
    groups.set(section, [...(groups.get(section) ?? []), entry]);
  }
  return [...groups].map(([title, entries]) => ({ title, entries }));
}

function settingsEntries(pulls: PullView[], go: Navigation["go"]): Entry[] {
  const pages = PAGES.map(([page, label, words]): Entry => {
    const run = (): void => go({ screen: "settings", page });
    return { id: page, label, words: `settings ${words}`, icon: Settings, run };
  });
  const repos = [...new Set(pulls.map(({ repo }) => repo))].map((repo): Entry => {
    const run = (): void => go({ screen: "settings", page: { repo } });
    return { id: repo, label: `Settings of ${repo}`, icon: BookMarked, run };
  });
  return [...pages, ...repos];
}

/** What waits comes before the rest. */
function hitEntries(pulls: PullView[], found: Matches, go: Navigation["go"]): Entry[] {
  const hits: Entry[] = [];
  for (const waits of [true, false]) {
    for (const pull of pulls) {
      const ids = found.get(pull.key);
      for (const row of ids ? pull.items : []) {
        if (!ids?.has(row.id) || (row.view === "waiting") !== waits) continue;
        const cursor = { pull: pull.key, id: row.id };
        hits.push({
          id: `${pull.key} ${row.id}`,
          label: row.title,
          detail: `${pullLabel(pull.key)} · ${placeOf(row)} · ${row.author.login}`,
          icon: MessageSquare,
          run: () => go({ screen: "inbox", scope: { pull: pull.key }, cursor }),
        });
        if (hits.length === HITS) return hits;
      }
    }
  }
  return hits;
}

export type PaletteMode = "all" | "pulls";

type Props = { mode: PaletteMode; pulls: PullView[]; onClose: () => void };

export function Palette({ mode, pulls, onClose }: Props): ReactNode {
  const { go } = useNavigation();
  const jump = useJump();
  const [text, setText] = useState("");
  const [actions] = useState(actionGroups);
  const searches = mode === "all" && text.trim().length > 1 && !isAddress(text);
  const { found, isSearching, error } = useSearch(searches ? text : "");

  const settings = useMemo(() => settingsEntries(pulls, go), [pulls, go]);
  const pullEntries = useMemo(
    () =>
      pulls.map(
        (pull): Entry => ({
          id: pull.key,
          label: pull.title,
          detail: pullLabel(pull.key),
          icon: isLocal(pull.key) ? GitBranch : GitPullRequest,
          total: countIn([pull], "waiting"),
          run: () => go({ screen: "inbox", scope: { pull: pull.key } }),
        }),
      ),
    [pulls, go],
  );

  function groups(): Entries[] {
    if (isAddress(text)) {
      const open = { id: "address", label: "Go to", detail: text.trim(), icon: Link, run: () => jump(text) };
      return [{ title: "Address", entries: [open] }];
    }
    if (mode === "pulls") return [{ title: "Pull requests", entries: bestMatches(pullEntries, text, 50) }];
    const named = [
      ...actions.map(({ title, entries }) => ({
        title,
        entries: bestMatches(entries, text, entries.length),
      })),
      { title: "Pull requests", entries: bestMatches(pullEntries, text, 8) },
      { title: "Settings", entries: bestMatches(settings, text, 8) },
    ].sort(
      (a, b) => Number(labelStartsWith(b.entries[0], text)) - Number(labelStartsWith(a.entries[0], text)),
    );
    // Hits arrive late, so they go last, where they cannot take the place of the marked entry.
    return [...named, { title: FEEDBACK, entries: found ? hitEntries(pulls, found, go) : [] }];
  }

  const listed = groups();
  const hasOnlyHits = listed.every(({ title, entries }) => title === FEEDBACK || entries.length === 0);
  return (
    <Picker
      title={mode === "all" ? "Commands" : "Go to a pull request"}
      placeholder={
        mode === "all" ? "Type a command, search feedback, or paste a URL" : "Title, number or URL"
      }
      empty={isSearching ? "Searching…" : "Nothing matches."}
      groups={listed}
      isOutdated={isSearching && hasOnlyHits}
      onText={setText}
      {...{ text, onClose }}
    >
      <ProblemNote problem={error} about="Feedback could not be searched." />
    </Picker>
  );
}
