//! Updating from the base, and resolving its conflicts.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{CommitId, ConflictKind, FileDiff, ItemId, PullKey, UpdateChoice, UpdateMethod};

#[derive(Deserialize, TS)]
pub struct SetUpdate {
    pub pull: PullKey,
    /// Absent to take the update out of the round. Its resolutions are kept.
    pub method: Option<UpdateChoice>,
    /// Asks the remote for the base. A window leaves that to the preview, and goes by its last poll until then.
    #[serde(skip)]
    pub fetch: bool,
}

/// The update that was added to the round.
#[derive(Debug, Serialize, TS)]
pub struct AddedUpdate {
    pub method: UpdateMethod,
    /// Why it is that method, or what it does to commits that are not yours.
    pub why: Option<String>,
    pub base_branch: String,
    pub onto: CommitId,
    /// The conflicts that have yet to be resolved.
    pub conflicts: Vec<ItemId>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Resolve {
    /// My side of each conflict in the file.
    Mine,
    Theirs,
    /// My lines, and then theirs.
    Both,
    /// The base's file, as the `setup` command leaves it.
    Setup,
    /// The whole file, as the window's editor has it.
    Text {
        text: String,
    },
}

#[derive(Debug, Serialize, TS)]
pub struct ConflictView {
    pub path: String,
    pub kind: ConflictKind,
    /// What happened to the file, as a sentence.
    pub about: String,
    /// Changes when any side of the file does.
    pub version: String,
    pub base_branch: String,
    pub ancestor: ConflictSide,
    pub mine: ConflictSide,
    pub theirs: ConflictSide,
    pub hunks: Vec<ConflictHunk>,
    /// What the window's editor starts from. Absent where it cannot edit the file.
    pub text: Option<String>,
    /// How many signs a conflict marker in `text` has.
    pub marker_size: u32,
    pub is_lock_file: bool,
    /// The repository's `setup` command.
    pub setup: Option<String>,
    pub resolution: Option<ResolutionView>,
    /// It was resolved, and a side has changed those lines since.
    pub is_outdated: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct ConflictSide {
    pub commit: CommitId,
    /// Absent where this side has no such file.
    pub path: Option<String>,
    /// Absent where it is not text.
    pub text: Option<String>,
    /// A binary file's size, or a submodule's commit.
    pub note: Option<String>,
    /// The last commits of this side that changed the file, newest first.
    pub commits: Vec<SideCommit>,
}

#[derive(Debug, Serialize, TS)]
pub struct SideCommit {
    pub id: CommitId,
    pub subject: String,
    pub author: String,
}

#[derive(Debug, Serialize, TS)]
pub struct ConflictHunk {
    pub ancestor: Vec<String>,
    pub mine: Vec<String>,
    pub theirs: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ResolutionView {
    /// What was chosen, as a sentence.
    pub summary: String,
    /// The agent's own words, unverified.
    pub agent_summary: Option<String>,
    /// What it changes in git's own merge.
    pub diff: Vec<FileDiff>,
    /// The changes that did not conflict and that it lacks, unless the person has said that they mean it.
    pub dropped: Vec<FileDiff>,
    pub digest: String,
}
