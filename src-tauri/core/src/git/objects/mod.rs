//! Plans commits with git2: who owns a line, whether a fixup squashes, and what a rewritten branch holds.
//!
//! Nothing here moves a ref or touches a work tree, and nothing walks history, because the clone is shallow.

mod aim;
mod blame;
mod blobs;
mod given_up;
mod hunks;
mod merge;
mod message;
mod parts;
mod pick;
mod rebase;
mod renames;
mod rewrite;
mod series;
mod trees;
mod trial;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub use aim::{Piece, Split, Trials};
use blame::KnownBlame;
pub use blobs::too_large;
pub use git2::Oid;
use git2::Repository;
pub use given_up::{GivenUp, LeftBehind};
pub use merge::Merged;
pub use message::{FixupKind, fixup_kind, fixup_prefixes, fixup_target, subject, with_trailer};
pub use rebase::{Moved, Rebase};
pub use rewrite::{Layout, Rewritten};
pub use series::{Node, Series};
pub(super) use trees::Entry;
use trees::{Changes, GitPath};
pub use trial::Obstacle;

use crate::model::{Blob, CommitId, Problem, ProblemCode, TreeId};

/// The object database of Redress's own bare clone.
pub struct Objects {
    pub(super) repo: Repository,
    scratch: OnceCell<Box<Objects>>,
    /// What each picked commit changes, since every trial picks the same commits again.
    picked: RefCell<HashMap<(Oid, Oid), Arc<Changes>>>,
    /// The files that were read last, newest first. Unpacking and hashing one costs more than most work on it.
    recent: RefCell<Vec<(Oid, Blob)>>,
    /// Each file's last blame, from which the next goes on.
    blamed: RefCell<HashMap<GitPath, KnownBlame>>,
}

impl Objects {
    pub fn open(bare: &Path) -> Read<Self> {
        Ok(Self::of(Repository::open_bare(bare)?))
    }

    pub(super) fn of(repo: Repository) -> Self {
        let (scratch, picked, recent, blamed) = Default::default();
        Self { repo, scratch, picked, recent, blamed }
    }

    /// The same objects, with whatever is written kept in memory.
    fn scratch(&self) -> Read<&Self> {
        const ABOVE_DISK: i32 = 1000;
        if let Some(scratch) = self.scratch.get() {
            return Ok(scratch);
        }
        let scratch = Self::open(self.repo.path())?;
        scratch.repo.odb()?.add_new_mempack_backend(ABOVE_DISK)?;
        Ok(self.scratch.get_or_init(|| Box::new(scratch)))
    }
}

pub fn commit_id(id: Oid) -> CommitId {
    CommitId(id.to_string())
}

pub fn tree_id(id: Oid) -> TreeId {
    TreeId(id.to_string())
}

/// As a commit's header has it: `1700000000 +0100`.
pub(super) fn raw_date(when: git2::Time) -> String {
    let minutes = when.offset_minutes().abs();
    format!("{} {}{:02}{:02}", when.seconds(), when.sign(), minutes / 60, minutes % 60)
}

/// Read from the header, because libgit2 hides parents at the edge of a shallow clone.
pub(super) fn recorded_parents(commit: &git2::Commit<'_>) -> Vec<String> {
    let header = String::from_utf8_lossy(commit.raw_header_bytes());
    header.lines().filter_map(|line| line.strip_prefix("parent ")).map(str::to_owned).collect()
}

/// An object could not be read or written.
#[derive(Debug)]
pub struct Damaged(git2::Error);

type Read<T> = Result<T, Damaged>;

impl From<git2::Error> for Damaged {
    fn from(error: git2::Error) -> Self {
        Self(error)
    }
}

impl From<Damaged> for Problem {
    fn from(Damaged(error): Damaged) -> Self {
        let cause = format!("Redress's own clone cannot be read or written: {}.", error.message());
        Self::new(ProblemCode::Storage, cause, "Check that the disk has room, then sync and try again.")
            .caused_by(super::repo::libgit2(&error))
    }
}
