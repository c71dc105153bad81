//! Updating a branch from its base, as a part of the round.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CheckResult, CommitId, FileDiff, Held, ItemId, Pull};

/// Stands for the update among the items that a round leaves out.
pub const UPDATE: &str = "update";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UpdateMethod {
    Rebase,
    Merge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UpdateChoice {
    /// Whichever suits the branch as it is when the round is built.
    #[default]
    Usual,
    Rebase,
    Merge,
}

/// The update that the person asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    pub choice: UpdateChoice,
    /// The `BuiltUpdate::digest` that the person publishes although its check failed.
    pub anyway: Option<String>,
    /// The `BuiltUpdate::digest` that the person lets the check run on.
    pub seen: Option<String>,
}

/// A base branch as it was fetched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    pub branch: String,
    pub tip: CommitId,
    /// The pull request's head that `ancestors` were found for.
    pub head: CommitId,
    /// The merge bases, newest first. There are several only after merges that crossed.
    pub ancestors: Vec<CommitId>,
    /// The one ancestor is instead a commit of this parent, and only the commits after it move.
    #[serde(default)]
    pub left_parent: Option<u64>,
}

impl Base {
    /// Whether the branch holds the base's tip already.
    pub fn is_merged_in(&self) -> bool {
        self.ancestors.contains(&self.tip)
    }

    /// Whether an update has nothing to do: no commits to bring in, and no merged parent's branch to leave.
    pub fn is_settled(&self, pull: &Pull) -> bool {
        // GitHub closes a pull request whose head is on its base.
        self.is_merged_in() && (self.branch == pull.base_branch || self.head == self.tip)
    }

    /// Says why a rebase moves only some of the commits.
    pub fn why_rebase(&self) -> Option<String> {
        self.left_parent
            .map(|parent| format!("Only its own commits move, and those of #{parent} stay behind."))
    }
}

/// How an update turned out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BuiltUpdate {
    pub method: UpdateMethod,
    /// Why it is that method, where the person chose none.
    pub why: Option<String>,
    /// Why the branch cannot be rebased.
    pub no_rebase: Option<String>,
    pub base_branch: String,
    pub onto: CommitId,
    /// The branch with the round's fixes, before the update.
    pub before: CommitId,
    /// How the check judged the result.
    pub check: Option<CheckResult>,
    pub files: Vec<ConflictFile>,
    /// Why it is left out of the round.
    pub held: Option<Held>,
    /// Names the resulting files.
    pub digest: Option<String>,
}

/// A file that conflicts in an update.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ConflictFile {
    pub id: ItemId,
    pub path: String,
    /// What was chosen, as a sentence. Absent while it is not resolved.
    pub resolved: Option<String>,
    /// What the resolution changes in git's own merge, or else the change that it drops.
    pub diff: Vec<FileDiff>,
    /// Why its resolution cannot go out.
    pub held: Option<Held>,
    /// Names the resolution.
    pub digest: Option<String>,
}

/// The update that a push holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedUpdate {
    pub method: UpdateMethod,
    pub base_branch: String,
    pub onto: CommitId,
}

impl UpdateMethod {
    /// "Rebase onto main".
    pub fn title(self, base_branch: &str) -> String {
        match self {
            Self::Rebase => format!("Rebase onto {base_branch}"),
            Self::Merge => format!("Merge {base_branch} into the branch"),
        }
    }
}
