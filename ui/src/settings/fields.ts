// Every setting that the panels show: its words, its control, and the level at which it can be set.

import type { Settings } from "../generated/wire";
import { isLocal } from "../words";

export type Control =
  | { kind: "text" | "logins" | "folder"; placeholder: string; isCode?: boolean }
  | { kind: "number"; unit: string }
  | { kind: "switch" }
  | { kind: "lines"; placeholder?: string; isCode?: boolean }
  | { kind: "commit_style" }
  | { kind: "choice"; options: Record<string, string> };

export type Setting = {
  key: keyof Settings;
  label: string;
  hint: string;
  control: Control;
  only?: "repo" | "global";
  /** A saved value can stop working, so it is tried whenever it is shown. */
  dependsOnMachine?: boolean;
};

/** A local branch has its own folder for a clone, and always gets each fixup directly after its stack. */
const FIXED_WHEN_LOCAL: Setting["key"][] = ["clone", "commit_style"];

/** Whether the setting has any effect on the page of `repo`, or on that of the defaults. */
export function isOffered({ key, only }: Setting, repo: string | null): boolean {
  if (repo === null) return only !== "repo";
  return only !== "global" && !(isLocal(repo) && FIXED_WHEN_LOCAL.includes(key));
}

/** The value as its field holds it. */
export function asText({ key, control }: Setting, values: Settings): string {
  const value = values[key];
  return Array.isArray(value) ? value.join(control.kind === "logins" ? ", " : "\n") : String(value ?? "");
}

/** What was typed, as the core takes it. Null inherits, but an empty list is a value of its own. */
export function asValue({ control }: Setting, typed: string): string | null {
  const isList = control.kind === "lines" || control.kind === "logins";
  return isList ? JSON.stringify(typed.split("\n")) : typed.trim() || null;
}

export function inWords(setting: Setting, values: Settings): string {
  const { control } = setting;
  const text = asText(setting, values);
  if (control.kind === "switch") return text === "true" ? "on" : "off";
  if (control.kind === "number") return `${text} ${control.unit}`;
  return (control.kind === "choice" ? control.options[text] : text) || "none";
}

const code = (placeholder: string): Control => ({ kind: "text", placeholder, isCode: true });
const folder = (placeholder: string): Control => ({ kind: "folder", placeholder, isCode: true });
const SECONDS: Control = { kind: "number", unit: "seconds" };
const SWITCH: Control = { kind: "switch" };

export const GROUPS: Record<string, Setting[]> = {
  Clone: [
    {
      key: "clone",
      label: "Linked clone",
      hint: "Lends its identity, signing, hooks and remote",
      control: folder("The folder of your own clone"),
      dependsOnMachine: true,
      only: "repo",
    },
  ],
  Commits: [
    {
      key: "commit_style",
      label: "Commit style",
      hint: "How fixes join a pull request",
      control: { kind: "commit_style" },
    },
    {
      key: "co_author",
      label: "Credit reviewers",
      hint: "As co-author of an applied suggestion",
      control: SWITCH,
    },
  ],
  Fixes: [
    {
      key: "setup",
      label: "Setup command",
      hint: "Runs in the work tree before the check",
      control: code("None"),
    },
    { key: "check", label: "Check command", hint: "Runs after every fix", control: code("None") },
    {
      key: "check_seconds",
      label: "Time limit",
      hint: "For setup, the check and hooks",
      control: SECONDS,
    },
    {
      key: "trust_code",
      label: "Run unseen code",
      hint: "Checks and hooks run before you have read a diff",
      control: SWITCH,
      only: "repo",
    },
    {
      key: "editor",
      label: "Editor",
      hint: "The command that opens a folder",
      control: code("Such as code or zed"),
      dependsOnMachine: true,
    },
  ],
  Agent: [
    {
      key: "background_analysis",
      label: "Analyse as feedback arrives",
      hint: "From collaborators and installed bots only",
      control: SWITCH,
    },
    {
      key: "review_pass",
      label: "Review the fixes",
      hint: "One more run checks and simplifies the diff",
      control: SWITCH,
    },
    {
      key: "reply_tone",
      label: "Reply tone",
      hint: "How the agent's drafts should sound",
      control: { kind: "text", placeholder: "Such as brief and friendly" },
    },
    {
      key: "agent_seconds",
      label: "Time limit of a run",
      hint: "Waiting for your answer does not count",
      control: SECONDS,
    },
    {
      key: "agent_parallel",
      label: "Runs at once",
      hint: "Further ones wait their turn",
      control: { kind: "number", unit: "runs" },
      only: "global",
    },
    {
      key: "agent_daily_runs",
      label: "Daily cap",
      hint: "The window and the command line share it",
      control: { kind: "number", unit: "runs" },
      only: "global",
    },
  ],
  Replies: [
    {
      key: "reply",
      label: "Reply",
      hint: "With drafts, nothing is posted or resolved",
      control: { kind: "choice", options: { true: "Post to GitHub", false: "Keep as drafts" } },
    },
    {
      key: "reply_people",
      label: "Reply to people",
      hint: "When off, their replies stay drafts",
      control: SWITCH,
    },
    {
      key: "reply_bots",
      label: "Reply to bots",
      hint: "When off, their replies stay drafts",
      control: SWITCH,
    },
    {
      key: "footer",
      label: "Footer",
      hint: "A line added to every reply",
      control: { kind: "text", placeholder: "None" },
    },
    {
      key: "saved_replies",
      label: "Saved replies",
      hint: "For quick declines, one on each line",
      control: { kind: "lines" },
    },
  ],
  Resolving: [
    {
      key: "resolve",
      label: "Resolve threads",
      hint: "When off, no thread is ever resolved",
      control: SWITCH,
    },
    { key: "resolve_fixed", label: "Fixed", hint: "Once the fix is on the branch", control: SWITCH },
    {
      key: "resolve_declined_bots",
      label: "Declined, from a bot",
      hint: "You can change each one in the preview",
      control: SWITCH,
    },
    {
      key: "resolve_declined_people",
      label: "Declined, from a person",
      hint: "When off, they get the last word",
      control: SWITCH,
    },
  ],
  Triage: [
    {
      key: "nitpicks",
      label: "Bots' nitpicks",
      hint: "A person's nitpick is always triaged",
      control: {
        kind: "choice",
        options: { triage: "Triage", decline: "Recommend declining", hide: "Set aside" },
      },
    },
    {
      key: "drafts",
      label: "Draft pull requests",
      hint: "When off, yours stay out of the inbox",
      control: SWITCH,
    },
    {
      key: "ignored_reviewers",
      label: "Ignored reviewers",
      hint: "What they write is set aside",
      control: { kind: "logins", placeholder: "Such as reviewer-a, dependabot[bot]" },
    },
  ],
  Notifications: [
    {
      key: "notifications",
      label: "New feedback",
      hint: "One notification for each batch",
      control: { kind: "choice", options: { all: "From everyone", people: "People only", none: "None" } },
    },
    {
      key: "quiet_hours",
      label: "Quiet hours",
      hint: "No notification between these local times",
      control: { kind: "text", placeholder: "Such as 22:00-07:00" },
      only: "global",
    },
  ],
  App: [
    {
      key: "start_at_login",
      label: "Start at login",
      hint: "Unless the system's own settings switch it off",
      control: SWITCH,
      only: "global",
    },
    {
      key: "theme",
      label: "Theme",
      hint: "The window's colours",
      control: { kind: "choice", options: { system: "System", light: "Light", dark: "Dark" } },
      only: "global",
    },
    {
      key: "poll_seconds",
      label: "Sync every",
      hint: "At least 10 seconds",
      control: SECONDS,
      only: "global",
    },
    {
      key: "analysis_root",
      label: "Analysis files",
      hint: "The folder shared with other tools",
      control: folder("~/.sdlc"),
      only: "global",
    },
  ],
};
