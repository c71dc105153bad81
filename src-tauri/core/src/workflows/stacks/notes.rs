//! A finished review's notes as items of the inbox.

use crate::git::ChangedFile;
use crate::model::{Attempt, Author, Finding, LineRange, MESSAGE_PATH, Note, Place};
use crate::reading::{self, Posted};

/// How many lines above a note help to find its place again.
const CONTEXT: u32 = 3;

/// `files` holds the files that the notes are on, as they were reviewed.
pub fn findings(attempt: &Attempt, files: &[ChangedFile], author: &Author) -> Vec<Finding> {
    let finding = |note: &Note| {
        let read = reading::read(&note.text, author, Posted::Thread).whole;
        let about = attempt.stack().and_then(|stack| {
            let what = match note.path.as_deref() {
                None => "the whole of",
                Some(MESSAGE_PATH) => "the message of",
                Some(_) => return None,
            };
            Some(format!("\n\nOn {what} {}, “{}”.", stack.original().short(), stack.subject))
        });
        let place = note.path.as_ref().filter(|path| *path != MESSAGE_PATH).map(|path| Place {
            path: path.clone(),
            original_lines: note.lines,
            original_commit: attempt.stack().map(|stack| stack.tip.clone()),
            on_old_side: note.on_old_side,
            diff_hunk: (files.iter().find(|file| &file.path == path).zip(note.lines))
                .and_then(|(file, lines)| hunk(file, lines, note.on_old_side))
                .unwrap_or_default(),
            ..Place::default()
        });
        Finding {
            id: attempt.item_id(note),
            source: author.login.clone(),
            title: read.title,
            body: format!("{}{}", note.text.trim(), about.unwrap_or_default()),
            place,
            severity: read.severity,
            change: read.change,
            target: attempt.stack().map(|stack| stack.original().clone()),
            is_ordinary: attempt.stack().is_none(),
            created_at: attempt.started_at,
            ..Finding::default()
        }
    };
    attempt.notes.iter().map(finding).collect()
}

/// The noted lines as a forge would keep them, so that they are found even when their commit is gone.
fn hunk(file: &ChangedFile, lines: LineRange, on_old_side: bool) -> Option<String> {
    let (blob, sign) = if on_old_side { (&file.before, '-') } else { (&file.after, ' ') };
    let text = String::from_utf8_lossy(&blob.as_ref()?.bytes);
    let first = lines.start.saturating_sub(CONTEXT).max(1);
    let rows = text.lines().take(lines.end as usize).skip(first as usize - 1);
    Some(rows.fold(format!("@@ -{first} +{first} @@"), |hunk, row| format!("{hunk}\n{sign}{row}")))
}
