//! What a forge works out from git: a pull request's commits, where its threads point now, and diff hunks.

use std::path::Path;

use git2::{DiffOptions, Error, Oid, Patch, Repository, Sort};

use super::damaged;
use crate::model::{CommitId, LineRange, Place, Pull, PullState, Result, is_fixup_subject};

/// Brings an open pull request up to date with its repository.
pub fn refresh(pull: &mut Pull) -> Result<()> {
    let Some(head_repo) = pull.head_repo.as_ref().filter(|_| pull.state == PullState::Open) else {
        return Ok(());
    };
    let repo = Repository::open_bare(&head_repo.url);
    repo.and_then(|repo| follow_branch(&repo, pull)).map_err(|error| damaged(error.message()))
}

fn follow_branch(repo: &Repository, pull: &mut Pull) -> Result<(), Error> {
    let head = match repo.refname_to_id(&format!("refs/heads/{}", pull.head_branch)) {
        // GitHub closes a pull request whose branch is deleted.
        Err(error) if error.code() == git2::ErrorCode::NotFound => {
            pull.state = PullState::Closed;
            return Ok(());
        }
        head => head?,
    };
    let mut walk = repo.revwalk()?;
    walk.set_sorting(Sort::TOPOLOGICAL | Sort::REVERSE)?;
    walk.push(head)?;
    walk.hide_ref(&format!("refs/heads/{}", pull.base_branch))?;
    pull.commits = walk.map(|commit| commit.map(commit_id)).collect::<Result<_, _>>()?;
    pull.head = commit_id(head);
    (pull.fixups, pull.has_merge) = (0, false);
    for id in &pull.commits {
        let commit = repo.find_commit(id.as_str().parse()?)?;
        pull.has_merge |= commit.parent_count() > 1;
        pull.fixups += u32::from(is_fixup_subject(&String::from_utf8_lossy(commit.message_bytes())));
    }
    for place in pull.threads.iter_mut().map(|thread| &mut thread.place) {
        if let (Some(commit), Some(lines)) = (&place.original_commit, place.original_lines) {
            // A commit that was pushed away and pruned leaves its threads outdated.
            place.lines = moved(repo, place, commit, lines, head).unwrap_or_default();
            place.is_outdated = place.lines.is_none();
        }
    }
    Ok(())
}

/// Where `lines` of `commit` are at `head`, unless any of them changed.
fn moved(
    repo: &Repository,
    place: &Place,
    commit: &CommitId,
    lines: LineRange,
    head: Oid,
) -> Result<Option<LineRange>, Error> {
    let (old, new) = (file(repo, commit.as_str().parse()?, &place.path)?, file(repo, head, &place.path)?);
    let patch = diff(&old, &new, 0)?;
    let mut now = lines;
    for index in 0..patch.num_hunks() {
        let (hunk, _) = patch.hunk(index)?;
        // A hunk that only adds starts at the line before it.
        let first = hunk.old_start() + u32::from(hunk.old_lines() == 0);
        if first + hunk.old_lines() <= lines.start {
            let shift = |line: u32| (line + hunk.new_lines()).saturating_sub(hunk.old_lines());
            now = LineRange { start: shift(now.start), end: shift(now.end) };
        } else if first <= lines.end {
            return Ok(None);
        }
    }
    Ok(Some(now))
}

/// The hunk that holds `line` of `new`, down to that line. Absent if the diff does not show it.
pub fn hunk_to(old: &str, new: &str, line: u32) -> Result<Option<String>, Error> {
    let patch = diff(old, new, 3)?;
    for index in 0..patch.num_hunks() {
        let (hunk, length) = patch.hunk(index)?;
        let mut text = String::from_utf8_lossy(hunk.header()).into_owned();
        for row in 0..length {
            let row = patch.line_in_hunk(index, row)?;
            text.push(row.origin());
            text.push_str(&String::from_utf8_lossy(row.content()));
            if row.new_lineno() == Some(line) {
                return Ok(Some(text.trim_end_matches('\n').to_owned()));
            }
        }
    }
    Ok(None)
}

/// A file that the commit lacks is empty.
pub fn file(repo: &Repository, commit: Oid, path: &str) -> Result<String, Error> {
    let Ok(entry) = repo.find_commit(commit)?.tree()?.get_path(Path::new(path)) else {
        return Ok(String::new());
    };
    Ok(String::from_utf8_lossy(repo.find_blob(entry.id())?.content()).into_owned())
}

pub fn commit_id(commit: Oid) -> CommitId {
    CommitId(commit.to_string())
}

fn diff<'a>(old: &'a str, new: &'a str, context: u32) -> Result<Patch<'a>, Error> {
    let mut options = DiffOptions::new();
    Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(options.context_lines(context)))
}
