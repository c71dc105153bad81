//! A work tree for one item, in which the person makes the fix with their own editor.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::EDITING;
use super::layered::{Layered, apply};
use super::objects::{Objects, Oid, tree_id};
use super::work_tree::{WorkTree, copy_index};
use super::{Git, Repo, hash, oid, unreadable};
use crate::disk;
use crate::model::{CommitId, Patch, Problem, Result, TreeId};

/// The file in a work tree's admin folder that names the tree which changes count from.
pub(super) const START: &str = "redress-start";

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

        let Layered { commit, start, content } = self.layered(head, base, own).await?;
        let (start, content) = (tree_id(start), content.to_string());
        disk::remove(&tree.admin)?;
        // A folder under the final name is always complete, so one that lost its admin folder holds edits.
        if !tree.path.is_dir() {
            let unfinished = WorkTree { path: tree.path.with_extension("new"), admin: tree.admin.clone() };
            unfinished.attach_at(&commit)?;
            Self::reset(|| self.git_in(&unfinished.path), &content).await?;
            disk::rename(&unfinished.path, &tree.path)?;
        }
        self.start_from(&tree, head, &commit, &start).await?;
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
        let scratch = disk::scratch(&self.dir)?;
        let index = scratch.path().join("index");
        let to = self.stage_all(&tree, &index, from).await?;
        let git = self.git_in(&tree.path).env("GIT_INDEX_FILE", &index);
        self.patch_between(oid(from.as_str())?, to, git).await
    }

    /// Makes an open work tree, which holds `from` and `changes`, hold `head`, `base` and `own` instead.
    /// Ignored files stay, and git refuses to overwrite a file that was edited since `changes` were read.
    pub async fn move_work_tree(
        &self,
        name: &str,
        (from, changes): (&TreeId, &Patch),
        head: &CommitId,
        (base, own): (&Patch, &Patch),
    ) -> Result<TreeId> {
        let tree = self.editing_tree(name);
        let Layered { commit, start, content } = self.layered(head, base, own).await?;
        let (old_start, changes) = (oid(from.as_str())?, changes.clone());
        let old = self
            .read(move |repository| apply(&Objects::open(repository.path())?, old_start, &changes))
            .await?;
        if old != content {
            let scratch = disk::scratch(&self.dir)?;
            let index = scratch.path().join("index");
            self.stage_all(&tree, &index, from).await?;
            let (old, content) = (old.to_string(), content.to_string());
            let git = self.git_in(&tree.path).env("GIT_INDEX_FILE", &index);
            git.args(["read-tree", "-m", "-u", &old, &content]).run("update your work tree").await?;
        }
        if start != old_start {
            self.start_from(&tree, head, &commit, &tree_id(start)).await?;
        }
        Ok(tree_id(start))
    }

    async fn start_from(
        &self,
        tree: &WorkTree,
        head: &CommitId,
        commit: &CommitId,
        start: &TreeId,
    ) -> Result<()> {
        tree.attach_at(commit)?;
        let git = self.git_in(&tree.path).args(["read-tree", "--reset", start.as_str()]);
        git.run("open a work tree").await?;
        self.back_up_start(&tree.admin, start, head).await?;
        disk::write(&tree.admin.join(START), start.as_str())
    }

    /// Puts the work tree's files in an index of its own, and gives their tree.
    async fn stage_all(&self, tree: &WorkTree, index: &Path, from: &TreeId) -> Result<Oid> {
        let git = || self.git_in(&tree.path).env("GIT_INDEX_FILE", index);
        if copy_index(&tree.admin.join("index"), index).is_err() {
            git().args(["read-tree", hash(from.as_str())?]).run("read your changes").await?;
        }
        git().args(["add", "--all"]).run("read your changes").await?;
        oid(&git().args(["write-tree"]).text("read your changes").await?)
    }

    /// The changes of a work tree as a fix. `git` runs in that work tree.
    pub(super) async fn patch_between(&self, from: Oid, to: Oid, git: Git<'_>) -> Result<Patch> {
        let mut patch =
            self.read(move |repository| Ok(Objects::open(repository.path())?.patch(from, to)?)).await?;
        patch.retain(|edit| edit.before.is_some() || !is_editor_file(&edit.path));
        if let Some(edit) = patch.iter().find(|edit| edit.path.contains(char::REPLACEMENT_CHARACTER)) {
            let cause = format!("The name of {} is not UTF-8, so it cannot be part of a fix.", edit.path);
            return Err(Problem::blocked(cause, "Rename the file, or push that change yourself."));
        }
        let written: Vec<&str> =
            patch.iter().filter(|edit| edit.after.is_some()).map(|edit| &*edit.path).collect();
        self.require_lfs_for(&written, git).await?;
        Ok(patch)
    }

    pub async fn remove_work_tree(&self, name: &str) -> Result<()> {
        let tree = self.editing_tree(name);
        // Renaming comes first, because a half-removed folder would read as deleted files.
        let doomed = tree.path.with_extension("old");
        let removal = tokio::task::spawn_blocking(move || {
            disk::remove(&doomed)?;
            if tree.path.exists() {
                fs::rename(&tree.path, &doomed).map_err(|error| Problem::io("remove", &tree.path, &error))?;
            }
            disk::remove(&doomed).and_then(|()| disk::remove(&tree.admin))
        });
        removal.await.map_err(unreadable)?
    }

    fn editing_tree(&self, name: &str) -> WorkTree {
        let name = disk::safe_name(name);
        WorkTree { path: self.dir.join(EDITING).join(&name), admin: self.bare.join("worktrees").join(name) }
    }
}

/// What editors and file managers leave beside a person's work: swap, lock, backup and project files.
pub(super) fn is_editor_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_swap =
        name.starts_with('.') && [".swp", ".swo", ".swn", ".kate-swp"].iter().any(|end| name.ends_with(end));
    let is_emacs = name.starts_with(".#") || (name.starts_with('#') && name.ends_with('#'));
    let is_project = [".idea/", ".vscode/"].iter().any(|folder| path.starts_with(folder));
    is_swap || is_emacs || is_project || name.ends_with('~') || matches!(name, ".DS_Store" | "Thumbs.db")
}
