//! Moves a clone's folder to its repository's new name. Every step can be repeated after a crash.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::BARE;
use super::work_tree::WorkTree;
use super::{Address, CloneFolder};
use crate::model::{Problem, Result};
use crate::trace::OrLog;
use crate::{disk, platform};

const ADMIN: &str = "worktrees";

impl CloneFolder {
    /// A clone that is at `to` already takes in this one's commits. The work trees of `staying` are left.
    pub fn move_to(&self, to: &Self, staying: &[u64]) -> Result<()> {
        // What a build leaves in it can hold the folder's own path, so it is made afresh.
        disk::remove(&self.check_tree())?;
        let (old, new) = (self.0.join(BARE), to.0.join(BARE));
        if old.exists() && new.exists() {
            join_shallow(&old.join("shallow"), &new.join("shallow"))?;
            for part in ["objects", "lfs", "refs/redress"] {
                add_missing(&old.join(part), &new.join(part))?;
            }
        } else if old.exists() {
            disk::rename(&old, &new)?;
        }
        for tree in folders(&self.editor_trees()) {
            let name = tree.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if staying.iter().any(|number| name.starts_with(&format!("{number}-"))) {
                continue;
            }
            let mut target = to.editor_trees().join(&name);
            if target.exists() {
                target = target.with_extension("earlier");
            } else if old.join(ADMIN).join(&name).exists() {
                disk::remove(&new.join(ADMIN).join(&name))?;
                disk::rename(&old.join(ADMIN).join(&name), &new.join(ADMIN).join(&name))?;
            }
            disk::rename(&tree, &target)?;
            // An editor that has the folder open goes on saving to the old path. Not every system allows a link.
            platform::link_folder(&target, &tree).or_log();
        }
        to.attach_editor_trees()?;
        for leftover in disk::entries(&self.0).filter(|path| *path != self.editor_trees()) {
            disk::remove(&leftover)?;
        }
        // Each of these goes only if it is empty.
        for folder in self.editor_trees().ancestors().take(3) {
            fs::remove_dir(folder).or_log();
        }
        Ok(())
    }

    /// Ties each editor's work tree to the clone again, since both hold the other's whole path.
    pub fn attach_editor_trees(&self) -> Result<()> {
        for path in folders(&self.editor_trees()) {
            let admin = self.0.join(BARE).join(ADMIN).join(path.file_name().unwrap_or_default());
            if admin.exists() {
                WorkTree { path, admin }.attach()?;
            }
        }
        Ok(())
    }
}

/// The URL with its repository's new name, if it ends in a former one.
pub(super) fn current_url(url: &str, former_names: &[(String, String)]) -> Option<String> {
    let typed = Address::parse(url)?.repo;
    let (_, now) = former_names.iter().find(|(old, _)| old.eq_ignore_ascii_case(&typed))?;
    let (before, after) = url.rsplit_once(&typed)?;
    Some(format!("{before}{now}{after}"))
}

/// A commit whose parents either clone lacks must stay marked, or git would look for them.
fn join_shallow(from: &Path, to: &Path) -> Result<()> {
    let mut commits = BTreeSet::new();
    for path in [from, to].into_iter().filter(|path| path.exists()) {
        let text = fs::read_to_string(path).map_err(|error| Problem::io("read", path, &error))?;
        commits.extend(text.lines().map(|line| format!("{line}\n")));
    }
    if commits.is_empty() { Ok(()) } else { disk::write(to, String::from_iter(commits)) }
}

fn add_missing(from: &Path, to: &Path) -> Result<()> {
    // In reverse, a pack arrives before the index that announces it.
    for path in disk::entries(from).rev() {
        let target = to.join(path.file_name().unwrap_or_default());
        if !target.exists() {
            disk::rename(&path, &target)?;
        } else if path.is_dir() {
            add_missing(&path, &target)?;
        }
    }
    Ok(())
}

fn folders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::entries(folder).filter(|path| path.is_dir() && !path.is_symlink())
}
