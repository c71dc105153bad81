//! An item's code: the lines at the head, the analysis's citations, and the fix.

use crate::board::{Board, Fixes, Item, Relations, ResolvedFix, fix_reply};
use crate::git::Reader;
use crate::log::Log;
use crate::model::{
    Blob, Branch, Built, CommitId, FixOutcome, History, LineRange, Place, Problem, ProblemCode, Result,
    patch_version,
};
use crate::rules::code::{self, Anchor};
use crate::services::Services;
use crate::wire::{Citation, CitedCode, CodeView, Excerpt, FixView, ShowCode};

/// More than anyone reads in an excerpt. The editor shows the whole file.
const MAX_LINES: u32 = 400;
const MAX_LINE_CHARS: usize = 2000;
/// The lines shown on each side of a cited one.
const CONTEXT: u32 = 60;

pub async fn item_code(services: &Services, request: ShowCode) -> Result<CodeView> {
    let board = services.boards.load(&request.pull)?;
    let item = board.item(&request.id)?;
    let place = item.feedback.place.as_ref();
    let evidence = item.analysis().map(|analysis| analysis.evidence.as_slice()).unwrap_or_default();
    if item.is_conflict() || place.is_none() && evidence.is_empty() && !board.has_fix(item) {
        return Ok(CodeView::default());
    }
    let (repo, branch, problem) = match services.clones.branch(&board, &Log::silent()).await {
        Ok((repo, branch)) => (repo, branch, None),
        Err(problem) => match services.clones.last_branch(&board).await {
            Some((repo, branch)) => (repo, branch, Some(problem)),
            None => {
                let excerpt = place.and_then(|place| as_written(place, None));
                return Ok(CodeView { excerpt, problem: Some(problem), ..CodeView::default() });
            }
        },
    };
    let history = repo.history()?;
    let cite = |evidence: &crate::model::Evidence| Citation {
        is_verified: lines_of(&history, &branch.head, &evidence.path)
            .and_then(|lines| lines.into_iter().nth(evidence.line.checked_sub(1)? as usize))
            .is_some_and(|line| line.contains(evidence.quote.trim())),
        path: evidence.path.clone(),
        line: evidence.line,
        quote: evidence.quote.clone(),
        note: evidence.note.clone(),
    };
    let built =
        services.boards.settled_build(&board).filter(|built| built.head == branch.head && item.is_fix());
    let mut excerpt = place.and_then(|place| {
        let shown = excerpt(place, &branch, &history, request.context)?;
        // Only lines that are no longer as they were have a note, so the others cost no diff.
        let changes = shown.note.as_ref().and_then(|_| code::changed_since(place, &branch, &history));
        Some(Excerpt { changes, ..shown })
    });
    let mut last_change = None;
    if let Some(excerpt) = excerpt.as_mut().filter(|it| item.check.is_some() && !it.lines.is_empty()) {
        last_change = super::check::last_change(&repo, &branch, excerpt)?;
        excerpt.note = excerpt.note.as_ref().map(|_| "This code has changed since the check ran.".to_owned());
    }
    Ok(CodeView {
        excerpt,
        last_change,
        evidence: evidence.iter().map(cite).collect(),
        has_earlier_suggestion: board.earlier_suggestion(item, &branch, &history).is_some(),
        fix: fix_view(&board, item, &branch, &history, built.as_ref(), request.known_diff.as_deref()),
        related: Relations { board: &board, branch: &branch, history: &history }.of(item),
        problem,
    })
}

fn fix_view(
    board: &Board,
    item: &Item,
    branch: &Branch,
    history: &Reader,
    built: Option<&Built>,
    known_diff: Option<&str>,
) -> Option<FixView> {
    if !board.has_fix(item) || item.executed_at.is_some() {
        return None;
    }
    let fixes = Fixes::derive(board, &board.fix_group(item), branch, history);
    let (owner, fix) = fixes.of(item.id())?;
    let commits = history.commits(branch);
    let info = |id: &CommitId| commits.iter().find(|commit| &commit.id == id).cloned();
    let mut view = FixView {
        source: fix.source,
        proposed_by: board.fix_holder(item).work.fix_proposed_by().map(str::to_owned),
        has_proposal: board.has_proposal(item),
        has_previous: board.holder_of_previous(item).is_some(),
        diff: Vec::new(),
        diff_version: None,
        digest: fix.change.digest(),
        commit: None,
        message: None,
        joins: Vec::new(),
        held: None,
        summary: board.summary(item).map(str::to_owned),
        reply: fix_reply(board, item, (owner, fix), None),
    };
    match &fix.change {
        ResolvedFix::Patch(patch) => {
            view.diff_version = Some(patch_version(patch));
            if view.diff_version.as_deref() != known_diff {
                view.diff = code::diff(patch);
            }
        }
        ResolvedFix::OnBranch(commit) => {
            view.commit = info(commit);
            view.reply = item.confirmed_reply().unwrap_or(view.reply);
        }
        ResolvedFix::Reword { commit, message } => {
            (view.commit, view.message) = (info(commit), Some(message.clone()))
        }
        ResolvedFix::Held(held) => view.held = Some(held.clone()),
        ResolvedFix::Shared(_) => {}
    }
    let committer = match built.and_then(|built| built.outcomes.get(owner)) {
        Some(FixOutcome::SameAs { item }) => item,
        Some(_) | None => owner,
    };
    match built.and_then(|built| Some((built, built.outcomes.get(committer)?))) {
        Some((built, FixOutcome::Committed { span, .. })) => {
            let own = built.commits.iter().filter(|commit| commit.items.contains(committer));
            view.joins = own.filter_map(|commit| info(commit.target.as_ref()?)).collect();
            view.reply = fix_reply(board, item, (owner, fix), history.patch(span).as_ref());
        }
        Some((_, FixOutcome::Held(held))) => view.held = Some(held.clone()),
        Some((_, FixOutcome::SameAs { .. } | FixOutcome::OnBranch)) | None => {}
    }
    view.held = board.agent_hold(item).or(view.held);
    Some(view)
}

fn excerpt(place: &Place, branch: &Branch, history: &Reader, context: u32) -> Option<Excerpt> {
    let (path, marked, note) = match code::locate(place, branch, history) {
        Anchor::At { path, lines } => {
            let note = (path != place.path)
                .then(|| format!("The file was {} when the comment was written.", place.path));
            (path, lines, note)
        }
        Anchor::Changed { path, near } => {
            let note = match place.on_old_side {
                true => "The comment is on lines that this pull request removes.",
                false => {
                    "These lines have changed since. This is the code as it was when the comment was written."
                }
            };
            if let Some(excerpt) = as_written(place, Some(note)) {
                return Some(excerpt);
            }
            (path, Some(near), Some("These lines have changed since the comment was written.".to_owned()))
        }
        Anchor::Ambiguous { path, candidates } => {
            let note =
                format!("The commented text now stands in {} places. This is the first.", candidates.len());
            (path, candidates.first().copied(), Some(note))
        }
        Anchor::FileGone => return as_written(place, Some("The file is gone. This is the code as it was.")),
        Anchor::Unknown { path } => (
            path,
            place.best_lines(),
            Some("The line numbers are the reviewer's, and may have moved.".to_owned()),
        ),
    };
    if let Some(note) = history.file(&branch.head, &path).and_then(|file| file.unread_note()) {
        let (commit, first_line) = (Some(branch.head.clone()), 1);
        return as_written(place, Some(&note)).or(Some(Excerpt {
            path,
            commit,
            first_line,
            note: Some(note),
            ..Excerpt::default()
        }));
    }
    let shown = at_head(history, branch, path, marked, context);
    shown.map(|shown| Excerpt { note, ..shown }).or_else(|| as_written(place, None))
}

pub fn at_head(
    history: &Reader,
    branch: &Branch,
    path: String,
    marked: Option<LineRange>,
    context: u32,
) -> Option<Excerpt> {
    let lines = lines_of(history, &branch.head, &path)?;
    let total = lines.len() as u32;
    let marked = marked.filter(|marked| marked.start <= total);
    let around = marked.unwrap_or(LineRange { start: 1, end: context.max(1) });
    let first_line = around.start.saturating_sub(context).max(1);
    let last = around.end.saturating_add(context).min(total).min(first_line + MAX_LINES);
    let shown = lines.into_iter().take(last as usize).skip(first_line as usize - 1);
    Some(Excerpt {
        path,
        commit: Some(branch.head.clone()),
        first_line,
        lines: shown.map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect(),
        marked,
        has_more: (first_line > 1 || last < total) && last < first_line + MAX_LINES,
        note: None,
        changes: None,
    })
}

fn as_written(place: &Place, note: Option<&str>) -> Option<Excerpt> {
    let (first_line, lines, marked) = code::hunk_excerpt(place)?;
    let (path, note) = (place.path.clone(), note.map(str::to_owned));
    Some(Excerpt {
        path,
        commit: None,
        first_line,
        lines,
        marked: Some(marked),
        has_more: false,
        note,
        changes: None,
    })
}

pub fn lines_of(history: &Reader, commit: &CommitId, path: &str) -> Option<Vec<String>> {
    text_lines(history.file(commit, path))
}

pub fn text_lines(file: Option<Blob>) -> Option<Vec<String>> {
    Some(file.filter(Blob::is_text_file)?.lossy_text().lines().map(str::to_owned).collect())
}

/// The lines around a citation, at the head.
pub async fn cited_code(services: &Services, request: CitedCode) -> Result<Excerpt> {
    let CitedCode { pull, path, line } = request;
    let board = services.boards.load(&pull)?;
    let (repo, branch) = services.clones.known_branch(&board).await?;
    let history = repo.history()?;
    let marked = Some(LineRange { start: line, end: line });
    at_head(&history, &branch, path.clone(), marked, CONTEXT).ok_or_else(|| {
        if let Some(note) = history.file(&branch.head, &path).and_then(|file| file.unread_note()) {
            return Problem::blocked(note, "Look at it in your own clone.");
        }
        let cause = format!("{path} is not a text file at the pull request's head.");
        Problem::new(ProblemCode::NotFound, cause, "Analyse again, since the branch has changed.")
    })
}
