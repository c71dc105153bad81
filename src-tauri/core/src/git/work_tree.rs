//! Work trees of the clone.
//!
//! Redress writes the three files that tie a work tree to the clone itself. Unlike `git worktree add`, that
//! can be repeated from any state that a kill leaves.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Git, Repo, hash};
use crate::disk;
use crate::model::{Blob, CommitId, Problem, Result};

/// Operations that a check or a hook may have left unfinished.
pub(super) const UNFINISHED: [&str; 5] =
    ["rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

pub(super) struct WorkTree {
    pub path: PathBuf,
    /// Its folder inside the clone, which holds its `HEAD` and its index.
    pub admin: PathBuf,
}

impl WorkTree {
    pub fn attach(&self) -> Result<()> {
        let link = self.path.join(".git");
        disk::write(&self.admin.join("commondir"), "../..\n")?;
        disk::write(&self.admin.join("gitdir"), format!("{}\n", link.display()))?;
        disk::write(&link, format!("gitdir: {}\n", self.admin.display()))
    }

    pub fn attach_at(&self, commit: &CommitId) -> Result<()> {
        disk::write(&self.admin.join("HEAD"), format!("{}\n", hash(commit.as_str())?))?;
        self.attach()
    }
}

impl Repo {
    /// What `git add` would store for these bytes at `path`, under the attributes of `head`.
    pub async fn clean_blob(&self, path: &str, bytes: impl AsRef<[u8]>, head: &CommitId) -> Result<Vec<u8>> {
        let scratch = disk::scratch(&self.dir)?;
        let tree = scratch.path().join("tree");
        disk::write(&tree.join(inside_tree(path)?), bytes)?;
        let git = || self.git_in(&tree).env("GIT_DIR", &self.bare).env("GIT_WORK_TREE", &tree);
        let git = || git().env("GIT_INDEX_FILE", scratch.path().join("index"));
        git().args(["read-tree", hash(head.as_str())?]).run("read the commit").await?;
        self.require_lfs_for(&[path], git()).await?;
        git().args(["update-index", "--add", "--replace", "--", path]).run("store the file").await?;
        let stored = git().args(["cat-file", "blob", &format!(":0:{path}")]).run("store the file").await?;
        if stored.truncated {
            return Err(Problem::usage(format!("{path} is too large for GitHub."), "Track it with Git LFS."));
        }
        Ok(stored.stdout)
    }

    /// A file of the work tree for checks, as `git add` would store it.
    pub async fn file_in(&self, root: &Path, path: &str) -> Result<Option<Blob>> {
        let file = root.join(inside_tree(path)?);
        if !file.symlink_metadata().is_ok_and(|about| about.is_file()) {
            return Ok(None);
        }
        self.git_in(root).args(["update-index", "--add", "--", path]).run("store the file").await?;
        let stored =
            self.git_in(root).args(["cat-file", "blob", &format!(":0:{path}")]).run("store the file").await?;
        if stored.truncated {
            return Err(Problem::usage(format!("{path} is too large for GitHub."), "Track it with Git LFS."));
        }
        Ok(Some(Blob::file(stored.stdout)))
    }

    /// Makes the files and the index of a work tree those of `content`. Ignored files stay.
    pub(super) async fn reset<'a>(git: impl Fn() -> Git<'a>, content: &str) -> Result<()> {
        git().args(["read-tree", "--reset", "-u", hash(content)?]).run("check out the commit").await?;
        git().args(["clean", "-ffdq"]).run("clean its work tree").await.map(drop)
    }

    pub(super) fn git_in<'a>(&self, tree: &Path) -> Git<'a> {
        let git = Git::inside(&self.environment, tree).env("GIT_CEILING_DIRECTORIES", &self.dir);
        self.with_lfs(git).settings([
            ("core.safecrlf", "false"),
            ("core.sparseCheckout", "false"),
            ("core.splitIndex", "false"),
            ("core.ignoreStat", "false"),
        ])
    }
}

/// The path, if it is one that a commit can hold.
pub(super) fn inside_tree(path: &str) -> Result<&Path> {
    if crate::model::is_safe_path(path) {
        return Ok(Path::new(path));
    }
    let cause = format!("{path:?} is not a file in the repository.");
    Err(Problem::usage(cause, "Give a path from the repository's root."))
}

/// Copies an index with its time, which git needs in order to notice an edit made in that same instant.
pub(super) fn copy_index(from: &Path, to: &Path) -> std::io::Result<()> {
    let modified = from.metadata()?.modified()?;
    fs::copy(from, to)?;
    fs::File::options().write(true).open(to)?.set_modified(modified)
}
