//! The files in which a branch conflicts with its base, and how the person resolved them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Base, Blob, CommitId, FileDiff, ItemId, Timestamp, digest};

/// What the last merge with the base found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conflicts {
    pub base: Base,
    /// My side: the head, or the head with the round's fixes.
    pub mine: CommitId,
    pub files: Vec<Conflict>,
    /// The items whose stored resolution still holds for these files.
    pub settled: BTreeSet<ItemId>,
    /// The `Dropped::digest` of each of those that drops a change.
    pub drops: BTreeMap<ItemId, String>,
    pub found_at: Timestamp,
    /// The head and the base that the forge named when a sync last looked, which can lag behind those here.
    pub synced_for: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    /// Where the resolved file goes, unless a choice of sides is also a choice of names.
    pub path: String,
    pub kind: ConflictKind,
    pub ancestor: Option<FileVersion>,
    pub mine: Option<FileVersion>,
    pub theirs: Option<FileVersion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConflictKind {
    /// Both sides changed the same lines.
    Text,
    /// Both changed a file that has no lines to merge, or its type.
    Binary,
    Submodule,
    /// One side deleted a file that the other changed or renamed.
    Deleted,
    /// The sides want the file in different places.
    Renamed,
}

/// A file as one commit has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    pub path: String,
    /// The hash of its content, or the commit of a submodule.
    pub id: String,
    pub mode: u32,
}

/// What the three versions of a conflict hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub ancestor: Option<Blob>,
    pub mine: Option<Blob>,
    pub theirs: Option<Blob>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The conflict as it was when it was resolved.
    pub conflict: Conflict,
    pub way: Way,
    /// The `Dropped::digest` that the person has seen, and means.
    #[serde(default)]
    pub meant_drop: Option<String>,
    /// The agent's own words, where it wrote this.
    #[serde(default)]
    pub agent_summary: Option<String>,
}

/// The changes that a resolution lacks, although nobody was asked about them.
#[derive(Clone, Debug, PartialEq)]
pub struct Dropped {
    pub diff: Vec<FileDiff>,
    /// Names the changed lines, wherever in the file they stand.
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Way {
    Mine,
    Theirs,
    /// The base's file, as the `setup` command leaves it.
    Setup,
    /// `from` lets the result be carried to other versions of a text. An absent result deletes the file.
    Edited {
        from: Contents,
        result: Option<Blob>,
    },
}

impl Conflict {
    /// It follows the file's first name, so that it outlasts a rename on either side.
    pub fn id(&self) -> ItemId {
        let path = self.ancestor.as_ref().map_or(&self.path, |file| &file.path);
        ItemId(format!("conflict-{}", digest(&[path], 12)))
    }

    /// Changes when any of its files does.
    pub fn version(&self) -> String {
        digest(&[&serde_json::json!(self).to_string()], 8)
    }
}

impl Resolution {
    pub fn of(conflict: &Conflict, way: Way) -> Self {
        Self { conflict: conflict.clone(), way, meant_drop: None, agent_summary: None }
    }

    pub fn digest(&self) -> String {
        digest(&[&serde_json::json!([&self.conflict, &self.way]).to_string()], 32)
    }

    pub fn may_drop(&self, digest: &str) -> bool {
        self.meant_drop.as_deref() == Some(digest)
    }
}

impl Conflicts {
    /// With no files. The base stays, so that a later look can tell whether the branch was updated meanwhile.
    pub fn cleared(self) -> Self {
        Self { mine: self.base.head.clone(), base: self.base, ..Self::default() }
    }

    /// Whether the branch has taken in its base since these were found, which settled them one way or another.
    pub fn are_past(&self, now: &Base) -> bool {
        !self.base.ancestors.is_empty() && self.base.head != now.head && self.base.ancestors != now.ancestors
    }
}

impl ItemId {
    pub fn is_conflict(&self) -> bool {
        self.0.starts_with("conflict-")
    }
}
