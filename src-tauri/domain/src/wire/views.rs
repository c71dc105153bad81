//! The state of the app, the inbox and the settings, as shells show them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{
    Author, Decision, FeedbackKind, ItemId, LogEvent, NodeId, Outcome, Point, Problem, PullKey, PullState,
    Settings, Severity, Suppression, Theme,
};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "an event is sent at once, never kept")]
pub enum Event {
    /// The views of `pull`, and those that span pull requests, may be out of date. With no `pull`, any may.
    Changed { pull: Option<PullKey> },
    /// Only `State.sync` is out of date.
    Synced,
    /// The log of a pull request's round has changed.
    Log { pull: PullKey, event: LogEvent },
    /// As `Log`, for the log of analyses and intent checks.
    AnalysisLog { pull: PullKey, event: LogEvent },
}

#[derive(Debug, Serialize, TS)]
pub struct State {
    pub is_sample: bool,
    /// With none, and no local branch, the first screen shows.
    pub accounts: Vec<AccountView>,
    pub has_branches: bool,
    pub sync: SyncState,
    /// What the person should know on every screen: no git, unreadable settings, a recovered database.
    pub notices: Vec<Problem>,
    pub theme: Theme,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AccountView {
    pub host: String,
    /// Absent for a token from the environment until it has been used.
    pub login: Option<String>,
    pub source: TokenSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TokenSource {
    Keyring,
    Environment,
    Memory,
    Sample,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct SyncState {
    pub is_running: bool,
    /// Absent until a sync has succeeded, so an empty inbox does not yet mean that nothing waits.
    #[ts(type = "string | null")]
    pub synced_at: Option<Timestamp>,
    /// Why the last sync failed, wholly or in part.
    pub problems: Vec<Problem>,
}

/// What the last sync of one host found of the open pull requests that the person opened or is assigned to.
#[derive(Default, Serialize, TS)]
pub struct LookedFor {
    pub host: String,
    pub login: Option<String>,
    pub found: u32,
    /// Of those, the drafts that the settings leave out, and the ones that the person removed.
    pub drafts: u32,
    pub removed: u32,
    /// Why the token does not see them all.
    pub token_problem: Option<Problem>,
}

#[derive(Deserialize, TS)]
pub struct KnownPulls {
    /// Of the views that the window has.
    pub versions: Vec<String>,
    /// The answer ends with the pull request that brings its rows to this many.
    pub most_rows: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct InboxChanges {
    /// The whole inbox, in order.
    pub versions: Vec<String>,
    /// Views that were not known, the most urgent first.
    pub changed: Vec<ChangedPull>,
}

#[derive(Debug, Serialize, TS)]
pub struct ChangedPull {
    pub version: String,
    pub pull: PullView,
}

#[derive(Debug, Serialize, TS)]
pub struct PullMatches {
    pub pull: PullKey,
    pub ids: Vec<ItemId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct PullView {
    pub key: PullKey,
    /// Stays the same when a rename changes the key. Empty until it is synced.
    pub id: NodeId,
    pub repo: String,
    #[ts(type = "number")]
    pub number: u64,
    pub title: String,
    pub url: String,
    pub state: PullState,
    pub is_draft: bool,
    /// The person added it by hand.
    pub is_added: bool,
    /// False where only analysis files tell of it. `add_pull` syncs it.
    pub is_synced: bool,
    pub activity: Option<Activity>,
    /// Whether there is anything to review and publish.
    pub has_round: bool,
    /// How many acceptance criteria the last check found less well covered than the one before.
    pub worse_criteria: u32,
    /// Grows whenever the agent's work on the round moves on.
    pub agent_progress: u32,
    /// Why its analysis files, its work or its branch could not be read.
    pub problem: Option<Problem>,
    /// In queue order.
    pub items: Vec<Row>,
    /// Newest first.
    pub news: Vec<News>,
    /// Absent for a local branch, and until it is synced.
    pub standing: Option<super::Standing>,
}

/// An approval, or thanks that ask for nothing.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct News {
    pub author: Author,
    pub is_approval: bool,
    /// Plain text. Empty for an approval with no words, or whose words are an item that waits.
    pub text: String,
    /// The set-aside item that holds the words.
    pub id: Option<ItemId>,
    #[ts(type = "string")]
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Preparing,
    Publishing,
    /// A confirmed run was cut off, and `resume` finishes it.
    Interrupted,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Row {
    pub id: ItemId,
    /// The ids that its thread had before a follow-up, newest first.
    pub earlier_ids: Vec<ItemId>,
    /// Changes when the reviewer edits what they ask.
    pub request: String,
    /// Lower comes first in the one queue across all pull requests. Equal ranks keep the inbox's order.
    pub rank: u32,
    pub view: View,
    pub kind: FeedbackKind,
    pub source: crate::model::Source,
    pub title: String,
    /// The title with backticks around its code, where it has any.
    #[serde(default)]
    pub marked_title: Option<String>,
    /// A follow-up's own first words, where `title` is that of its thread.
    pub follow_up_title: Option<String>,
    pub point: Option<Point>,
    /// It is a reviewer's later comment in a thread.
    pub is_follow_up: bool,
    /// It came with a review that requested changes, and its reviewer has not approved since.
    pub requests_changes: bool,
    pub author: Author,
    pub path: Option<String>,
    pub line: Option<u32>,
    pub severity: Option<Severity>,
    pub advice: Option<Advice>,
    /// What the person's own agent proposes. It is advice too, and the key that accepts advice takes it first.
    pub proposal: Option<super::ProposalRow>,
    /// An analysis by the agent that is under way, or that ended with no verdict.
    pub analysing: Option<super::Analysing>,
    pub decision: Option<Decision>,
    pub outcome: Option<Outcome>,
    /// Decided and not yet published.
    pub in_round: bool,
    /// For an Implement in the round.
    pub fix: Option<FixState>,
    /// Whether Implement has a change to try: a reviewer's proposal or an earlier edit.
    pub has_fix: bool,
    /// The reason, for the set-aside view.
    pub set_aside: Option<String>,
    /// The first of its group. Lists show only the lead.
    pub lead: Option<ItemId>,
    /// The others of its group.
    pub duplicates: Vec<ItemId>,
    /// The items of other reviewers that ask for a different change to the same lines. Empty once it is closed.
    pub disagrees_with: Vec<ItemId>,
    /// Its analysis file cannot be read, so it cannot be decided.
    pub is_broken: bool,
    /// Present for a check.
    pub check: Option<super::CheckRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Waiting,
    /// Decided and not yet published. A deferral is `Deferred` at once.
    Decided,
    Deferred,
    /// Replied, still open.
    Replied,
    SetAside,
    /// Executed or resolved.
    Done,
}

/// The button that the analysis recommends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    Implement,
    /// The reviewer's change applies, and nobody has judged it.
    Applies,
    Decline,
    /// Decline, worded "Already fixed".
    AlreadyFixed,
    Defer,
    Ask,
    /// The reviewer took it back.
    Done,
    Rerun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FixState {
    /// The agent is at work on it.
    Writing,
    /// The agent's patch waits to be seen.
    Unread,
    Preparing,
    /// No commit has been made for it on the branch as it is now.
    Unprepared,
    Ready,
    /// Nothing applies, so the person has to make the change.
    Needed,
    /// A conflict, a failed check or hook, or a diff that waits to be seen.
    Held,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Analysed {
    /// The items whose file was written.
    pub written: Vec<ItemId>,
    /// The items on which the rules have no proof, and that no agent was asked about.
    pub undetermined: Vec<ItemId>,
    /// The items on which the agent gave no verdict that passed the checks.
    pub failed: Vec<ItemId>,
    /// The items that were passed over, because their advice is another tool's.
    pub kept: Vec<ItemId>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct SettingsView {
    /// What applies at this level, inherited or not.
    pub values: Settings,
    /// The keys that are set at this level.
    pub overridden: Vec<String>,
    pub path: String,
    /// The repository's private rules.
    pub suppressions: Vec<Suppression>,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckProposal {
    pub setup: Option<String>,
    pub check: String,
    pub why: String,
}
