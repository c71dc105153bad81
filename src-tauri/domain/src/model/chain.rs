//! Pull requests that are stacked on each other.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Branch, CheckResult, CommitId, Fix, ItemId, Patch, Problem, Pull, PullWork, Push};

const RESTACK: &str = "restack-";

/// What a stacked pull request was built on. Once its parent is rewritten or squashed, git can no longer tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BuiltOn {
    pub parent: u64,
    pub parent_branch: String,
    /// Commits that the parent has or had. The newest of them on the child's branch is where its own begin.
    pub commits: BTreeSet<CommitId>,
    /// The commits that it, or a pull request below it, had when it was merged.
    pub merged: BTreeSet<CommitId>,
    /// The branch that the parent was merged into.
    pub merged_into: Option<String>,
    /// An earlier parent that was merged into this one, and whose commits are among `commits`.
    pub former_parent: Option<u64>,
}

impl BuiltOn {
    /// The pull request that the newest of the commits came from.
    pub fn owner(&self) -> u64 {
        self.former_parent.unwrap_or(self.parent)
    }

    /// The record of a child whose base is `branch`. If its parent was merged into that, the commits stay known.
    pub fn under(self, parent: u64, branch: &str) -> Self {
        if self.parent_branch == branch {
            return self;
        }
        let former_parent = Some(self.owner());
        Self { parent, parent_branch: branch.to_owned(), merged_into: None, former_parent, ..self }
    }

    /// On any other base, the parent's commits are a part of what the pull request proposes.
    pub fn applies_to(&self, pull: &Pull) -> bool {
        pull.base_branch == self.parent_branch || self.merged_into.as_ref() == Some(&pull.base_branch)
    }

    /// Whether the pull request lists commits of its parent as its own.
    pub fn is_carried_by(&self, pull: &Pull) -> bool {
        self.applies_to(pull) && !pull.holds_base() && pull.commits.iter().any(|id| self.commits.contains(id))
    }

    /// The commit after which the branch's own begin. Whoever uses it checks that in git.
    pub fn newest_in<'a>(&self, branch: &'a Branch) -> Option<&'a CommitId> {
        branch.base.iter().chain(&branch.commits).rev().find(|id| self.commits.contains(id))
    }
}

/// A force-push to a pull request's base branch, as the forge remembers it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ForcePush {
    /// The newest commits that the branch had until then.
    pub before: Vec<CommitId>,
    /// Its tip afterwards, unless the forge has lost that commit.
    pub after: Option<CommitId>,
}

impl Pull {
    /// Whether the head is known to hold the tip of its base branch.
    pub fn holds_base(&self) -> bool {
        self.merge_state.as_ref().is_some_and(|state| state.behind == Some(0))
    }
}

impl PullWork {
    pub fn built_on(&self, pull: &Pull) -> Option<&BuiltOn> {
        self.built_on.as_ref().filter(|it| it.applies_to(pull))
    }

    /// The branch that an update brings in: the base, unless that is the branch of a parent which is merged.
    pub fn live_base<'a>(&'a self, pull: &'a Pull) -> &'a str {
        self.built_on(pull).and_then(|it| it.merged_into.as_deref()).unwrap_or(&pull.base_branch)
    }

    /// Records commits of a parent that is about to change, or has just done so.
    pub fn note_parent(&mut self, parent: u64, branch: &str, commits: impl IntoIterator<Item = CommitId>) {
        let is_about_it =
            |it: &BuiltOn| it.parent_branch == branch || it.merged_into.as_deref() == Some(branch);
        let new = || BuiltOn { parent, parent_branch: branch.to_owned(), ..BuiltOn::default() };
        let mut built_on = self.built_on.take().filter(is_about_it).unwrap_or_else(new).under(parent, branch);
        built_on.commits.extend(commits);
        self.built_on = Some(built_on);
    }

    /// Records a restack. The unpublished round names commits of the branch, and has to follow them.
    pub fn note_restack(&mut self, replaced: &BTreeMap<CommitId, CommitId>) {
        self.note_rewrite(replaced);
        let follow = |commit: &mut CommitId| {
            if let Some(successor) = replaced.get(&*commit) {
                commit.clone_from(successor);
            }
        };
        for work in self.items.values_mut() {
            work.target.iter_mut().for_each(follow);
            if let Some(Fix::Pushed { commit } | Fix::Reword { commit, .. }) = &mut work.fix {
                follow(commit);
            }
        }
        self.findings.iter_mut().filter_map(|finding| finding.target.as_mut()).for_each(follow);
    }
}

/// The part of a Plan that moves a stacked pull request onto its parent's new head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Restack {
    pub number: u64,
    /// The Plan's own pull request, or one that it restacks earlier.
    pub parent: u64,
    pub parent_branch: String,
    /// The parent's new head, unsigned.
    pub onto: CommitId,
    pub push: Push,
    /// How the check judged its new head.
    #[serde(default)]
    pub check: Option<CheckResult>,
}

/// The part of a Plan that takes its pull request off the branch of a merged parent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BaseChange {
    pub from: String,
    pub to: String,
}

/// The item on a stacked pull request that a change on its parent was made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MovedFix {
    pub number: u64,
    pub item: ItemId,
    /// `Feedback::request_digest` when the fix was moved.
    pub request: String,
    #[serde(default)]
    pub patch: Patch,
}

/// What a child's answer says is in its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixBelow {
    pub parent: u64,
    pub patch: Patch,
    /// Why that cannot be said now. It is found afresh each time that the round is planned.
    #[serde(skip)]
    pub doubt: Option<Problem>,
}

impl FixBelow {
    /// The words of the answer that have to be true.
    pub fn claim(&self) -> String {
        format!("The fix is in #{}", self.parent)
    }
}

impl ItemId {
    /// Stands for a stacked pull request among the items that a round leaves out.
    pub fn of_restack(number: u64) -> Self {
        format!("{RESTACK}{number}").as_str().into()
    }

    /// The number of the pull request, for an id that `of_restack` made.
    pub fn restacked(&self) -> Option<u64> {
        self.as_str().strip_prefix(RESTACK)?.parse().ok()
    }
}
