//! The board of all open pull requests, and the preview and confirmation of a merge.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{CommitId, MergeMessage, MergeMethod, Problem, PullKey, PullState, Retarget};
pub use crate::rules::standing::{Blocker, BlockerKind, NextAction, Standing, Turn};

#[derive(Debug, Serialize, TS)]
pub struct BoardView {
    /// By repository. Those that are stacked on one follow it.
    pub pulls: Vec<BoardRow>,
    /// Those that were merged in the last day, the latest first.
    pub merged: Vec<BoardRow>,
    /// Why some are missing.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize, TS)]
pub struct BoardRow {
    pub pull: PullKey,
    /// The name by which commands take it.
    pub name: String,
    pub repo: String,
    #[ts(type = "number")]
    pub number: u64,
    pub title: String,
    pub url: String,
    pub state: PullState,
    /// How many pull requests of the board it is stacked on.
    pub depth: u32,
    #[serde(flatten)]
    pub standing: Standing,
}

#[derive(Debug, Serialize, TS)]
pub struct MergeView {
    pub pull: PullKey,
    pub title: String,
    pub url: String,
    pub head: CommitId,
    pub commits: u32,
    pub base_branch: String,
    pub uses_queue: bool,
    /// Never empty. The usual one comes first.
    pub choices: Vec<MergeChoice>,
    pub warnings: Vec<Blocker>,
    pub retargets: Vec<Retarget>,
    /// Sentences on the stacked pull requests that are left as they are.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct MergeChoice {
    /// Absent where the merge queue chooses, or where the methods are not known.
    pub method: Option<MergeMethod>,
    /// The forge's proposal. Absent where there is none to write.
    pub message: Option<MergeMessage>,
    pub blockers: Vec<Blocker>,
    /// Something is still to come, and all of it can pass while a merge waits.
    pub can_wait: bool,
    /// Names the head, the base, this method and message, the retargets and the feedback so far.
    pub fingerprint: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct ConfirmMerge {
    pub pull: PullKey,
    /// Of the choice that was shown.
    pub fingerprint: String,
    /// The message as the person has rewritten it.
    pub message: Option<MergeMessage>,
    /// The numbers of the retargets that the person has unticked.
    #[ts(type = "Array<number>")]
    pub keep_base: Vec<u64>,
}

#[derive(Debug, Deserialize, TS)]
pub struct MarkReady {
    pub pull: PullKey,
    /// The head that was shown.
    pub head: CommitId,
}
