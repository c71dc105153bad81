//! What Redress has published that bears on a pull request's checks.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Check, CommitId, ItemId, Pull, Rerun};

/// A push that Redress made, kept so that a check which fails from then on can be traced to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublishedPush {
    pub from: CommitId,
    pub to: CommitId,
    pub fixes: Vec<PublishedFix>,
    /// The forge has caught up with it, so a head that is `from` again has been pushed back.
    #[serde(default)]
    pub is_seen: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PublishedFix {
    pub id: ItemId,
    pub title: String,
    pub commit: CommitId,
}

/// Tells the failure that a fix or a re-run answered from one that came after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Awaited {
    /// A run on a head that holds `commit`. The forge can go on naming `old_head` for minutes after the push.
    Commit { commit: CommitId, old_head: CommitId },
    /// Any result but those with these ids.
    Attempt { results: Vec<String> },
}

impl Awaited {
    /// Whether this failure came before the answer.
    pub fn answers(&self, failed: &Check, pull: &Pull) -> bool {
        match self {
            Self::Attempt { results } => results.contains(&failed.id),
            Self::Commit { commit, old_head } if failed.head == pull.head => {
                failed.head == *old_head && !pull.has_commit(commit)
            }
            Self::Commit { commit, .. } => !pull.holds_at(&failed.head, commit),
        }
    }
}

/// The re-run of one item's jobs, as a step of a Plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlannedRerun {
    /// The head that failed. Re-running an older one could cancel the run of the newest.
    pub head: CommitId,
    /// Empty where the round pushes, since that starts every check afresh.
    pub runs: Vec<Rerun>,
    /// The ids of the results that failed.
    pub results: Vec<String>,
}
