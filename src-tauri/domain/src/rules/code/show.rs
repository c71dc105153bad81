//! Shows a patch: as lines for the window, and as a unified diff.

use std::collections::{HashMap, HashSet};

use super::marks::Marker;
use super::text::{Change, Span, Text, changes, number};
use crate::model::{Blob, DiffLine, EXECUTABLE_MODE, FileDiff, FileEdit, LINK_MODE, SUBMODULE_MODE};

const CONTEXT: usize = 3;
/// For a whole patch. A file's note counts the lines beyond it.
const MAX_SHOWN: usize = 100_000;

/// A line of a hunk, by its index on each side.
#[derive(Clone, Copy)]
enum Row {
    Same(usize, usize),
    /// It also names the added line that it is compared with word by word.
    Removed(usize, Option<usize>),
    Added(usize),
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
            rows.extend(new.clone().map(Row::Added));
            at = (old.end, new.end);
        }
        rows.extend(same(at.0..extent.old.end, at.1));
        Some((extent, rows))
    };
    groups.filter_map(hunk).collect()
}

fn sides(edit: &FileEdit) -> [&[u8]; 2] {
    [&edit.before, &edit.after].map(|blob| blob.as_ref().map_or(&[][..], |blob| &blob.bytes[..]))
}

fn is_binary(edit: &FileEdit) -> bool {
    sides(edit).iter().any(|bytes| bytes.contains(&0))
}

pub fn diff(patch: &[FileEdit]) -> Vec<FileDiff> {
    let (mut room, mut marker) = (MAX_SHOWN, Marker::default());
    let changed = patch.iter().filter(|edit| edit.before != edit.after);
    changed.map(|edit| file_diff(edit, &mut room, &mut marker)).collect()
}

fn file_diff(edit: &FileEdit, room: &mut usize, marker: &mut Marker) -> FileDiff {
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
                shown.hunks.push(lines(&rows[..count], &old, &new, marker));
            }
        }
        match left_off {
            0 => shown.length = number(new.lines.len()),
            1 => notes.push("1 more line is not shown.".to_owned()),
            _ => notes.push(format!("{left_off} more lines are not shown.")),
        }
    }
    shown.note = (!notes.is_empty()).then(|| notes.join(" "));
    shown
}

fn file_notes(edit: &FileEdit) -> Vec<String> {
    let kind = |blob: &Blob| match blob.mode {
        LINK_MODE => "symbolic link",
        SUBMODULE_MODE => "submodule",
        EXECUTABLE_MODE => "executable file",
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
        let too_large = edit.unread().and_then(Blob::unread_note);
        notes.push(too_large.unwrap_or_else(|| "Binary content is not shown.".to_owned()));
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
    let (lacked, lacks) = (old.lacks_final_newline(), new.lacks_final_newline());
    let notes = [
        (changes_endings, "Line endings changed."),
        (lacked && !lacks && !new.lines.is_empty(), "Final newline added."),
        (!lacked && lacks, "No final newline."),
        (!old.has_bom && new.has_bom, "Byte order mark added."),
        (old.has_bom && !new.has_bom, "Byte order mark removed."),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

fn lines(rows: &[Row], old: &Text, new: &Text, marker: &mut Marker) -> Vec<DiffLine> {
    let old_text = |index: usize| String::from_utf8_lossy(old.lines[index]);
    let new_text = |index: usize| String::from_utf8_lossy(new.lines[index]);
    let counted = |index: Option<usize>| index.map(|index| number(index + 1));
    // A removed line comes before its partner, and leaves that line's marks here.
    let mut partners = HashMap::new();
    let line = |&row: &Row| {
        let (old, new, text, marks) = match row {
            Row::Same(from, to) => (Some(from), Some(to), new_text(to), None),
            Row::Removed(from, to) => {
                let marks = to.map(|to| {
                    let (own, other) = marker.marks(&old_text(from), &new_text(to));
                    partners.insert(to, other);
                    own
                });
                (Some(from), None, old_text(from), marks)
            }
            Row::Added(to) => (None, Some(to), new_text(to), partners.remove(&to)),
        };
        DiffLine {
            old: counted(old),
            new: counted(new),
            text: text.into_owned(),
            marks: marks.unwrap_or_default(),
        }
    };
    rows.iter().map(line).collect()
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
                Row::Added(index) => ('+', new[index]),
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
