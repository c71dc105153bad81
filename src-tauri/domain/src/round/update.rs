//! The update's part of a Plan: the conflicts that it resolves, the fixes that have to outlast it, and why it is left out.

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

/// "Fixed" is not true of a change that a resolution has replaced with the base's lines.
pub(super) fn check_outlasts(committed: &Patch, commits: &Commits) -> Result<(), Box<Held>> {
    let Some((update, tip)) = commits.built.pushed_update().zip(commits.built.tip()) else { return Ok(()) };
    let history = &commits.history;
    let is_lost = |edit: &&FileEdit| {
        let path = history.renamed(&update.before, tip, &edit.path).unwrap_or_else(|| edit.path.clone());
        let has_conflict = update.files.iter().any(|file| file.path == edit.path || file.path == path);
        has_conflict && !code::outlasts(edit, history.file(tip, &path).as_ref())
    };
    let Some(edit) = committed.iter().find(is_lost) else { return Ok(()) };
    let cause = format!("The resolution of the conflict in {} takes out what this fix changes.", edit.path);
    let next_step = "Resolve it so that this change stays, or decline the item and say what you chose.";
    Err(hold(HeldReason::Blocked, cause, next_step))
}
