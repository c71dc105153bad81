//! Tells code that was deleted from code that was edited or moved.

use std::collections::HashSet;

use super::anchor::{commit_since, file_at_head};
use super::text::{Text, bordering, changes, find, has_words, to_span};
use crate::model::{Blob, Branch, CommitId, History, Place, is_safe_path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removal {
    pub is_whole_file: bool,
    /// The pull request's commit that deleted it. A force push can leave none.
    pub commit: Option<CommitId>,
}

/// Proof that the commented code was deleted since the comment, with nothing written in its place and
/// no sign of it in any changed file. It takes the commit that the reviewer saw.
pub fn removal(place: &Place, branch: &Branch, history: &dyn History) -> Option<Removal> {
    let seen_in =
        place.original_commit.as_ref().filter(|_| !place.on_old_side && is_safe_path(&place.path))?;
    // Lines that were not read cannot be looked for elsewhere.
    let original = history.file(seen_in, &place.path).filter(|file| file.unread.is_none())?;
    let old = Text::new(&original.bytes).lines;
    let span = match place.original_lines {
        Some(range) => to_span(range, old.len())?,
        None => 0..old.len(),
    };
    let text = &old[span.clone()];
    if !has_words(text) {
        return None;
    }

    let now = file_at_head(&place.path, Some(seen_in), branch, history);
    if let Some((_, blob)) = &now {
        let found = changes(&old, &Text::new(&blob.bytes).lines);
        let [change] = bordering(&found, &span) else { return None };
        if !change.new.is_empty() || span.start < change.old.start || change.old.end < span.end {
            return None;
        }
    }

    // Moved code is often touched up, so any new line that starts like one of these is reason for doubt.
    let wanted: HashSet<_> = text.iter().filter_map(|line| opening(line)).collect();
    let count = |lines: &[&[u8]]| {
        lines.iter().filter_map(|line| opening(line)).filter(|words| wanted.contains(words)).count()
    };
    let count_in = |commit, path: &str| {
        history.file(commit, path).map_or(0, |blob| count(&Text::new(&blob.bytes).lines))
    };
    let own_path = now.as_ref().map_or(&place.path, |(path, _)| path);
    let has_gained = |path: &String| {
        let before = if path == own_path { count(&old) - count(text) } else { count_in(seen_in, path) };
        let is_unread = history.file(&branch.head, path).is_some_and(|blob| blob.unread.is_some());
        is_unread || count_in(&branch.head, path) > before
    };
    let changed = history.changed(seen_in, &branch.head)?;
    if changed.iter().any(has_gained) {
        return None;
    }

    let copies = |blob: &Blob| find(&Text::new(&blob.bytes).lines, text).len();
    let left = now.as_ref().map_or(0, |(_, blob)| copies(blob));
    let commit = commit_since(own_path, branch, history, &|blob| blob.map_or(0, copies) <= left);
    Some(Removal { is_whole_file: now.is_none(), commit })
}

/// A line's first two words.
fn opening(line: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
    let mut words = line.split(is_separator).filter(|word| !word.is_empty()).map(<[u8]>::to_vec);
    Some((words.next()?, words.next().unwrap_or_default()))
}
