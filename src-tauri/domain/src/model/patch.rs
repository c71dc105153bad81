//! Code and changes to it, as plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::{CommitId, without_bom};

pub const FILE_MODE: u32 = 0o100_644;
pub const EXECUTABLE_MODE: u32 = 0o100_755;
pub const LINK_MODE: u32 = 0o120_000;
pub const SUBMODULE_MODE: u32 = 0o160_000;

/// A larger file is read only to change it.
pub const MAX_READ_BYTES: u64 = 16_000_000;

/// False for a symbolic link, a submodule and a folder.
pub fn is_file_mode(mode: u32) -> bool {
    mode & 0o170_000 == 0o100_000
}

/// A file's bytes and git mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    /// Shared, because each fix of a round holds its whole file twice and is passed on many times.
    #[serde(with = "super::hex_bytes")]
    pub bytes: Arc<[u8]>,
    pub mode: u32,
    /// The size of a file that is too large to be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<u64>,
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>, mode: u32) -> Self {
        Self { bytes: bytes.into().into(), mode, unread: None }
    }

    pub fn file(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(bytes, FILE_MODE)
    }

    /// Its bytes are a NUL and the object's id, so every rule takes it for a binary file that equals only itself.
    pub fn too_large(id: &str, size: u64, mode: u32) -> Self {
        Self { unread: Some(size), ..Self::new(format!("\0{id}"), mode) }
    }

    /// The object that an unread file stands for.
    pub fn unread_id(&self) -> Option<&str> {
        self.unread.and_then(|_| str::from_utf8(self.bytes.get(1..)?).ok())
    }

    /// The sentence that stands in place of an unread file's lines.
    pub fn unread_note(&self) -> Option<String> {
        Some(format!("This file is too large to show ({} MB).", (self.unread? + 500_000) / 1_000_000))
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

impl FileEdit {
    /// The later side that was too large to be read, if one was.
    pub fn unread(&self) -> Option<&Blob> {
        self.after.iter().chain(&self.before).find(|blob| blob.unread.is_some())
    }
}

pub type Patch = Vec<FileEdit>;

/// Changes with any path, mode or byte of either side.
pub fn patch_version(patch: &[FileEdit]) -> String {
    let mut hash = Sha256::new();
    for edit in patch {
        let sides = [&edit.before, &edit.after];
        let shapes = sides.map(|side| side.as_ref().map(|blob| (blob.mode, blob.bytes.len())));
        hash.update(format!("{:?} {shapes:?}", edit.path));
        sides.into_iter().flatten().for_each(|blob| hash.update(&blob.bytes));
    }
    hex::encode(hash.finalize())
}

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
    /// A file of more than `MAX_READ_BYTES` comes back unread.
    fn file(&self, commit: &CommitId, path: &str) -> Option<Blob>;
    /// For making or replaying a fix, which holds its files whole however large they are.
    fn whole_file(&self, commit: &CommitId, path: &str) -> Option<Blob> {
        self.file(commit, path)
    }
    /// The change from the first commit to the second, in whole files.
    fn patch(&self, _span: &(CommitId, CommitId)) -> Option<Patch> {
        None
    }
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
