//! Reads files and commits from the clone. Every call blocks.

use std::path::Path;

use git2::{Delta, DiffDelta, DiffFindOptions, DiffOptions, ObjectType, Tree, TreeWalkMode, TreeWalkResult};

use super::objects::{Damaged, Entry, Objects, fixup_target, recorded_parents, too_large};
use super::{Repo, damage, oid, open_bare};
use crate::model::{Blob, Branch, Built, CommitId, CommitInfo, History, Patch, Result};
use crate::rules::code;
use crate::trace::OrLog;

pub struct Reader(Objects);

impl Repo {
    pub fn history(&self) -> Result<Reader> {
        open_bare(&self.bare).map(Objects::of).map(Reader)
    }
}

impl Reader {
    /// The path of every file, in git's order. Empty if the commit is missing.
    pub fn files(&self, commit: &CommitId) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(tree) = self.tree(commit) {
            // The walk stops at a folder whose name is not UTF-8, and what it found by then still serves.
            tree.walk(TreeWalkMode::PreOrder, |folder, entry| match (entry.name(), entry.kind()) {
                (Err(_), _) => TreeWalkResult::Skip,
                (Ok(name), kind) => {
                    paths.extend((kind == Some(ObjectType::Blob)).then(|| format!("{folder}{name}")));
                    TreeWalkResult::Ok
                }
            })
            .or_log();
        }
        paths
    }

    /// Oldest first.
    pub fn commits(&self, branch: &Branch) -> Vec<CommitInfo> {
        let describe = |id: &CommitId| {
            let commit = self.0.repo.find_commit(oid(id.as_str()).ok()?).ok()?;
            let subject = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into_owned();
            Some(CommitInfo {
                id: id.clone(),
                is_fixup: fixup_target(&subject).is_some(),
                is_merge: recorded_parents(&commit).len() > 1,
                message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
                subject,
            })
        };
        branch.commits.iter().filter_map(describe).collect()
    }

    /// A stored round with the diffs that were left out of it. Absent if the clone has lost one of those commits.
    pub fn with_long_diffs(&self, mut built: Built) -> Option<Built> {
        for commit in built.commits.iter_mut().filter(|it| it.shows_itself() && it.diff.is_empty()) {
            commit.diff = code::diff(&self.unless_damaged(self.0.commit_patch(&commit.id))??);
        }
        Some(built)
    }

    fn unless_damaged<T>(&self, read: Result<T, Damaged>) -> Option<T> {
        read.inspect_err(|_| _ = damage::mark(self.0.repo.path())).ok()
    }

    fn tree(&self, commit: &CommitId) -> Option<Tree<'_>> {
        self.0.repo.find_commit(oid(commit.as_str()).ok()?).ok()?.tree().ok()
    }
}

impl History for Reader {
    fn has(&self, commit: &CommitId) -> bool {
        self.tree(commit).is_some()
    }

    fn file(&self, commit: &CommitId, path: &str) -> Option<Blob> {
        let entry = self.tree(commit)?.get_path(Path::new(path)).ok()?;
        let is_file = entry.kind() == Some(ObjectType::Blob);
        self.unless_damaged(is_file.then(|| self.0.blob(Entry::of(&entry)))?)
    }

    fn whole_file(&self, commit: &CommitId, path: &str) -> Option<Blob> {
        self.unless_damaged(self.0.whole(self.file(commit, path)?))
    }

    fn patch(&self, (from, to): &(CommitId, CommitId)) -> Option<Patch> {
        self.unless_damaged(self.0.patch(self.tree(from)?.id(), self.tree(to)?.id()))
    }

    fn changed(&self, from: &CommitId, to: &CommitId) -> Option<Vec<String>> {
        let diff =
            self.0.repo.diff_tree_to_tree(Some(&self.tree(from)?), Some(&self.tree(to)?), None).or_log()?;
        let kept = diff.deltas().filter(|delta| delta.status() != Delta::Deleted);
        kept.map(|delta| Some(String::from_utf8_lossy(delta.new_file().path_bytes()?).into_owned())).collect()
    }

    fn parents(&self, commit: &CommitId) -> Vec<CommitId> {
        let found = oid(commit.as_str()).ok().and_then(|id| self.0.repo.find_commit(id).ok());
        found.iter().flat_map(|it| recorded_parents(it)).map(CommitId).collect()
    }

    fn renamed(&self, from: &CommitId, to: &CommitId, path: &str) -> Option<String> {
        let (from, to) = (self.tree(from)?, self.tree(to)?);
        if to.get_path(Path::new(path)).is_ok() {
            return None;
        }
        let mut diff = self.0.repo.diff_tree_to_tree(Some(&from), Some(&to), None).or_log()?;
        // Finding renames reads the files, so a large one is compared only with its like, and by its id.
        let is_large = |id| matches!(too_large(&self.0.repo, id), Ok(Some(_)));
        let is_exact = is_large(from.get_path(Path::new(path)).ok()?.id());
        let is_alike = |delta: &DiffDelta<'_>| match delta.status() {
            Delta::Deleted => is_large(delta.old_file().id()) == is_exact,
            Delta::Added => is_large(delta.new_file().id()) == is_exact,
            _ => true,
        };
        if !diff.deltas().all(|delta| is_alike(&delta)) {
            let mut only = DiffOptions::new();
            for delta in diff.deltas().filter(is_alike) {
                only.disable_pathspec_match(true).pathspec(delta.new_file().path_bytes()?);
            }
            diff = self.0.repo.diff_tree_to_tree(Some(&from), Some(&to), Some(&mut only)).or_log()?;
        }
        diff.find_similar(Some(DiffFindOptions::new().renames(true).exact_match_only(is_exact))).or_log()?;
        let mut renames = diff.deltas().filter(|delta| delta.status() == Delta::Renamed);
        let rename = renames.find(|delta| delta.old_file().path_bytes() == Some(path.as_bytes()))?;
        String::from_utf8(rename.new_file().path_bytes()?.to_vec()).ok()
    }
}
