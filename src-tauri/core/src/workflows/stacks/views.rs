//! A branch and a review, as the window shows them.

use crate::git::objects::subject;
use crate::git::{ChangedFile, LocalRepo};
use crate::model::{Attempt, Blob, FileDiff, MESSAGE_PATH, Problem, Result, Scope, Stack, StackState};
use crate::reading::to_html;
use crate::services::Services;
use crate::wire::{
    ActiveReview, BranchView, NoteView, OnPull, PastReview, ReviewView, ShowReview, StackRow, StateCount,
};
use crate::workflows::stacks::branches::Opened;
use crate::workflows::stacks::reviewing::none_open;
use crate::workflows::stacks::status::{BranchStatus, refresh, status_of};
use crate::workflows::stacks::{self, Style};

/// Reads the repository again, and brings the inbox up to date with it.
pub async fn branch_view(services: &Services, request: OnPull) -> Result<BranchView> {
    let status = status_of(services, &request.pull).await?;
    let Opened { key, repo, branch } = &status.opened;
    let ids = status.range.commits.iter().map(|commit| &commit.id);
    let cached = services.home.db.pull(key)?;
    if !cached.is_some_and(|pull| pull.head == status.head && pull.commits.iter().eq(ids)) {
        refresh(services, key).await?;
        services.jobs.pull_changed(key);
    }

    let (reviews, counts) = (status.reviews(), repo.file_counts(&stacks::spans(&status.stacks)).await?);
    let row = |stack: &Stack| {
        let standing = reviews.standing(stack);
        let fixups = status.range.commits.iter().filter(|it| stack.commits.contains(&it.id)).skip(1);
        StackRow {
            id: stack.original().clone(),
            tip: stack.tip.clone(),
            subject: stack.subject.clone(),
            fixups: fixups.map(|commit| (commit.id.clone(), subject(&commit.message))).collect(),
            state: reviews.state(stack),
            files: counts.get(&stack.tip).copied().unwrap_or_default(),
            notes: standing.map_or(0, |attempt| attempt.written_notes().count() as u32),
            reviewed: standing.map_or(0, |attempt| attempt.reviewed.len() as u32),
        }
    };
    let is_other = |attempt: &&Attempt| {
        let is_adrift = |seen| {
            attempt.written_notes().next().is_some() && stacks::successor(seen, &status.stacks).is_none()
        };
        attempt.status != StackState::Reviewing && attempt.stack().is_none_or(is_adrift)
    };
    let updated_to = services.boards.last_update(branch)?.and_then(|(_, run)| run.pushed().cloned());
    let is_interrupted = !services.jobs.is_reviewing(key)?;
    Ok(BranchView {
        name: branch.name.clone(),
        dir: repo.dir.to_string_lossy().into_owned(),
        base: Some(status.base_name().to_owned()).filter(|name| !name.is_empty()),
        is_base_picked: branch.base.is_some(),
        bases: repo.other_branches(&branch.name).await?,
        problem: status.problem.clone(),
        stacks: status.stacks.iter().map(row).collect(),
        summary: reviews
            .summary(&status.stacks)
            .map(|(state, n)| StateCount { state, count: n as u32 })
            .into(),
        active: branch.active().map(|attempt| ActiveReview {
            title: title(&attempt.scope),
            stack: (status.stacks.iter().find(|stack| is_of(attempt, stack))).map(|it| it.original().clone()),
            is_interrupted,
        }),
        other_reviews: branch.attempts.iter().rev().filter(is_other).map(past).collect(),
        undoable: updated_to.filter(|tip| *tip == status.head),
    })
}

pub async fn review_view(services: &Services, request: ShowReview) -> Result<ReviewView> {
    let status = status_of(services, &request.pull).await?;
    let (repo, reviews) = (&status.opened.repo, status.reviews());
    let (scope, state, attempt) = match &request.stack {
        Some(commit) => {
            let stack = status.stack(commit)?;
            // The lines of a note count in the commits that it was written on.
            let own =
                reviews.standing(stack).filter(|it| is_of(it, stack) && it.status != StackState::Approved);
            (Scope::Stack(stack.clone()), reviews.state(stack), own)
        }
        None => {
            let active = status.branch().active().ok_or_else(none_open)?;
            (active.scope.clone(), StackState::Reviewing, Some(active))
        }
    };
    let mut view = ReviewView {
        title: title(&scope),
        state,
        commits: Vec::new(),
        message: None,
        files: Vec::new(),
        paths: attempt.map(|it| it.paths.clone()).unwrap_or_default(),
        reviewed: attempt.iter().flat_map(|it| it.reviewed.clone()).collect(),
        notes: attempt.map(notes).unwrap_or_default(),
        is_open: state == StackState::Reviewing && services.jobs.holds_review(status.key()),
        can_compare: false,
        history: Vec::new(),
    };
    let shown = |file: &ChangedFile| {
        let is_whole = request.whole.contains(&file.path);
        stacks::file_diff(file, Style { ignores_whitespace: request.ignores_whitespace, is_whole })
    };
    let Scope::Stack(stack) = &scope else {
        let file = |path: &String| work_file(repo, path, request.whole.contains(path));
        view.files = view.paths.iter().map(file).collect();
        return Ok(view);
    };

    let mut files = repo.changes(&stack.base, &stack.tip).await?;
    view.paths =
        [MESSAGE_PATH.to_owned()].into_iter().chain(files.iter().map(|it| it.path.clone())).collect();
    let lineage = lineage(&status, stack);
    let earlier = lineage.iter().filter_map(|it| it.stack()).find(|seen| seen.tip != stack.tip);
    if let Some(earlier) = earlier.filter(|_| request.since_last_review) {
        files = stacks::since(&reviewed_changes(repo, earlier).await?, &files);
        files.insert(0, message_change(earlier, stack));
    }
    view.files = files.iter().map(shown).collect();
    view.can_compare = earlier.is_some();
    let others = lineage.into_iter().filter(|other| attempt.is_none_or(|own| own.id != other.id));
    view.history = others.map(past).collect();
    (view.commits, view.message) = (stack.commits.clone(), Some(stack.message.clone()));
    Ok(view)
}

fn lineage<'a>(status: &'a BranchStatus, stack: &Stack) -> Vec<&'a Attempt> {
    let current = stacks::successor(stack, &status.stacks);
    current.map(|current| status.reviews().lineage(current, &status.stacks)).unwrap_or_default()
}

async fn reviewed_changes(repo: &LocalRepo, seen: &Stack) -> Result<Vec<ChangedFile>> {
    if repo.commit(seen.tip.as_str()).await?.is_none() {
        let cause = format!("Git has pruned {}, the version that you reviewed.", seen.tip.short());
        return Err(Problem::blocked(cause, "Review the whole stack."));
    }
    repo.changes(&seen.base, &seen.tip).await
}

fn message_change(earlier: &Stack, now: &Stack) -> ChangedFile {
    let [before, after] = [earlier, now].map(|it| Some(Blob::file(format!("{}\n", it.message))));
    ChangedFile { path: MESSAGE_PATH.to_owned(), renamed_from: None, before, after, is_too_large: false }
}

/// A file of the work tree is no change, so each of its lines stands on both sides.
fn work_file(repo: &LocalRepo, path: &str, is_wanted: bool) -> FileDiff {
    let unread = FileDiff { path: path.to_owned(), ..FileDiff::default() };
    if !is_wanted {
        return unread;
    }
    match repo.work_file(path) {
        Err(problem) => FileDiff { note: Some(problem.cause), ..unread },
        Ok(file) => {
            let FileDiff { mut hunks, note, .. } = stacks::file_diff(&file, Style::default());
            hunks.iter_mut().flatten().for_each(|line| line.old = line.new);
            let note = note.map(|note| note.replace("New file.", "").trim().to_owned());
            FileDiff { hunks, note: note.filter(|note| !note.is_empty()), ..unread }
        }
    }
}

fn is_of(attempt: &Attempt, stack: &Stack) -> bool {
    attempt.stack().is_some_and(|seen| seen.commits == stack.commits)
}

fn title(scope: &Scope) -> String {
    match scope {
        Scope::Stack(stack) => stack.subject.clone(),
        Scope::Files { path, .. } if path.is_empty() => "All files".to_owned(),
        Scope::Files { path, .. } => path.clone(),
    }
}

/// Deleted notes come too, with no text, because their numbers are taken.
fn notes(attempt: &Attempt) -> Vec<NoteView> {
    attempt.notes.iter().map(|note| NoteView { html: to_html(&note.text), note: note.clone() }).collect()
}

fn past(attempt: &Attempt) -> PastReview {
    let Attempt { id, status, started_at, scope, .. } = attempt;
    PastReview {
        id: id.clone(),
        title: title(scope),
        status: *status,
        started_at: *started_at,
        notes: notes(attempt),
    }
}
