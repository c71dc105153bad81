//! Updating a branch from its base, as a part of the round.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CheckResult, CommitId, FileDiff, Held, ItemId};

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
    /// Only the commits after this one move, as with `git rebase --onto NEW OLD`. Absent for the merge base.
    pub old_base: Option<CommitId>,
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
}

impl Base {
    /// Whether the branch holds the base's tip already.
    pub fn is_merged_in(&self) -> bool {
        self.ancestors.contains(&self.tip)
    }

    /// The same base, with the branch's own commits counted from where the update says.
    pub fn for_update(self, update: Option<&Update>) -> Self {
        match update.and_then(|update| update.old_base.clone()) {
            Some(old_base) => Self { ancestors: vec![old_base], ..self },
            None => self,
        }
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
