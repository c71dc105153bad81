//! Recognises the person's own changes in a commit that Redress made from them, so that they are not made twice.

use super::LocalRepo;
use super::content::{Difference, Entry};
use super::moving::NO_OBJECT;
use crate::model::{CommitId, FileEdit, ProblemCode, Result};
use crate::rules::code::{file_after, is_alike, made_part, replay};

impl LocalRepo {
    /// Whether moving from `commit` to `head` loses nothing that was changed since `base`. With `with_files`, the
    /// uncommitted edits on top of `commit` count, since they can have replaced a part of it.
    pub async fn is_published(&self, base: &str, commit: &str, head: &str, with_files: bool) -> Result<bool> {
        let (own, left_out) = self.edits(base, Some(commit), &|_| true).await?;
        let is_own = |path: &str| own.iter().any(|edit| edit.path == path);
        let (moved, unread) = self.edits(commit, Some(head), &is_own).await?;
        let (on_disk, unseen) =
            if with_files { self.edits(commit, None, &is_own).await? } else { Default::default() };
        let is_kept = |edit: &FileEdit| {
            let [at_head, now] =
                [&moved, &on_disk].map(|patch| file_after(patch, &edit.path, &|_| edit.after.clone()));
            let onto_head = |before: &Option<_>| {
                let mine =
                    FileEdit { path: edit.path.clone(), before: Option::clone(before), after: now.clone() };
                replay(&vec![mine], &|_| at_head.clone()).ok()
            };
            let is_in_head =
                replay(&vec![edit.clone()], &|_| at_head.clone()).is_ok_and(|left| left.is_empty());
            // The files are carried by undoing the commit first, so both ways have to end on the same file.
            let carried =
                FileEdit { path: edit.path.clone(), before: edit.after.clone(), after: at_head.clone() };
            let carried = replay(&vec![carried], &|_| now.clone()).ok();
            is_in_head
                || onto_head(&edit.before).zip(carried).is_some_and(|(wanted, carried)| {
                    file_after(&wanted, &edit.path, &|_| at_head.clone())
                        == file_after(&carried, &edit.path, &|_| now.clone())
                })
        };
        Ok(!own.is_empty() && [left_out, unread, unseen].concat().is_empty() && own.iter().all(is_kept))
    }

    /// Moves the branch under the uncommitted edits, if `to` holds some of them. The rest stay where they are.
    /// False if it holds none, or the rest are in the way, and then nothing has changed.
    pub async fn move_under_edits(&self, branch: &str, from: &str, to: &str) -> Result<bool> {
        let differences = self.differences(from, to, "--no-renames").await?;
        let is_moved = |path: &str| differences.iter().any(|it| it.path == path);
        let (mine, _) = self.edits(from, None, &is_moved).await?;
        let (theirs, _) =
            self.edits(from, Some(to), &|path| mine.iter().any(|edit| edit.path == path)).await?;
        let is_published = |edit: &&FileEdit| {
            let Some(pushed) = theirs.iter().find(|it| it.path == edit.path) else { return false };
            match (&edit.before, edit.after.as_ref().zip(pushed.after.as_ref())) {
                (None, Some((mine, pushed))) => is_alike(mine, pushed),
                _ => made_part(pushed, edit.after.as_ref()).is_some(),
            }
        };
        let published: Vec<&str> = mine.iter().filter(is_published).map(|edit| edit.path.as_str()).collect();
        if published.is_empty() {
            return Ok(false);
        }

        // Git takes a new or deleted file for a collision unless the index knows of it.
        let mut unstaged = self.listed(&["--others", "--deleted"]).await?;
        unstaged.retain(|path| published.contains(&path.as_str()));
        let entries = |side: fn(&Difference) -> &Option<Entry>| -> String {
            let line = |it: &Difference| {
                let (mode, id) = side(it).as_ref().map_or((0, NO_OBJECT), |entry| (entry.mode, &entry.id));
                format!("{mode:o} {id}\t{}\0", it.path)
            };
            differences.iter().filter(|it| unstaged.contains(&it.path)).map(line).collect()
        };
        self.stage(entries(|it| &it.after)).await?;
        let Err(problem) = self.move_branch(branch, &CommitId::from(from), &CommitId::from(to)).await else {
            return Ok(true);
        };
        self.stage(entries(|it| &it.before)).await?;
        if problem.code == ProblemCode::Blocked { Ok(false) } else { Err(problem) }
    }
}
