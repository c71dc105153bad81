//! The uncommitted work that "Update my checkout" could not bring back.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::CommitId;

#[derive(Debug, Serialize, TS)]
pub struct StashedWork {
    pub repo: String,
    pub clone: String,
    pub branch: String,
    pub id: CommitId,
    /// Git's name for the entry, such as `stash@{0}`.
    pub name: String,
}

#[derive(Deserialize, TS)]
pub struct RestoreStash {
    pub id: CommitId,
}
