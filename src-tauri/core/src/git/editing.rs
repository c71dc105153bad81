//! A work tree for one item, in which the person makes the fix with their own editor.

use std::fs;
use std::path::PathBuf;

use git2::{Oid, Repository};

use super::command::hash;
use super::history::blob_at;
use super::repo::{oid, unreadable};
use super::work_tree::{WorkTree, copy_index, inside_tree};
use super::{Repo, files};
use crate::model::{CommitId, FileEdit, Identity, Patch, Problem, Result, TreeId};

/// The file in a work tree's admin folder that names the tree which changes count from.
const START: &str = "redress-start";

impl Repo {
    /// A work tree that holds `head`, then `base`, then `own` uncommitted. The tree id is that of `head` and
    /// `base`. One that exists is left as it is, and comes with the tree id that it was opened with.
    pub async fn open_work_tree(
        &self,
        name: &str,
        head: &CommitId,
        base: &Patch,
        own: &Patch,
    ) -> Result<(PathBuf, TreeId)> {
        let tree = self.editing_tree(name);
        if tree.path.is_dir()
            && let Ok(start) = fs::read_to_string(tree.admin.join(START))
        {
            tree.attach()?;
            return Ok((tree.path, TreeId(start)));
        }

        let (id, patches) = (oid(head.as_str())?, (base.clone(), own.clone()));
        let trees = self.read(move |repository| {
            let at_head = repository.find_commit(id).map_err(unreadable)?.tree_id();
            let start = apply(repository, at_head, &patches.0)?;
            Ok((TreeId(start.to_string()), apply(repository, start, &patches.1)?.to_string()))
        });
        let (start, content) = trees.await?;
        let mut commit = head.clone();
        if !base.is_empty() {
            let identity = Identity { name: "Redress".to_owned(), email: String::new() };
            commit = self.commit_tree(&start, head, "Earlier fixes of this round", &identity).await?;
        }

        files::remove(&tree.admin)?;
        // A folder under the final name is always complete, so one that lost its admin folder holds edits.
        if !tree.path.is_dir() {
            let unfinished = WorkTree { path: tree.path.with_extension("new"), admin: tree.admin.clone() };
            self.fill(&unfinished, &commit, &content, None).await?;
            fs::rename(&unfinished.path, &tree.path)
                .map_err(|error| Problem::io("create", &tree.path, &error))?;
        }
        tree.set_head(&commit)?;
        tree.attach()?;
        self.git_in(&tree.path)
            .args(["read-tree", "--reset", start.as_str()])
            .run("open a work tree")
            .await?;
        files::write(&tree.admin.join(START), start.as_str())?;
        Ok((tree.path, start))
    }

    /// Everything that differs from `from`, committed or not, except ignored files. The index is left alone.
    pub async fn work_tree_changes(&self, name: &str, from: &TreeId) -> Result<Patch> {
        let tree = self.editing_tree(name);
        if !tree.path.is_dir() {
            let cause = format!("The work tree {} is gone.", tree.path.display());
            return Err(Problem::blocked(cause, "Open the item in your editor again."));
        }
        tree.attach()?;
        let scratch = files::scratch(&self.dir)?;
        let index = scratch.path().join("index");
        let git = || self.git_in(&tree.path).env("GIT_INDEX_FILE", &index);
        if copy_index(&tree.admin.join("index"), &index).is_err() {
            git().args(["read-tree", hash(from.as_str())?]).run("read your changes").await?;
        }
        git().args(["add", "--all"]).run("read your changes").await?;
        let to = git().args(["write-tree"]).text("read your changes").await?;
        let (from, to) = (oid(from.as_str())?, oid(&to)?);
        let patch = self.read(move |repository| changes(repository, from, to)).await?;
        let written: Vec<&str> =
            patch.iter().filter(|edit| edit.after.is_some()).map(|edit| &*edit.path).collect();
        self.require_lfs_for(written, git()).await?;
        Ok(patch)
    }

    pub async fn remove_work_tree(&self, name: &str) -> Result<()> {
        let tree = self.editing_tree(name);
        // Renaming comes first, because a half-removed folder would read as deleted files.
        let doomed = tree.path.with_extension("old");
        let removal = tokio::task::spawn_blocking(move || {
            files::remove(&doomed)?;
            if tree.path.exists() {
                fs::rename(&tree.path, &doomed).map_err(|error| Problem::io("remove", &tree.path, &error))?;
            }
            files::remove(&doomed).and_then(|()| files::remove(&tree.admin))
        });
        removal.await.map_err(unreadable)?
    }

    fn editing_tree(&self, name: &str) -> WorkTree {
        let name = files::safe_name(name);
        WorkTree { path: self.dir.join("edit").join(&name), admin: self.bare.join("worktrees").join(name) }
    }
}

/// Replays each edit as a three-way merge, since the file may have changed since the edit was made.
fn apply(repository: &Repository, tree: Oid, patch: &Patch) -> Result<Oid> {
    patch.iter().try_fold(tree, |tree, edit| {
        inside_tree(&edit.path)?;
        let merge = || {
            let ours = repository.find_tree(tree)?;
            let side = |blob: &Option<crate::model::Blob>| {
                let mut index = git2::Index::new()?;
                if let Some(blob) = blob {
                    index.add(&entry(&edit.path, repository.blob(&blob.bytes)?, blob.mode))?;
                }
                repository.find_tree(index.write_tree_to(repository)?)
            };
            let mut merged =
                repository.merge_trees(&side(&edit.before)?, &ours, &side(&edit.after)?, None)?;
            if merged.has_conflicts() { Ok(None) } else { merged.write_tree_to(repository).map(Some) }
        };
        merge().map_err(unreadable)?.ok_or_else(|| {
            let cause = format!("A stored fix of {} no longer fits the branch.", edit.path);
            Problem::blocked(cause, "Undo that fix, then open the editor again.")
        })
    })
}

fn entry(path: &str, id: Oid, mode: u32) -> git2::IndexEntry {
    let time = git2::IndexTime::new(0, 0);
    git2::IndexEntry {
        ctime: time,
        mtime: time,
        dev: 0,
        ino: 0,
        mode,
        uid: 0,
        gid: 0,
        file_size: 0,
        id,
        flags: 0,
        flags_extended: 0,
        path: path.into(),
    }
}

fn changes(repository: &Repository, from: Oid, to: Oid) -> Result<Patch> {
    let (from, to) =
        (repository.find_tree(from).map_err(unreadable)?, repository.find_tree(to).map_err(unreadable)?);
    let mut options = git2::DiffOptions::new();
    let diff = repository.diff_tree_to_tree(Some(&from), Some(&to), Some(options.include_typechange(true)));
    let edit = |delta: git2::DiffDelta| {
        let bytes = delta.new_file().path_bytes().unwrap_or_default();
        let is_submodule =
            [delta.old_file(), delta.new_file()].iter().any(|file| file.mode() == git2::FileMode::Commit);
        let Some(path) = str::from_utf8(bytes).ok().filter(|_| !is_submodule) else {
            let name = String::from_utf8_lossy(bytes);
            let cause = format!(
                "{name} is a repository of its own, or its name is not UTF-8, so it cannot be part of a fix."
            );
            return Err(Problem::blocked(cause, "Undo that change in the work tree, and push it yourself."));
        };
        let (before, after) = (blob_at(repository, &from, path), blob_at(repository, &to, path));
        Ok(FileEdit { path: path.to_owned(), before, after })
    };
    diff.map_err(unreadable)?.deltas().map(edit).collect()
}
