//! The parts of a clone's folder, for measuring and removing them without opening the clone.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) const BARE: &str = "clone.git";
pub(super) const CHECK_TREE: &str = "tree";
/// Where the first release tied the work tree for checks to the clone.
pub(super) const OLD_CHECK_ADMIN: &str = "worktrees/warm";
pub(super) const TRACKING: &str = "redress-tracking";
pub(super) const EDITING: &str = "edit";

#[derive(Clone, Debug)]
pub struct CloneFolder(pub PathBuf);

impl CloneFolder {
    /// It can go by itself: the next checkout makes it again.
    pub fn check_tree(&self) -> PathBuf {
        self.0.join(CHECK_TREE)
    }

    /// These can hold edits that exist nowhere else.
    pub fn editor_trees(&self) -> PathBuf {
        self.0.join(EDITING)
    }

    /// A checkout replaces files at the top of `.git`, which dates that folder.
    pub fn checked_out_at(&self) -> Option<SystemTime> {
        modified(&self.check_tree().join(".git"))
    }

    /// The last fetch or checkout. A fetch replaces files at the top of the clone, which dates that folder.
    pub fn used_at(&self) -> Option<SystemTime> {
        modified(&self.0.join(BARE)).max(self.checked_out_at())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
