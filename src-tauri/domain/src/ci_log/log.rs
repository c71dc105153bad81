//! The clean lines of a log, held compactly and within a limit.

use std::borrow::Cow;

use super::clean::Mark;
use crate::rules::credentials::HIDDEN;

/// Past this much clean text, or this many lines, the start of a log is dropped, a quarter at a time.
pub const KEPT_BYTES: usize = 60_000_000;
pub const KEPT_LINES: usize = 1_000_000;
/// A longer line loses its middle.
const LINE_BYTES: usize = 4000;

/// A log with no colours, times or markers. It is not masked yet, so its text leaves only through its methods.
#[derive(Default)]
pub struct Log {
    text: String,
    rows: Vec<Row>,
    skipped_lines: u32,
}

struct Row {
    /// Where its text starts. It ends where the next row's starts.
    start: u32,
    number: u32,
    mark: Mark,
}

impl Log {
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn text(&self, row: usize) -> &str {
        if self.mark(row) == Mark::Secret {
            return HIDDEN;
        }
        let end = self.rows.get(row + 1).map_or(self.text.len(), |next| next.start as usize);
        &self.text[self.rows[row].start as usize..end]
    }

    pub(super) fn mark(&self, row: usize) -> Mark {
        self.rows[row].mark
    }

    pub(super) fn number(&self, row: usize) -> u32 {
        self.rows[row].number
    }

    pub(super) fn skipped_lines(&self) -> u32 {
        self.skipped_lines
    }

    pub(super) fn push(&mut self, number: u32, mark: Mark, text: &str) {
        if self.text.len() > KEPT_BYTES || self.rows.len() >= KEPT_LINES {
            self.drop_start();
        }
        self.rows.push(Row { start: self.text.len() as u32, number, mark });
        self.text.push_str(&shorten(text, LINE_BYTES));
    }

    pub(super) fn drop_last_if(&mut self, is_dropped: fn(&str) -> bool) {
        let text = &self.text;
        let last = self.rows.pop_if(|row| row.mark == Mark::None && is_dropped(&text[row.start as usize..]));
        self.text.truncate(last.map_or(text.len(), |row| row.start as usize));
    }

    pub(super) fn number_all_as_first(&mut self) {
        self.rows.iter_mut().for_each(|row| row.number = 1);
    }

    /// An excerpt can hold a key's lines without its first one, so they are found here, where all are in view.
    pub(super) fn hide_private_keys(&mut self) {
        if !self.text.contains("PRIVATE KEY") {
            return;
        }
        let is_key = |text: &str| {
            let word = text.trim_end_matches(['"', '\'', ',']).rsplit([' ', '\t', '"', '\'']).next();
            word.unwrap_or_default()
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        };
        let mut is_inside = false;
        for row in 0..self.len() {
            let text = self.text(row);
            if text.contains("PRIVATE KEY") {
                is_inside = text.contains("-----BEGIN") && !text.contains("-----END");
            } else if is_inside && !text.is_empty() && !text.contains("-Type:") && !text.contains("-Info:") {
                let is_full = text.split([' ', '\t']).any(|word| word.len() >= 40);
                let is_last = row + 1 < self.len() && self.text(row + 1).contains("-----END");
                is_inside = is_key(text) && (is_full || is_last);
                if is_inside {
                    self.rows[row].mark = Mark::Secret;
                }
            }
        }
    }

    fn drop_start(&mut self) {
        let by_size = self.rows.partition_point(|row| (row.start as usize) < self.text.len() / 4);
        let count = if self.text.len() > KEPT_BYTES { by_size } else { self.rows.len() / 4 };
        let Row { start, number, .. } = self.rows[count];
        self.rows.drain(..count);
        self.text.drain(..start as usize);
        self.rows.iter_mut().for_each(|row| row.start -= start);
        self.skipped_lines = (number - 1).max(1);
    }
}

/// At most `bytes` of the text, from its start and its end, since a long line often ends in its reason.
pub fn shorten(text: &str, bytes: usize) -> Cow<'_, str> {
    const GAP: &str = " … ";
    if text.len() <= bytes {
        return text.into();
    }
    let room = bytes.saturating_sub(GAP.len());
    let start = &text[..text.floor_char_boundary(room - room / 3)];
    let end = &text[text.ceil_char_boundary(text.len() - room / 3)..];
    // Half a credential would no longer be recognised, so no word is cut in two.
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_-+/=".contains(letter);
    let whole_start = Some(start.trim_end_matches(is_word)).filter(|it| !it.is_empty()).unwrap_or(start);
    format!("{}{GAP}{}", whole_start.trim_end(), end.trim_start_matches(is_word).trim_start()).into()
}
