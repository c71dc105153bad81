//! Applies the hunks of a `diff` block by their content.

use super::anchor::{CommentSite, commit_since};
use super::apply::{Applied, edit, open};
use super::diff_block::{DiffHunk, FileHunks, Row};
use super::fit::{Fit, Lines, Side};
use super::follow::Followed;
use super::suggestion::ambiguous;
use super::text::{Span, Text, collide, has_words, to_span};
use crate::model::{Blob, Branch, CommitId, FileEdit, History, Place, is_safe_path};

const CHANGES_NOTHING: &str = "The diff is the same as the commented code, so it changes nothing.";

pub fn apply(
    place: Option<&Place>,
    parts: &[FileHunks],
    branch: &Branch,
    history: &dyn History,
) -> Result<Applied, String> {
    let mut files: Vec<(Place, Vec<&DiffHunk>)> = Vec::new();
    for part in parts {
        let target = target(place, part.path, branch, history)?;
        match files.iter_mut().find(|(known, _)| known.path == target.path) {
            Some((_, pieces)) => pieces.extend(&part.hunks),
            None => files.push((target, part.hunks.iter().collect())),
        }
    }
    let (mut patch, mut commits) = (Vec::<FileEdit>::new(), Vec::new());
    for (place, pieces) in &files {
        let site = open(place, branch, history)?;
        if patch.iter().any(|edit| edit.path == site.path) {
            return Err(format!("The diff changes {} under two names.", site.path));
        }
        match apply_to_file(place, &site, pieces)? {
            Some(edit) => patch.push(edit),
            None => commits.push(commit_that_made(&site, pieces, branch, history)),
        }
    }
    if !patch.is_empty() {
        return Ok(Applied::Patch(patch));
    }
    let newest =
        branch.commits.iter().rev().find(|commit| commits.iter().flatten().any(|made| made == *commit));
    Ok(Applied::Already { commit: newest.cloned() })
}

/// The comment's own place, unless a header names another file.
fn target(
    place: Option<&Place>,
    named: Option<&str>,
    branch: &Branch,
    history: &dyn History,
) -> Result<Place, String> {
    let Some(named) = named else {
        return place.cloned().ok_or_else(|| "Neither the comment nor its diff names a file.".to_owned());
    };
    let bare = named.strip_prefix("b/").or(named.strip_prefix("a/")).unwrap_or(named);
    let exists = |path: &str| is_safe_path(path) && history.file(&branch.head, path).is_some();
    let path = if !exists(bare) && exists(named) { named } else { bare };
    let is_own =
        |place: &&Place| place.path == path || (!exists(path) && place.path.ends_with(&format!("/{path}")));
    Ok(place.filter(is_own).cloned().unwrap_or_else(|| Place { path: path.to_owned(), ..Place::default() }))
}

/// Nothing if every hunk is there already.
fn apply_to_file(
    place: &Place,
    site: &CommentSite,
    pieces: &[&DiffHunk],
) -> Result<Option<FileEdit>, String> {
    let text = Text::new(&site.blob.bytes);
    let mut search = Search::new(place, site, &text);
    let mut edits: Vec<(Span, Vec<Vec<u8>>)> = Vec::new();
    let (mut final_newline, mut has_made) = (None, false);
    for piece in pieces {
        if piece.rows.iter().all(Row::is_context) {
            if let [only] = search.head.fits(piece, Side::Old).as_slice() {
                search.previous_end = Some(only.span.end);
            }
        } else if let Some(fit) = search.place(piece)? {
            if fit.span.end == text.lines.len() {
                final_newline = piece.final_newline;
            }
            edits.extend(fit.edits(piece).ok_or_else(|| {
                format!("The diff's indentation cannot be matched to that of {}.", site.path)
            })?);
        } else {
            has_made = true;
        }
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    if edits.windows(2).any(|pair| collide(&pair[0].0, &pair[1].0)) {
        return Err(format!("Two hunks of the diff change the same lines of {}.", site.path));
    }
    let edits: Vec<(Span, Vec<&[u8]>)> =
        edits.iter().map(|(span, lines)| (span.clone(), lines.iter().map(Vec::as_slice).collect())).collect();
    let mut result = text.replace(&edits);
    if let Some(wanted) = final_newline {
        result.set_final_newline(wanted);
    }
    let bytes = result.to_bytes();
    if bytes == *site.blob.bytes {
        return if has_made { Ok(None) } else { Err(CHANGES_NOTHING.to_owned()) };
    }
    let written: Vec<&[u8]> = edits.into_iter().flat_map(|(_, lines)| lines).collect();
    edit(site, bytes, &written).map(Some)
}

fn commit_that_made(
    site: &CommentSite,
    pieces: &[&DiffHunk],
    branch: &Branch,
    history: &dyn History,
) -> Option<CommitId> {
    let counts = |blob: &Blob| {
        let lines = Lines::new(Text::new(&blob.bytes).lines);
        pieces.iter().map(|piece| lines.fits(piece, Side::New).len()).collect::<Vec<_>>()
    };
    let at_head = counts(&site.blob);
    let holds = |blob: Option<&Blob>| {
        blob.is_some_and(|blob| counts(blob).iter().zip(&at_head).all(|(then, now)| then >= now))
    };
    commit_since(&site.path, branch, history, &holds)
}

/// Chooses among the places where hunks fit in one file.
struct Search<'a> {
    path: &'a str,
    head: Lines<'a>,
    /// What the reviewer saw, with the commented lines.
    seen: Option<(Lines<'a>, Span)>,
    /// Where the comment points today.
    hint: Option<Span>,
    /// The commented lines are not known to stand at the head.
    has_lost_comment: bool,
    previous_end: Option<usize>,
}

impl<'a> Search<'a> {
    fn new(place: &Place, site: &'a CommentSite, text: &Text<'a>) -> Self {
        let original =
            site.original.as_ref().map(|(blob, span)| (Text::new(&blob.bytes).lines, span.clone()));
        let seen = original.or_else(|| site.hunk.as_ref().map(|hunk| (hunk.bytes(), hunk.span())));
        let (hint, has_lost_comment) = match &site.followed {
            Some(Followed::At(span)) => (Some(span.clone()), false),
            Some(Followed::Changed(span)) => (Some(span.clone()), true),
            Some(Followed::Ambiguous(_)) => (None, true),
            None => (place.best_lines().and_then(|range| to_span(range, text.lines.len())), false),
        };
        let seen = seen.map(|(lines, span)| (Lines::new(lines), span));
        Self {
            path: &site.path,
            head: Lines::new(text.lines.clone()),
            seen,
            hint,
            has_lost_comment,
            previous_end: None,
        }
    }

    /// Where the hunk goes, or nothing if it is there already.
    fn place(&mut self, piece: &DiffHunk) -> Result<Option<Fit<'a>>, String> {
        let path = self.path;
        if piece.rows.iter().all(|row| matches!(row, Row::Added(_)) || row.is_blank_context()) {
            return Err("The diff adds lines, with no context to show where they go.".to_owned());
        }
        let mut pending = self.head.fits(piece, Side::Old);
        let mut made = if can_prove(piece) { self.head.fits(piece, Side::New) } else { Vec::new() };
        // A hunk that adds at its edge still fits once it is made, and one that shortens looks made before.
        let within = |inner: &Fit, outers: &[Fit]| {
            let before = &outers[..outers.partition_point(|outer| outer.span.start <= inner.span.start)];
            before.last().is_some_and(|outer| inner.span.end <= outer.span.end)
        };
        made.retain(|fit| !within(fit, &pending));
        pending.retain(|fit| !within(fit, &made));

        let mut was_on_comment = false;
        let mut is_new = true;
        if let Some((seen, commented)) = &self.seen {
            was_on_comment = seen.fits(piece, Side::Old).iter().any(|fit| collide(&fit.span, commented));
            is_new = seen.fits(piece, Side::New).len() < self.head.fits(piece, Side::New).len();
        }
        let is_hinted = |fit: &Fit| self.hint.as_ref().is_some_and(|hint| collide(&fit.span, hint));
        if pending.iter().any(is_hinted) || (was_on_comment && self.has_lost_comment) {
            // Where the reviewer's own copy has changed, another copy is not what they meant.
            pending.retain(is_hinted);
        } else if made.iter().any(is_hinted) && (is_new || pending.is_empty()) {
            pending.clear();
        }
        if pending.is_empty() {
            let is_made = made.iter().any(is_hinted) || (made.len() == 1 && !was_on_comment);
            return match (is_made, is_new) {
                (true, true) => Ok(None),
                (true, false) => {
                    Err(format!("The diff's new text was already in {path} when the comment was written."))
                }
                (false, _) if was_on_comment => {
                    Err(format!("The commented lines of {path} have changed since the diff was written."))
                }
                (false, _) => Err(format!("The lines that the diff builds on are not in {path}.")),
            };
        }

        let tie_breaks: [&dyn Fn(&Fit) -> bool; 3] = [
            &|fit| piece.stated_line == Some(fit.span.start + 1),
            &|fit| self.previous_end.is_some_and(|end| fit.span.start >= end),
            &|fit| fit.is_exact(),
        ];
        for prefers in tie_breaks {
            if pending.iter().any(prefers) {
                pending.retain(prefers);
            }
        }
        if pending.len() > 1 {
            let spans: Vec<Span> = pending.into_iter().map(|fit| fit.span).collect();
            return Err(ambiguous("The text that the diff changes", path, &spans));
        }
        self.previous_end = pending.first().map(|fit| fit.span.end);
        Ok(pending.pop())
    }
}

/// Lines that are removed at a hunk's edge leave no trace that would show them gone.
fn can_prove(piece: &DiffHunk) -> bool {
    let mut runs = piece.rows.split(Row::is_context);
    let only_removes = |run: &[Row]| !run.is_empty() && run.iter().all(|row| matches!(row, Row::Removed(_)));
    let new: Vec<&[u8]> = Side::New.rows(piece).iter().map(|(text, _)| *text).collect();
    has_words(&new) && !runs.next().is_some_and(only_removes) && !runs.next_back().is_some_and(only_removes)
}
