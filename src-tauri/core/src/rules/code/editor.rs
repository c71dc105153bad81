//! Carries a file into the editor, which knows only LF and UTF-8, and back with nothing else changed.

use super::text::{Text, changes};
use crate::model::{Blob, FILE_MODE};

/// The text with LF endings and no BOM, or nothing if the file is not UTF-8 text.
pub fn to_editor(blob: &Blob) -> Option<String> {
    if !blob.is_text_file() {
        return None;
    }
    let text = str::from_utf8(&blob.bytes).ok()?;
    Some(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n"))
}

/// Restores the BOM and the mode. Unchanged lines keep their endings, and new ones take their neighbour's.
pub fn from_editor(original: Option<&Blob>, text: &str) -> Blob {
    let mut old = Text::new(original.map_or(&[], |blob| &blob.bytes));
    // The typed text alone decides about the final newline.
    old.set_final_newline(true);
    let lines: Vec<&[u8]> = text.split_terminator('\n').map(str::as_bytes).collect();
    let edits: Vec<_> = changes(&old.lines, &lines)
        .into_iter()
        .map(|change| {
            // Pasted text can bring its own CRLF.
            let new = lines[change.new].iter().map(|line| line.strip_suffix(b"\r").unwrap_or(line));
            (change.old, new.collect())
        })
        .collect();
    let mut new = old.replace(&edits);
    new.set_final_newline(text.ends_with('\n'));
    Blob { bytes: new.to_bytes(), mode: original.map_or(FILE_MODE, |blob| blob.mode) }
}
