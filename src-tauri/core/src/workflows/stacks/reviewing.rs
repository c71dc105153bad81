//! Starting a review, marking and noting in it, and finishing it.
//!
//! A window holds the branch's review lock meanwhile, so a review whose lock is free was interrupted.

use std::path::{Component, Path};

use crate::board::Item;
use crate::git::{ChangedFile, LocalRepo};
use crate::model::{
    Attempt, Finding, ItemId, LocalBranch, MESSAGE_PATH, Note, Problem, PullKey, Result, Scope, StackState,
    Timestamp, Work,
};
use crate::services::Services;
use crate::services::accounts::local::me;
use crate::services::jobs::background::Trigger;

use crate::trace::OrLog;
use crate::wire::{EditReview, OnPull, Restart, ReviewEdit, Reviewed, StartReview};
use crate::workflows::stacks;
use crate::workflows::stacks::branches::{Opened, new_attempt};
use crate::workflows::stacks::status::{BranchStatus, refresh, status_of};

const MAX_FILES: usize = 2000;

pub async fn start_review(services: &Services, request: StartReview) -> Result<()> {
    let StartReview { pull: key, what, choice } = request;
    let status = status_of(services, &key).await?;
    if services.jobs.holds_review(&key) {
        return Err(Problem::blocked("Another review of this branch is open.", "Finish it first."));
    }
    let lock = services.jobs.lock_review(&key).await?;

    let (fresh, unfinished) = candidates(&status, what, choice, services.home.now()).await?;
    let started = match (unfinished, choice) {
        (None, _) | (Some(_), Some(Restart::Replace)) => fresh,
        (Some(earlier), Some(Restart::Recover)) => Some(earlier.clone()),
        (Some(_), None) => {
            let cause = "An earlier review was interrupted, is incomplete or left feedback.";
            return Err(Problem::blocked(cause, "Recover it, or replace it."));
        }
    };
    services.boards.change_branch(&key, |branch, _| {
        branch.attempts.retain(|attempt| Some(&attempt.id) != started.as_ref().map(|it| &it.id));
        for replaced in branch.attempts.iter_mut().filter(|it| it.status == StackState::Reviewing) {
            replaced.status = StackState::Incomplete;
        }
        if let Some(started) = started {
            branch.attempts.push(Attempt { status: StackState::Reviewing, ..started });
            services.jobs.set_review(&key, Some(lock));
        }
        Ok(())
    })
}

pub async fn edit_review(services: &Services, request: EditReview) -> Result<()> {
    services.boards.change_branch(&request.pull, |branch, _| {
        let attempt = open_attempt(services, &request.pull, branch)?;
        let path = match &request.change {
            ReviewEdit::Mark { path, .. } => Some(path),
            ReviewEdit::Note { note } => note.path.as_ref(),
        };
        if let Some(path) = path.filter(|path| !attempt.paths.contains(path)) {
            return Err(Problem::usage(
                format!("{path} is not part of this review."),
                "Choose one of its files.",
            ));
        }
        match request.change {
            ReviewEdit::Mark { path, is_reviewed: true } => drop(attempt.reviewed.insert(path)),
            ReviewEdit::Mark { path, is_reviewed: false } => drop(attempt.reviewed.remove(&path)),
            ReviewEdit::Note { note } => put_note(&mut attempt.notes, note)?,
        }
        Ok(())
    })
}

/// The answer is absent where nothing was marked or noted, which leaves no trace.
pub async fn finish_review(services: &Services, request: OnPull) -> Result<Option<StackState>> {
    let key = &request.pull;
    let status = status_of(services, key).await?;
    let Opened { repo, branch, .. } = &status.opened;
    let active = branch.active().ok_or_else(none_open)?;
    let files = noted_files(repo, active).await;

    let current = |attempt: &Attempt| stacks::successor(attempt.stack()?, &status.stacks);
    let is_same_patch = |other: &Attempt| match (other.stack(), active.stack()) {
        (Some(other), Some(own)) => other.patch_hash.is_some() && other.patch_hash == own.patch_hash,
        (_, _) => other.scope == active.scope,
    };
    let replaced = branch.attempts.iter().filter(|other| is_same_patch(other));
    let mut withdrawn: Vec<ItemId> = match stacks::outcome(active) {
        Some(_) => replaced.flat_map(Attempt::item_ids).collect(),
        None => active.item_ids(),
    };
    // The note of a replaced review stays if the person has worked on it. One that they deleted stays
    // only as the record of what was published.
    let board = services.boards.load(key)?;
    let (deleted, kept): (Vec<_>, Vec<_>) = active.notes.iter().partition(|it| it.text.trim().is_empty());
    let is_among = |notes: &[&Note], id: &ItemId| notes.iter().any(|note| active.item_id(note) == *id);
    withdrawn.retain(|id| {
        let stays = |item: &Item| match is_among(&deleted, id) {
            true => item.executed_at.is_some() || board.frozen(item).is_some(),
            false => item.decided.is_some() || item.work != Work::default(),
        };
        !is_among(&kept, id) && board.item(id).is_ok_and(|item| item.broken().is_none() && !stays(item))
    });
    withdrawn.iter().try_for_each(|id| services.home.analyses()?.remove(key, id))?;

    let outcome = services.boards.change_branch(key, |branch, findings: &mut Vec<Finding>| {
        let attempt = open_attempt(services, key, branch)?;
        findings.retain(|finding| !withdrawn.contains(&finding.id));
        let outcome = stacks::outcome(attempt);
        let Some(state) = outcome else {
            let id = attempt.id.clone();
            branch.attempts.retain(|attempt| attempt.id != id);
            return Ok(None);
        };
        attempt.status = state;
        attempt.notes.retain(|note| !note.text.trim().is_empty());
        for mut finding in stacks::findings(attempt, &files, &me()) {
            finding.target = current(attempt).map(|stack| stack.original().clone()).or(finding.target);
            findings.retain(|it| it.id != finding.id);
            findings.push(finding);
        }
        Ok(outcome)
    })?;
    services.jobs.set_review(key, None);
    services.jobs.set_analysed(key, None);
    refresh(services, key).await?;
    services.jobs.pull_changed(key);
    services.jobs.emit(Trigger::FeedbackChanged);
    Ok(outcome)
}

fn open_attempt<'a>(
    services: &Services,
    key: &PullKey,
    branch: &'a mut LocalBranch,
) -> Result<&'a mut Attempt> {
    let attempt = branch.attempts.iter_mut().rfind(|attempt| attempt.status == StackState::Reviewing);
    attempt.filter(|_| services.jobs.holds_review(key)).ok_or_else(none_open)
}

/// A fresh review of `what`, and the earlier one that the person has to choose about first.
async fn candidates(
    status: &BranchStatus,
    what: Reviewed,
    choice: Option<Restart>,
    now: Timestamp,
) -> Result<(Option<Attempt>, Option<&Attempt>)> {
    let Opened { key, repo, branch } = &status.opened;
    let scope = match what {
        Reviewed::Stack { tip } => match status.stack(&tip)? {
            stack if stack.tip == tip => Some(Scope::Stack(stack.clone())),
            _ => return Err(Problem::blocked("The stack has a new fixup.", "Look at it again.")),
        },
        Reviewed::Files { path, untracked } => Some(Scope::Files { path: inside(repo, &path)?, untracked }),
        Reviewed::Interrupted => match &branch.active().ok_or_else(none_open)?.scope {
            Scope::Stack(seen) => stacks::successor(seen, &status.stacks).cloned().map(Scope::Stack),
            files @ Scope::Files { .. } => Some(files.clone()),
        },
    };
    let (paths, standing) = match &scope {
        Some(Scope::Stack(stack)) => {
            let mut paths = repo.changed_paths(&stack.base, &stack.tip).await?;
            paths.insert(0, MESSAGE_PATH.to_owned());
            (paths, status.reviews().standing(stack).filter(|it| it.status != StackState::Approved))
        }
        Some(Scope::Files { path, untracked }) => {
            let paths = repo.files(path, *untracked).await?;
            // An interrupted review can be recovered even when its files are gone.
            if choice != Some(Restart::Recover) {
                check_count(path, paths.len())?;
            }
            (paths, None)
        }
        None => (Vec::new(), None),
    };
    Ok((scope.map(|scope| new_attempt(key, scope, paths, now)), branch.active().or(standing)))
}

/// A deleted note stays as an empty one until the review ends, so that its item is withdrawn too.
fn put_note(notes: &mut Vec<Note>, note: Note) -> Result<()> {
    if note.lines.is_some_and(|lines| lines.start == 0 || lines.end < lines.start) {
        return Err(Problem::usage(
            "That is no range of lines.",
            "Count from 1, and name the first line first.",
        ));
    }
    match notes.iter_mut().find(|old| old.number == note.number) {
        Some(old) => *old = note,
        None => notes.push(note),
    }
    Ok(())
}

/// A file that can no longer be read costs its note only the excerpt.
async fn noted_files(repo: &LocalRepo, attempt: &Attempt) -> Vec<ChangedFile> {
    match attempt.stack() {
        Some(stack) => repo.changes(&stack.base, &stack.tip).await.or_log().unwrap_or_default(),
        None => {
            attempt.notes.iter().filter_map(|note| repo.work_file(note.path.as_ref()?).or_log()).collect()
        }
    }
}

/// The path from the root of the work tree, with forward slashes.
fn inside(repo: &LocalRepo, typed: &str) -> Result<String> {
    let path = Path::new(typed.trim());
    let name = |part| match part {
        Component::Normal(name) => Ok(name.to_string_lossy()),
        _ => Err(Problem::usage(format!("{typed} is outside the repository."), "Give a path from its root.")),
    };
    let parts = path.strip_prefix(&repo.dir).unwrap_or(path).components();
    Ok(parts.filter(|part| *part != Component::CurDir).map(name).collect::<Result<Vec<_>>>()?.join("/"))
}

fn check_count(path: &str, count: usize) -> Result<()> {
    let place = if path.is_empty() { "The repository" } else { path };
    match count {
        0 => Err(Problem::blocked(
            format!("{place} holds no files to review."),
            "Check the path, or include untracked files. Ignored files are never reviewed.",
        )),
        1..=MAX_FILES => Ok(()),
        _ => Err(Problem::blocked(
            format!("{place} holds {count} files, and a review takes at most {MAX_FILES}."),
            "Choose a smaller folder.",
        )),
    }
}

pub fn none_open() -> Problem {
    Problem::blocked("No review of this branch is open here.", "Start or recover one.")
}
