//! Carries a file into the editor, which knows only LF and UTF-8, and back with nothing else changed.

use super::text::{Text, bordering, carry_gap, changes, to_range, to_span};
use crate::model::{Blob, FILE_MODE, LineRange};

/// The text with LF endings and no BOM, or nothing if the file is not UTF-8 text.
pub fn to_editor(blob: &Blob) -> Option<String> {
    if !blob.is_text_file() {
        return None;
    }
    let text = str::from_utf8(&blob.bytes).ok()?;
    Some(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n"))
}

/// Where the lines of `old` stand in `new`, widened to whatever has replaced them.
pub fn carried(old: &str, new: &str, lines: LineRange) -> LineRange {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let Some(span) = to_span(lines, old.len()) else { return lines };
    let changes = changes(&old, &new);
    let overlapping =
        || bordering(&changes, &span).iter().filter(|it| it.old.start < span.end && span.start < it.old.end);
    let start = overlapping().next().filter(|it| it.old.start <= span.start).map(|it| it.new.start);
    let end = overlapping().next_back().filter(|it| it.old.end >= span.end).map(|it| it.new.end);
    let start = start.unwrap_or_else(|| carry_gap(&changes, span.start));
    to_range(&(start..end.unwrap_or_else(|| carry_gap(&changes, span.end - 1) + 1)), new.len())
}

/// Restores the BOM and the mode. Unchanged lines keep their endings, and new ones take their neighbour's.
pub fn from_editor(original: Option<&Blob>, text: &str) -> Blob {
    let mut old = Text::new(original.map_or(&[][..], |blob| &blob.bytes[..]));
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
    Blob::new(new.to_bytes(), original.map_or(FILE_MODE, |blob| blob.mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_lines_follow_an_edit() {
        let lines = |start, end| LineRange { start, end };
        assert_eq!(carried("a\nb\nc\n", "x\na\nb\nc\n", lines(2, 2)), lines(3, 3));
        assert_eq!(carried("a\nb\nc\n", "a\nx\ny\nc\n", lines(2, 2)), lines(2, 3));
        assert_eq!(carried("a\nb\nc\n", "a\nb\nx\nc\n", lines(1, 2)), lines(1, 2));
    }
}
