//! Code and changes to it, as plain data.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CommitId, without_bom};

pub const FILE_MODE: u32 = 0o100_644;
pub const EXECUTABLE_MODE: u32 = 0o100_755;
pub const LINK_MODE: u32 = 0o120_000;
pub const SUBMODULE_MODE: u32 = 0o160_000;

/// False for a symbolic link, a submodule and a folder.
pub fn is_file_mode(mode: u32) -> bool {
    mode & 0o170_000 == 0o100_000
}

/// A file's bytes and git mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
    pub mode: u32,
}

impl Blob {
    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), mode: FILE_MODE }
    }

    /// False for a symbolic link, a submodule and binary content.
    pub fn is_text_file(&self) -> bool {
        is_file_mode(self.mode) && !self.bytes.contains(&0)
    }

    /// For reading only: it has no byte-order mark, and bytes that are not UTF-8 are replaced.
    pub fn lossy_text(&self) -> String {
        without_bom(&String::from_utf8_lossy(&self.bytes)).to_owned()
    }
}

/// One file before and after a fix. Keeping both lets the fix be replayed with no clone and no old commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEdit {
    pub path: String,
    pub before: Option<Blob>,
    pub after: Option<Blob>,
}

pub type Patch = Vec<FileEdit>;

/// A pull request's branch as it was fetched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub head: CommitId,
    /// The pull request's own commits, oldest first.
    pub commits: Vec<CommitId>,
    /// The first parent of the oldest commit.
    pub base: Option<CommitId>,
    /// `Place::lines` count in this commit, which is not `head` while the forge lags behind a push.
    pub forge_head: CommitId,
}

/// Read access to a repository's commits, so that pure rules can look at code.
pub trait History {
    /// An old commit can be missing after a force push.
    fn has(&self, commit: &CommitId) -> bool;
    fn file(&self, commit: &CommitId, path: &str) -> Option<Blob>;
    /// The name in `to` of the file that was `path` in `from`, if it was renamed.
    fn renamed(&self, from: &CommitId, to: &CommitId, path: &str) -> Option<String>;
    /// The files of `to` that are new or differ since `from`, or nothing if that cannot be told.
    fn changed(&self, _from: &CommitId, _to: &CommitId) -> Option<Vec<String>> {
        None
    }
    /// The first is the commit that it was made on.
    fn parents(&self, _commit: &CommitId) -> Vec<CommitId> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub added: u32,
    pub removed: u32,
    /// What the lines do not show: a new, deleted or binary file, a mode, line endings, or lines left off.
    pub note: Option<String>,
    pub hunks: Vec<Vec<DiffLine>>,
    /// How many lines the file has after the change. 0 where what follows the hunks may not be unchanged.
    #[serde(default)]
    pub length: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    /// Absent for an added line, as `new` is for a removed one.
    pub old: Option<u32>,
    pub new: Option<u32>,
    /// Without its line ending.
    pub text: String,
    /// The words that changed, as start and end in UTF-16 units, which is how the window counts.
    pub marks: Vec<(u32, u32)>,
}
