//! A pull request's overview, insights across them all, and what a diff asks for once it is shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{OnItem, ShowReview};
use crate::model::{
    CiState, CommitId, ItemId, LatestReview, Problem, PullKey, PullStatus, RoundCommit, Suppression,
    Timestamp,
};
use crate::rules::insights::Figures;
use crate::rules::review_round::ReviewRound;

#[derive(Debug, Deserialize, TS)]
pub struct ReadOverview {
    pub pull: PullKey,
    /// Asks even if the status was read a moment ago.
    pub again: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct OverviewView {
    pub head: CommitId,
    pub head_branch: String,
    pub base_branch: String,
    pub auto_merge: bool,
    /// The round holds an update from the base.
    pub has_update: bool,
    /// All checks on the head together. Absent if there are none.
    pub ci: Option<CiState>,
    /// Failed ones first, then by state and name.
    pub checks: Vec<CiCheck>,
    /// Why some or all checks could not be read.
    pub checks_problem: Option<Problem>,
    /// As it was last read. A local branch has none.
    pub status: Option<PullStatus>,
    #[ts(type = "string | null")]
    pub read_at: Option<Timestamp>,

    /// From the status or the cache, whichever is newer.
    pub reviews: Vec<LatestReview>,
    pub round: ReviewRound,
    pub progress: ItemProgress,
    /// Oldest first. Absent until the branch has been fetched.
    pub stacks: Option<Vec<CommitStack>>,
    /// The branch has moved since it was fetched.
    pub are_commits_old: bool,
    /// The round's commits that join no stack.
    pub prepared: Vec<RoundCommit>,
}

#[derive(Debug, Serialize, TS)]
pub struct CiCheck {
    pub name: String,
    /// Its workflow or its app, and its event where that alone tells it from another.
    pub source: Option<String>,
    pub state: CiState,
    pub is_required: bool,
    /// The item that a failed or cancelled job belongs to.
    pub item: Option<ItemId>,
    /// Always http or https.
    pub url: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ItemProgress {
    pub waiting: u32,
    pub decided: u32,
    pub deferred: u32,
    pub replied: u32,
    pub done: u32,
    pub set_aside: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct CommitStack {
    pub commit: CommitLine,
    pub fixups: Vec<CommitLine>,
    /// The round's commits that join it.
    pub prepared: Vec<RoundCommit>,
}

#[derive(Debug, Serialize, TS)]
pub struct CommitLine {
    pub id: CommitId,
    pub subject: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct CommitRange {
    pub pull: PullKey,
    pub from: CommitId,
    pub to: CommitId,
}

#[derive(Debug, Deserialize, TS)]
pub struct OnCommit {
    pub pull: PullKey,
    pub commit: CommitId,
}

#[derive(Debug, Deserialize, TS)]
pub struct ReadLines {
    pub source: DiffSource,
    pub path: String,
}

/// The change that a diff shows.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DiffSource {
    Fix(OnItem),
    Commit(OnCommit),
    Review(ShowReview),
}

#[derive(Debug, Default, Deserialize, TS)]
pub struct ShowInsights {
    /// Only what was decided in this many days up to now. What waits counts in every period.
    pub days: Option<u32>,
    pub repo: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct InsightsView {
    #[serde(flatten)]
    pub figures: Figures,
    /// The most repeated first.
    pub repeats: Vec<RepeatedDecline>,
    /// How many less repeated ones are left off.
    pub more_repeats: u32,
    pub flaky: Vec<super::FlakyCheck>,
    /// Every repository that has anything to count, whatever the filters.
    pub repos: Vec<String>,
    /// What could not be read, and so is not counted.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct RepeatedDecline {
    pub repo: String,
    pub title: String,
    pub reviewers: Vec<String>,
    pub declined: u32,
    pub pulls: u32,
    /// How many of the declines an existing rule matches.
    pub covered: u32,
    /// The rule to offer. Absent where all are covered.
    pub rule: Option<Suppression>,
    pub example: OnItem,
    /// The example's pull request is open, so its round can carry a shared rule.
    pub can_share: bool,
}
