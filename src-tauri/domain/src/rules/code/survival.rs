//! Whether a fix is still there after the changes that came later.
//!
//! Where its lines have changed it goes by words, so that a later fix to another part of a line takes nothing away.

use super::replay::{merge, missing_edits};
use super::text::changes;
use crate::model::{Blob, FileEdit};

/// Whether `current` holds all that the edit did.
pub fn is_kept(edit: &FileEdit, current: Option<&Blob>) -> bool {
    let has_its_lines = merge(edit, current).is_ok_and(|again| again.as_ref() == current);
    has_its_lines
        || current != edit.before.as_ref()
            && current.is_some() == edit.after.is_some()
            && missing(edit, current).is_some_and(|(missing, _)| missing == 0)
}

/// Whether `current` holds nothing of the edit. A formatter may have reworded an edit that it kept.
pub fn is_undone(edit: &FileEdit, current: Option<&Blob>) -> bool {
    current == edit.before.as_ref()
        || missing(edit, current).is_some_and(|(missing, all)| all > 0 && missing == all)
}

/// How many of the edit's changes `current` lacks, and how many there are. None if one was overwritten.
fn missing(edit: &FileEdit, current: Option<&Blob>) -> Option<(usize, usize)> {
    let [before, after, current] = [edit.before.as_ref(), edit.after.as_ref(), current].map(words);
    Some((missing_edits(&before, &after, &current).ok()?.len(), changes(&before, &after).len()))
}

fn words(file: Option<&Blob>) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let pieces =
        file.into_iter().flat_map(|file| file.bytes.chunk_by(move |a, b| is_letter(a) && is_letter(b)));
    pieces.filter(|piece| !piece[0].is_ascii_whitespace()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_kept_until_its_own_words_change() {
        let file = |text: &str| Blob::file(text.as_bytes().to_vec());
        let edit = FileEdit {
            path: "a.js".into(),
            before: Some(file("open();\nwait(timer, 5);\nclose();\n")),
            after: Some(file("open();\nwait(timer, 30);\nclose();\n")),
        };
        for (current, kept, undone) in [
            ("open();\nwait(timer, 30);\nclose();\n", true, false),
            ("open();\nawait wait(clock, 30);\nshut();\n", true, false),
            ("open();\n  wait(\n timer, 30\n);\nclose();\n", true, false),
            ("open();\nwait(timer, 3000);\nclose();\n", false, false),
            ("open();\nwait(timer, 5);\nshut();\n", false, true),
        ] {
            let now = file(current);
            assert_eq!(
                (is_kept(&edit, Some(&now)), is_undone(&edit, Some(&now))),
                (kept, undone),
                "{current}"
            );
        }
        assert!(!is_kept(&edit, None));
    }
}
