//! The update's part of a Plan: the conflicts that it resolves, the fixes that have to outlast it, and why it is left out.

use std::collections::BTreeSet;

use super::{Commits, hold, ready};
use crate::board::{Board, Item};
use crate::model::{
    BaseChange, CommitId, ConflictFile, FileEdit, Held, HeldReason, Outcome, Patch, Problem, UPDATE,
};
use crate::rules::code;
use crate::wire::LeftOut;

pub(super) fn left_out(board: &Board, commits: Option<&Result<Commits, Problem>>) -> Option<LeftOut> {
    board.update()?;
    let (held, digest) = match ready(commits) {
        Ok(commits) => commits.built.update.clone().and_then(|it| Some((it.held?, it.digest)))?,
        Err(held) => (*held, None),
    };
    let title = format!("Update from {}", board.work.live_base(&board.pull));
    Some(LeftOut { id: UPDATE.into(), title, outcome: Outcome::Implement, held, diff: Vec::new(), digest })
}

/// The base changes with the update that leaves a merged parent, and never without it.
pub(super) fn base_change(board: &Board, commits: Option<&Result<Commits, Problem>>) -> Option<BaseChange> {
    board.update()?;
    let (from, to) = (&board.pull.base_branch, board.work.live_base(&board.pull));
    let is_held = ready(commits).ok()?.built.update.as_ref().is_some_and(|update| update.held.is_some());
    (from != to && !is_held).then(|| BaseChange { from: from.clone(), to: to.to_owned() })
}

pub(super) fn file_of<'a>(item: &Item, commits: &'a Commits) -> Option<&'a ConflictFile> {
    commits.built.update.as_ref()?.files.iter().find(|file| file.id == *item.id())
}

/// The commit by which the conflict is resolved once the round is pushed.
pub(super) fn resolved_in(item: &Item, commits: &Commits) -> Result<CommitId, Box<Held>> {
    if let Some(held) = file_of(item, commits).and_then(|file| file.held.clone()) {
        return Err(Box::new(held));
    }
    let tip = commits.built.pushed_update().and(commits.built.tip());
    let cause = "This resolution goes out with the update, which is left out.";
    tip.cloned().ok_or_else(|| hold(HeldReason::Blocked, cause, "Settle what holds the update back."))
}

/// "Fixed" is not true of a change that the update has replaced with the base's lines.
pub(super) fn check_outlasts(committed: &Patch, commits: &Commits) -> Result<(), Box<Held>> {
    let Some((before, tip)) = update_step(commits) else { return Ok(()) };
    committed
        .iter()
        .find(|edit| is_lost(edit, before, (before, tip), commits))
        .map_or(Ok(()), |edit| Err(taken_out(&edit.path, commits)))
}

/// The same for a commit of the branch, which a merge that was pushed after it can have undone as well.
pub(super) fn check_commit_outlasts(commit: &CommitId, commits: &Commits) -> Result<(), Box<Held>> {
    let Commits { history, branch, built, .. } = commits;
    let later = branch.commits.iter().skip_while(|id| *id != commit).skip(1);
    let merges: Vec<_> = later.map(|id| (history.parents(id), id)).filter(|it| it.0.len() > 1).collect();
    let steps: Vec<_> =
        merges.iter().map(|(parents, id)| (&parents[0], *id)).chain(update_step(commits)).collect();
    if steps.is_empty() {
        return Ok(());
    }
    let tip = built.tip().unwrap_or(&branch.head);
    for edit in edits_of(commit, commits) {
        let Some(step) = steps.iter().find(|step| is_lost(&edit, commit, **step, commits)) else { continue };
        if code::outlasts(&edit, history.whole_file(tip, &edit.path).as_ref()) {
            continue;
        }
        if Some(*step) == update_step(commits) {
            return Err(taken_out(&edit.path, commits));
        }
        let cause = format!(
            "The merge {} took out what {} changes in {}.",
            step.1.short(),
            commit.short(),
            edit.path
        );
        return Err(hold(HeldReason::Blocked, cause, FIX_AGAIN));
    }
    Ok(())
}

/// The same for a commit that an earlier rebase has replaced, perhaps with one that lacks its change.
pub(super) fn check_replaced_outlasts(old: &CommitId, commits: &Commits) -> Result<(), Box<Held>> {
    let Commits { history, branch, .. } = commits;
    let Some(base) = &branch.base else { return Ok(()) };
    let is_gone = |edit: &FileEdit| {
        let path = history.renamed(old, &branch.head, &edit.path).unwrap_or_else(|| edit.path.clone());
        code::is_left_to_base(
            edit,
            history.whole_file(base, &path).as_ref(),
            history.whole_file(&branch.head, &path).as_ref(),
        )
    };
    let Some(edit) = edits_of(old, commits).into_iter().find(is_gone) else { return Ok(()) };
    let cause = format!("The branch no longer holds what {} changed in {}.", old.short(), edit.path);
    Err(hold(HeldReason::Blocked, cause, FIX_AGAIN))
}

/// None for a merge, whose changes are not its own.
fn edits_of(commit: &CommitId, Commits { history, .. }: &Commits) -> Patch {
    let parents = history.parents(commit);
    let [parent] = &parents[..] else { return Vec::new() };
    // Each direction leaves out the files that it deletes.
    let paths = [history.changed(parent, commit), history.changed(commit, parent)];
    let edit = |path: String| FileEdit {
        before: history.whole_file(parent, &path),
        after: history.whole_file(commit, &path),
        path,
    };
    BTreeSet::from_iter(paths.into_iter().flatten().flatten()).into_iter().map(edit).collect()
}

const FIX_AGAIN: &str = "Fix it again on the updated branch, or decline the item and say what you chose.";

/// The branch before the round's update, and after it.
fn update_step(commits: &Commits) -> Option<(&CommitId, &CommitId)> {
    commits.built.pushed_update().map(|update| &update.before).zip(commits.built.tip())
}

/// Whether the step from `before` to `after` takes out the edit, whose file has its name in `named_in`.
fn is_lost(
    edit: &FileEdit,
    named_in: &CommitId,
    (before, after): (&CommitId, &CommitId),
    commits: &Commits,
) -> bool {
    let history = &commits.history;
    let old = history.renamed(named_in, before, &edit.path).unwrap_or_else(|| edit.path.clone());
    let new = history.renamed(before, after, &old).unwrap_or_else(|| old.clone());
    let [mine, merged] =
        [(before, &old), (after, &new)].map(|(commit, path)| history.whole_file(commit, path));
    !code::outlasts_merge(edit, mine.as_ref(), merged.as_ref())
}

fn taken_out(path: &str, commits: &Commits) -> Box<Held> {
    if commits.built.update.iter().flat_map(|update| &update.files).any(|file| file.path == path) {
        let cause = format!("The resolution of the conflict in {path} takes out what this fix changes.");
        let next_step = "Resolve it so that this change stays, or decline the item and say what you chose.";
        return hold(HeldReason::Blocked, cause, next_step);
    }
    hold(HeldReason::Blocked, format!("The update takes out what this fix changes in {path}."), FIX_AGAIN)
}
