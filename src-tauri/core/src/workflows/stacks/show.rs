//! What a review shows: a file's diff in the chosen style, and what changed since an earlier review.

use std::collections::BTreeSet;

use crate::git::ChangedFile;
use crate::model::{Blob, DiffLine, FileDiff, FileEdit};
use crate::rules::code;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub ignores_whitespace: bool,
    /// Shows the unchanged lines too.
    pub is_whole: bool,
}

pub fn file_diff(file: &ChangedFile, style: Style) -> FileDiff {
    let compared = |blob: &Option<Blob>| {
        let mut blob = blob.clone()?;
        if style.ignores_whitespace && blob.is_text_file() {
            blob.bytes = blob.bytes.split_inclusive(|byte| *byte == b'\n').flat_map(squeezed).collect();
        }
        Some(blob)
    };
    let edit =
        FileEdit { path: file.path.clone(), before: compared(&file.before), after: compared(&file.after) };
    let mut diff =
        code::diff(&[edit]).pop().unwrap_or(FileDiff { path: file.path.clone(), ..FileDiff::default() });
    let [before, after] = [&file.before, &file.after].map(lines);
    if style.ignores_whitespace {
        for line in diff.hunks.iter_mut().flatten() {
            let (side, number) = if line.new.is_some() { (&after, line.new) } else { (&before, line.old) };
            line.text = number.and_then(|number| side.get(number as usize - 1)).cloned().unwrap_or_default();
            line.marks.clear();
        }
    }
    if style.is_whole && file.before.is_some() && !after.is_empty() {
        diff.hunks = vec![with_unchanged(diff.hunks.concat(), &after)];
    }
    let is_only_spacing = diff.added + diff.removed == 0 && diff.note.is_none() && file.before != file.after;
    let notes = [
        file.renamed_from.as_ref().map(|name| format!("Renamed from {name}.")),
        diff.note.take(),
        file.is_too_large.then(|| "It is over 4 MB, so its lines are not shown.".to_owned()),
        is_only_spacing.then(|| "Only whitespace changed.".to_owned()),
    ];
    diff.note = notes.into_iter().flatten().reduce(|all, note| format!("{all} {note}"));
    diff
}

/// How `now` differs from the changes that were reviewed. What a rebase brought in is left out, unless it
/// touches the reviewed lines.
pub fn since(reviewed: &[ChangedFile], now: &[ChangedFile]) -> Vec<ChangedFile> {
    let paths: BTreeSet<&String> = reviewed.iter().chain(now).map(|file| &file.path).collect();
    let compare = |path: &String| {
        let [old, new] = [reviewed, now].map(|files| files.iter().find(|file| &file.path == path));
        let (before, after) = match (old, new) {
            (Some(old), Some(new)) => (rebased(old, &new.before), new.after.clone()),
            (Some(old), None) => (old.after.clone(), old.before.clone()),
            (None, new) => return new.cloned(),
        };
        let is_too_large = old.iter().chain(&new).any(|file| file.is_too_large);
        (before != after || is_too_large).then(|| ChangedFile {
            path: path.clone(),
            renamed_from: None,
            before,
            after,
            is_too_large,
        })
    };
    paths.into_iter().filter_map(compare).collect()
}

fn rebased(file: &ChangedFile, base: &Option<Blob>) -> Option<Blob> {
    let edit = FileEdit { path: file.path.clone(), before: file.before.clone(), after: file.after.clone() };
    match code::replay(&vec![edit], &|_| base.clone()) {
        Ok(mut edits) => edits.pop().map_or_else(|| base.clone(), |edit| edit.after),
        Err(_) => file.after.clone(),
    }
}

fn squeezed(line: &[u8]) -> impl Iterator<Item = u8> {
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).chain(*b"\n")
}

fn lines(blob: &Option<Blob>) -> Vec<String> {
    let text = blob.as_ref().filter(|blob| !blob.bytes.contains(&0)).map(Blob::lossy_text);
    text.unwrap_or_default().lines().map(str::to_owned).collect()
}

fn with_unchanged(shown: Vec<DiffLine>, after: &[String]) -> Vec<DiffLine> {
    let mut all = Vec::new();
    let (mut old, mut new) = (1, 1);
    for line in shown.into_iter().map(Some).chain([None]) {
        let is_due =
            |old: u32, new: u32| line.as_ref().is_some_and(|it| it.old == Some(old) || it.new == Some(new));
        while let Some(text) = after.get(new as usize - 1).filter(|_| !is_due(old, new)) {
            all.push(DiffLine { old: Some(old), new: Some(new), text: text.clone(), marks: Vec::new() });
            (old, new) = (old + 1, new + 1);
        }
        if let Some(line) = line {
            (old, new) = (line.old.map_or(old, |it| it + 1), line.new.map_or(new, |it| it + 1));
            all.push(line);
        }
    }
    all
}
