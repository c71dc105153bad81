//! Updating a branch from its base, as a part of the round.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CheckResult, CommitId, FileDiff, Held, ItemId, Pull, and_list, count};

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
    /// Who else had commits on the branch when the person chose, each as a name with its address.
    pub other_authors: Vec<String>,
    /// The `Removed::commits` that the person chose for.
    pub removed_commits: Vec<String>,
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
    /// The ancestors count in a commit of this parent, so only what came after it is the branch's own change.
    #[serde(default)]
    pub left_parent: Option<u64>,
    #[serde(default)]
    pub removed: Option<Removed>,
}

/// Commits that the branch got from its base, and that a force-push has since taken off the base.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removed {
    /// The merge base as it was before, or the newest commit that the branch got from its parent.
    pub newest: CommitId,
    /// Each as its short hash and its subject, newest first.
    pub commits: Vec<String>,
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

    /// The commit after which the branch's own begin.
    pub fn start(&self) -> Option<&CommitId> {
        self.removed.as_ref().map(|removed| &removed.newest).or(self.ancestors.first())
    }

    /// Says what becomes of the commits that the branch got from elsewhere.
    pub fn note(&self, method: UpdateMethod) -> Option<String> {
        let left_parent = self.left_parent.filter(|_| self.removed.is_none());
        if let Some(parent) = left_parent.filter(|_| method == UpdateMethod::Rebase) {
            return Some(format!("Only its own commits move, and those of #{parent} stay behind."));
        }
        let fate = match method {
            UpdateMethod::Rebase => "The rebase takes that off your branch too.",
            UpdateMethod::Merge => "The merge keeps that, as a part of this pull request.",
        };
        Some(format!("{} {fate}", self.what_was_removed()?))
    }

    pub fn what_was_removed(&self) -> Option<String> {
        const NAMED: usize = 10;
        let commits = &self.removed.as_ref()?.commits;
        let more = (commits.len() > NAMED).then(|| count(commits.len() - NAMED, "more commit"));
        let named: Vec<String> = commits.iter().take(NAMED).cloned().chain(more).collect();
        let loser = self.left_parent.map_or_else(|| self.branch.clone(), |parent| format!("#{parent}"));
        Some(format!("{loser} was force-pushed, and no longer has {}.", and_list(&named)))
    }
}

/// How an update turned out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BuiltUpdate {
    pub method: UpdateMethod,
    /// Why it is that method, or what it does to commits that are not yours.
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
    /// How the check judged the result.
    #[serde(default)]
    pub check: Option<CheckResult>,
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
