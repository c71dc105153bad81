//! Fits the rows that tell most into one excerpt.

use std::collections::{BTreeMap, HashSet};

use super::log::{Log, shorten};
use super::mask;
use crate::rules::credentials::Known;

pub const EXCERPT_LINES: usize = 30;
pub const EXCERPT_CHARS: usize = 6000;
/// The first rows hold the message, and may be longer than those that follow.
const FIRST_ROWS: usize = 4;
const FIRST_WIDTH: usize = 700;
const WIDTH: usize = 320;
/// What a line that was cut may grow to, once all rows are chosen.
const FULL_WIDTH: usize = 1200;
/// Lines that stood further apart than this get a mark between them, if there is room.
const FAR_ROWS: usize = 12;
const GAP: &str = "…";

/// Takes rows in the order of their worth until it is full, and gives them back in the order of the log.
pub struct Excerpt<'a> {
    log: &'a Log,
    known: &'a Known,
    lines: BTreeMap<usize, String>,
    seen: HashSet<&'a str>,
    /// The rows that were cut, in the order of their worth.
    cut: Vec<usize>,
    bytes: usize,
}

impl<'a> Excerpt<'a> {
    pub fn new(log: &'a Log, known: &'a Known) -> Self {
        Self { log, known, lines: BTreeMap::new(), seen: HashSet::new(), cut: Vec::new(), bytes: 0 }
    }

    /// Adds at most `most` of the rows. One that repeats a line of the excerpt is passed over, and not counted.
    pub fn add(&mut self, rows: impl IntoIterator<Item = usize>, most: usize) {
        let full = EXCERPT_LINES.min(self.lines.len() + most);
        for row in rows {
            let width = if self.lines.len() < FIRST_ROWS { FIRST_WIDTH } else { WIDTH };
            let room = EXCERPT_CHARS.saturating_sub(self.bytes + 1).min(width);
            if self.lines.len() >= full || room < 80 {
                return;
            }
            let text = self.log.text(row);
            // A brace or a caret may rightly stand twice.
            let is_new = self.seen.insert(text.trim()) || text.trim().len() < 4;
            if is_new && !text.is_empty() && !self.lines.contains_key(&row) {
                let line = shorten(&mask(text, self.known), room).into_owned();
                self.cut.extend((text.len() > room).then_some(row));
                self.bytes += line.len() + 1;
                self.lines.insert(row, line);
            }
        }
    }

    pub fn text(mut self) -> String {
        for &row in self.cut.iter().take(FIRST_ROWS) {
            let Some(line) = self.lines.get_mut(&row) else { continue };
            self.bytes -= line.len();
            let room = (EXCERPT_CHARS - self.bytes).min(FULL_WIDTH);
            *line = shorten(&mask(self.log.text(row), self.known), room).into_owned();
            self.bytes += line.len();
        }
        let mut spare =
            (EXCERPT_LINES - self.lines.len()).min((EXCERPT_CHARS - self.bytes) / (GAP.len() + 1));
        let mut lines = Vec::new();
        let mut previous = None;
        for (row, line) in &self.lines {
            if spare > 0 && previous.is_some_and(|previous| row - previous > FAR_ROWS) {
                lines.push(GAP);
                spare -= 1;
            }
            lines.push(line.as_str());
            previous = Some(*row);
        }
        lines.join("\n")
    }
}
