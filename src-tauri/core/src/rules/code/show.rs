//! Shows a patch: as lines for the window, and as a unified diff.

use std::collections::HashSet;

use super::text::{Change, Span, Text, changes, number};
use crate::model::{Blob, DiffLine, FileDiff, FileEdit};

const CONTEXT: usize = 3;
/// For a whole patch.
const MAX_SHOWN: usize = 20_000;
/// Longer lines are generated ones, where marks help nobody.
const MAX_MARKED_BYTES: usize = 1_000;

type Marks = Vec<(u32, u32)>;

/// A line of a hunk, by its index on each side.
#[derive(Clone, Copy)]
enum Row {
    Same(usize, usize),
    /// Each of these two also names the line that it is compared with word by word.
    Removed(usize, Option<usize>),
    Added(usize, Option<usize>),
}

/// A hunk's extent on both sides, and its rows.
fn hunks(changes: &[Change], old_length: usize) -> Vec<(Change, Vec<Row>)> {
    let groups = changes.chunk_by(|above, below| below.old.start - above.old.end <= 2 * CONTEXT);
    let hunk = |group: &[Change]| {
        let (first, last) = (group.first()?, group.last()?);
        let (above, below) = (first.old.start.min(CONTEXT), (old_length - last.old.end).min(CONTEXT));
        let extent = Change {
            old: first.old.start - above..last.old.end + below,
            new: first.new.start - above..last.new.end + below,
        };
        let same = |old: Span, new: usize| old.zip(new..).map(|(old, new)| Row::Same(old, new));
        let mut rows = Vec::new();
        let mut at = (extent.old.start, extent.new.start);
        for Change { old, new } in group {
            rows.extend(same(at.0..old.start, at.1));
            rows.extend(old.clone().map(|line| Row::Removed(line, new.clone().nth(line - old.start))));
            rows.extend(new.clone().map(|line| Row::Added(line, old.clone().nth(line - new.start))));
            at = (old.end, new.end);
        }
        rows.extend(same(at.0..extent.old.end, at.1));
        Some((extent, rows))
    };
    groups.filter_map(hunk).collect()
}

fn sides(edit: &FileEdit) -> [&[u8]; 2] {
    [&edit.before, &edit.after].map(|blob| blob.as_ref().map_or(&[][..], |blob| &blob.bytes))
}

fn is_binary(edit: &FileEdit) -> bool {
    sides(edit).iter().any(|bytes| bytes.contains(&0))
}

pub fn diff(patch: &[FileEdit]) -> Vec<FileDiff> {
    let mut room = MAX_SHOWN;
    patch.iter().filter(|edit| edit.before != edit.after).map(|edit| file_diff(edit, &mut room)).collect()
}

fn file_diff(edit: &FileEdit, room: &mut usize) -> FileDiff {
    let mut shown = FileDiff { path: edit.path.clone(), ..FileDiff::default() };
    let mut notes = file_notes(edit);
    if !is_binary(edit) {
        let [old, new] = sides(edit).map(Text::new);
        let found = changes(&old.whole_lines(), &new.whole_lines());
        shown.removed = number(found.iter().map(|change| change.old.len()).sum());
        shown.added = number(found.iter().map(|change| change.new.len()).sum());
        if edit.before.is_some() && edit.after.is_some() {
            notes.extend(unseen_changes(&old, &new, &found).into_iter().map(str::to_owned));
        }
        let mut left_off = 0;
        for (_, rows) in hunks(&found, old.lines.len()) {
            let count = rows.len().min(*room);
            *room -= count;
            left_off += rows.len() - count;
            if count > 0 {
                shown.hunks.push(rows[..count].iter().map(|&row| line(row, &old, &new)).collect());
            }
        }
        match left_off {
            0 => {}
            1 => notes.push("1 more line is not shown.".to_owned()),
            _ => notes.push(format!("{left_off} more lines are not shown.")),
        }
    }
    shown.note = (!notes.is_empty()).then(|| notes.join(" "));
    shown
}

fn file_notes(edit: &FileEdit) -> Vec<String> {
    let kind = |blob: &Blob| match blob.mode {
        0o120_000 => "symbolic link",
        0o160_000 => "submodule",
        0o100_755 => "executable file",
        _ => "file",
    };
    let mut notes = match (&edit.before, &edit.after) {
        (None, Some(after)) => vec![format!("New {}.", kind(after))],
        (Some(before), None) => vec![format!("Deleted {}.", kind(before))],
        (Some(before), Some(after)) if before.mode != after.mode => {
            vec![format!("Mode changed from {:o} to {:o}.", before.mode, after.mode)]
        }
        _ => Vec::new(),
    };
    if is_binary(edit) {
        notes.push("Binary content is not shown.".to_owned());
    }
    notes
}

/// Changes that leave the text of the lines as it was.
fn unseen_changes(old: &Text, new: &Text, found: &[Change]) -> Vec<&'static str> {
    let changes_endings = found.iter().any(|change| {
        let removed: HashSet<_> =
            change.old.clone().map(|line| (old.lines[line], old.endings[line].len())).collect();
        // LF is one byte long and CRLF two, so this looks for the same line with the other ending.
        change.new.clone().any(|line| removed.contains(&(new.lines[line], 3 - new.endings[line].len())))
    });
    let notes = [
        (changes_endings, "Line endings changed."),
        (
            old.lacks_final_newline() && !new.lacks_final_newline() && !new.lines.is_empty(),
            "Final newline added.",
        ),
        (!old.lacks_final_newline() && new.lacks_final_newline(), "No final newline."),
        (!old.has_bom && new.has_bom, "Byte order mark added."),
        (old.has_bom && !new.has_bom, "Byte order mark removed."),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

fn line(row: Row, old: &Text, new: &Text) -> DiffLine {
    let old_text = |index: usize| String::from_utf8_lossy(old.lines[index]);
    let new_text = |index: usize| String::from_utf8_lossy(new.lines[index]);
    let marks = |from, to| word_marks(&old_text(from), &new_text(to));
    let (old, new, text, marks) = match row {
        Row::Same(from, to) => (Some(from), Some(to), new_text(to), None),
        Row::Removed(from, to) => (Some(from), None, old_text(from), to.map(|to| marks(from, to).0)),
        Row::Added(to, from) => (None, Some(to), new_text(to), from.map(|from| marks(from, to).1)),
    };
    let counted = |index: Option<usize>| index.map(|index| number(index + 1));
    DiffLine {
        old: counted(old),
        new: counted(new),
        text: text.into_owned(),
        marks: marks.unwrap_or_default(),
    }
}

/// Lines that have little in common get no marks, which would cover nearly all of them.
fn word_marks(old: &str, new: &str) -> (Marks, Marks) {
    if old.len().max(new.len()) > MAX_MARKED_BYTES {
        return Default::default();
    }
    let (old, new) = (words(old), words(new));
    let found = changes(&old, &new);
    let weight = |words: &[&str]| words.iter().map(|word| word.trim().len()).sum::<usize>();
    let kept = weight(&old) - found.iter().map(|change| weight(&old[change.old.clone()])).sum::<usize>();
    if 3 * kept < weight(&old).min(weight(&new)) {
        return Default::default();
    }
    let mark = |words: &[&str], span: &Span| {
        let offset = |end: usize| number(words[..end].iter().map(|word| word.encode_utf16().count()).sum());
        (!span.is_empty()).then(|| (offset(span.start), offset(span.end)))
    };
    (
        found.iter().filter_map(|change| mark(&old, &change.old)).collect(),
        found.iter().filter_map(|change| mark(&new, &change.new)).collect(),
    )
}

/// Names and numbers stay whole, and every other character stands alone, as suits code.
fn words(mut line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = line.chars().next() {
        let name = line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len());
        let (word, rest) = line.split_at(name.max(first.len_utf8()));
        words.push(word);
        line = rest;
    }
    words
}

/// The patch as git writes it. Bytes that are not UTF-8 are replaced.
pub fn unified(patch: &[FileEdit]) -> String {
    patch.iter().filter(|edit| edit.before != edit.after).map(unified_file).collect()
}

fn unified_file(edit: &FileEdit) -> String {
    let (a, b) = (quoted(&format!("a/{}", edit.path)), quoted(&format!("b/{}", edit.path)));
    let mut out = format!("diff --git {a} {b}\n");
    match (&edit.before, &edit.after) {
        (None, Some(after)) => out += &format!("new file mode {:o}\n", after.mode),
        (Some(before), None) => out += &format!("deleted file mode {:o}\n", before.mode),
        (Some(before), Some(after)) if before.mode != after.mode => {
            out += &format!("old mode {:o}\nnew mode {:o}\n", before.mode, after.mode);
        }
        _ => {}
    }
    let a = if edit.before.is_some() { &a } else { "/dev/null" };
    let b = if edit.after.is_some() { &b } else { "/dev/null" };
    let [old, new] = sides(edit);
    if old == new {
        return out;
    }
    if is_binary(edit) {
        return out + &format!("Binary files {a} and {b} differ\n");
    }
    out += &format!("--- {a}\n+++ {b}\n");
    let [old, new] = [old, new].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    for (extent, rows) in hunks(&changes(&old, &new), old.len()) {
        let range = |span: &Span| format!("{},{}", span.start + usize::from(!span.is_empty()), span.len());
        out += &format!("@@ -{} +{} @@\n", range(&extent.old), range(&extent.new));
        for row in rows {
            let (sign, line) = match row {
                Row::Same(index, _) => (' ', old[index]),
                Row::Removed(index, _) => ('-', old[index]),
                Row::Added(index, _) => ('+', new[index]),
            };
            out.push(sign);
            out += &String::from_utf8_lossy(line);
            if !line.ends_with(b"\n") {
                out += "\n\\ No newline at end of file\n";
            }
        }
    }
    out
}

/// Git's quoting, so that a name cannot start a line of its own.
fn quoted(path: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.to_string(),
    };
    let escaped: String = path.chars().map(escape).collect();
    if escaped == path { escaped } else { format!("\"{escaped}\"") }
}
