//! What the forge says about merging a pull request. It changes with no sign on the pull request, so it is read apart.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, Mergeable, Problem, Pull, PullKey, ReviewDecision};

/// The default knows nothing, and so allows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MergeState {
    /// The head and the base branch that all of this is about.
    pub head: CommitId,
    pub base_branch: String,
    pub base_tip: Option<CommitId>,
    pub mergeable: Mergeable,
    /// How many of the base's commits the head lacks.
    pub behind: Option<u32>,
    pub verdict: MergeVerdict,
    /// Absent where the base branch asks for no review.
    pub decision: Option<ReviewDecision>,
    /// How many people and teams have been asked for a review and have not given it.
    pub awaited_reviews: u32,
    pub parent: Option<Parent>,
    /// A rule singles out its head branch, which therefore outlives it, as `develop` outlives a release.
    pub is_head_long_lived: bool,
    /// By name. One that never started has no result, so only this list tells of it.
    pub required_checks: Vec<String>,
    pub required_approvals: u32,
    pub requires_resolved_threads: bool,
    /// Those that the base branch takes, with the viewer's usual one first.
    pub methods: Vec<MergeMethod>,
    /// Present where the base branch has a merge queue.
    pub queue: Option<MergeQueue>,
    /// Why some or all of this is not known. It then allows no merge.
    pub unavailable: Option<Problem>,
    /// The forge's change token for this state.
    pub change_token: String,
}

impl MergeState {
    pub fn unknown(pull: &Pull, unavailable: Option<Problem>) -> Self {
        Self {
            head: pull.head.clone(),
            base_branch: pull.base_branch.clone(),
            unavailable,
            ..Self::default()
        }
    }

    pub fn is_about(&self, pull: &Pull) -> bool {
        self.head == pull.head && self.base_branch == pull.base_branch
    }

    /// The forge is still working it out, and asking again will tell.
    pub fn is_pending(&self) -> bool {
        let is_unknown = self.mergeable == Mergeable::Unknown || self.verdict == MergeVerdict::Unknown;
        is_unknown && self.unavailable.is_none()
    }

    /// Whether the person can choose to squash.
    pub fn can_squash(&self) -> bool {
        self.queue.is_none() && self.methods.contains(&MergeMethod::Squash)
    }

    pub fn is_queued(&self) -> bool {
        self.queue.is_some_and(|queue| queue.position.is_some())
    }
}

/// The forge's own word on the base branch's rules. It is the same for an administrator, who could pass over them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MergeVerdict {
    Clean,
    /// It can be merged, although a check that is not required has not passed.
    Unstable,
    /// The base branch takes only a head that holds its tip.
    Behind,
    /// The forge does not say by what.
    Blocked,
    #[default]
    Unknown,
}

/// The pull request of the same repository whose head branch is this one's base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parent {
    pub number: u64,
    /// Its branch is still there, but what is merged into that now goes nowhere.
    pub is_merged: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MergeQueue {
    pub method: Option<MergeMethod>,
    /// Present while the pull request is in the queue.
    pub position: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MergeMethod {
    Merge,
    Squash,
    Rebase,
}

impl MergeMethod {
    pub const ALL: [Self; 3] = [Self::Merge, Self::Squash, Self::Rebase];

    pub fn name(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Squash => "squash",
            Self::Rebase => "rebase",
        }
    }
}

impl Pull {
    pub fn is_conflicting(&self) -> bool {
        self.merge_state.as_ref().is_some_and(|state| state.mergeable == Mergeable::Conflicting)
    }

    /// The open pull request that this one is stacked on.
    pub fn parent(&self) -> Option<PullKey> {
        let parent = self.merge_state.as_ref()?.parent.filter(|parent| !parent.is_merged)?;
        Some(self.key.with_number(parent.number))
    }

    /// False where it comes from a fork.
    pub fn is_head_in_repo(&self) -> bool {
        self.head_repo.as_ref().is_some_and(|it| it.name.eq_ignore_ascii_case(&self.key.repo))
    }

    /// Whether a pull request whose base is this one's head branch is stacked on it.
    pub fn can_have_children(&self) -> bool {
        let is_long_lived = self.merge_state.as_ref().is_some_and(|state| state.is_head_long_lived);
        self.is_head_in_repo() && self.head_branch != self.default_branch && !is_long_lived
    }
}

/// Whether git's autosquash would fold the commit with this subject into another.
pub fn is_fixup_subject(subject: &str) -> bool {
    ["fixup! ", "amend! ", "squash! "].iter().any(|prefix| subject.starts_with(prefix))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MergeMessage {
    pub title: String,
    pub body: String,
}
