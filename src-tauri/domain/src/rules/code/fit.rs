//! Finds where a hunk of a `diff` block stands in a file, however it is indented.

use super::diff_block::{DiffHunk, Row};
use super::text::{Span, find};

#[derive(Clone, Copy)]
pub enum Side {
    Old,
    New,
}

impl Side {
    /// The side's rows, and whether each is context.
    pub fn rows<'p>(self, piece: &DiffHunk<'p>) -> Vec<(&'p [u8], bool)> {
        let pick = |row: &Row<'p>| match (*row, self) {
            (Row::Context(text), Self::Old | Self::New) => Some((text.as_bytes(), true)),
            (Row::Removed(text), Self::Old) | (Row::Added(text), Self::New) => Some((text.as_bytes(), false)),
            (Row::Removed(_), Self::New) | (Row::Added(_), Self::Old) => None,
        };
        piece.rows.iter().filter_map(pick).collect()
    }
}

pub struct Lines<'a> {
    whole: Vec<&'a [u8]>,
    trimmed: Vec<&'a [u8]>,
}

impl<'a> Lines<'a> {
    pub fn new(whole: Vec<&'a [u8]>) -> Self {
        Self { trimmed: whole.iter().map(|line| line.trim_ascii()).collect(), whole }
    }

    /// Every place where one side of a hunk stands, allowing for a uniform difference in indentation.
    pub fn fits(&self, piece: &DiffHunk, side: Side) -> Vec<Fit<'a>> {
        let trimmed =
            |side: Side| side.rows(piece).iter().map(|(text, _)| text.trim_ascii()).collect::<Vec<_>>();
        // A hunk that changes only spacing would fit before and after, so its spacing has to match.
        let is_spacing = trimmed(Side::Old) == trimmed(Side::New);
        let rows = side.rows(piece);
        let fit = |span: Span| {
            let pairs = || rows.iter().zip(&self.whole[span.clone()]);
            let changed =
                || pairs().filter(|((_, is_context), _)| !is_context).map(|((row, _), line)| (*row, *line));
            let context =
                || pairs().filter(|((_, is_context), _)| *is_context).map(|((row, _), line)| (*row, *line));
            if is_spacing && changed().any(|(row, line)| row != line) {
                return None;
            }
            let marked =
                Shift::common(context().map(|(row, line)| (row.strip_prefix(b" ").unwrap_or(row), line)));
            let unmarked = Shift::common(context());
            marked.or(unmarked)?;
            let shift = if changed().any(|(row, _)| !row.trim_ascii().is_empty()) {
                Shift::common(changed())?
            } else {
                self.likelier(piece, marked, unmarked)?
            };
            Some(Fit { span, shift })
        };
        find(&self.trimmed, &trimmed(side)).into_iter().filter_map(fit).collect()
    }

    /// Indented context reads both with and without its marker. The right reading is the one that gives
    /// the added lines an indentation that the file uses.
    fn likelier(
        &self,
        piece: &DiffHunk,
        marked: Option<Shift<'a>>,
        unmarked: Option<Shift<'a>>,
    ) -> Option<Shift<'a>> {
        if marked == Some(Shift::NONE) {
            return marked;
        }
        let added = Side::New.rows(piece);
        let first = added.iter().find(|(text, is_context)| !is_context && !text.trim_ascii().is_empty());
        let is_used = |shift: &Shift| {
            let line = first.and_then(|(text, _)| shift.apply(text));
            line.is_some_and(|line| self.whole.iter().any(|other| indentation(other) == indentation(&line)))
        };
        let as_written = unmarked.filter(|shift| *shift == Shift::NONE);
        as_written.filter(is_used).or(marked.filter(is_used)).or(as_written).or(marked).or(unmarked)
    }
}

pub struct Fit<'a> {
    pub span: Span,
    shift: Shift<'a>,
}

impl Fit<'_> {
    pub fn is_exact(&self) -> bool {
        self.shift == Shift::NONE
    }

    /// One edit for each run of changed rows, so that context is never rewritten.
    pub fn edits(&self, piece: &DiffHunk) -> Option<Vec<(Span, Vec<Vec<u8>>)>> {
        let mut edits = Vec::new();
        let mut at = self.span.start;
        for run in piece.rows.split(Row::is_context) {
            let (mut span, mut new) = (at..at, Vec::new());
            for row in run {
                match row {
                    Row::Added(text) => new.push(self.shift.apply(text.as_bytes())?),
                    Row::Removed(_) | Row::Context(_) => span.end += 1,
                }
            }
            at = span.end + 1;
            if !run.is_empty() {
                edits.push((span, new));
            }
        }
        Some(edits)
    }
}

/// How a file's indentation differs from a diff's.
#[derive(Clone, Copy, PartialEq)]
enum Shift<'a> {
    Add(&'a [u8]),
    Strip(usize),
}

impl<'a> Shift<'a> {
    const NONE: Self = Self::Strip(0);

    /// The one shift that takes each row of a diff to its line in the file.
    fn common<'r>(pairs: impl Iterator<Item = (&'r [u8], &'a [u8])>) -> Option<Self> {
        let mut shifts = pairs.filter(|(row, _)| !row.trim_ascii().is_empty()).map(|(row, line)| {
            let (row, line) = (indentation(row), indentation(line));
            row.strip_suffix(line)
                .map(|extra| Self::Strip(extra.len()))
                .or(line.strip_suffix(row).map(Self::Add))
        });
        let first = shifts.next().unwrap_or(Some(Self::NONE))?;
        shifts.all(|shift| shift == Some(first)).then_some(first)
    }

    fn apply(self, row: &[u8]) -> Option<Vec<u8>> {
        match self {
            _ if self != Self::NONE && row.trim_ascii().is_empty() => Some(Vec::new()),
            Self::Add(prefix) => Some([prefix, row].concat()),
            Self::Strip(count) => (indentation(row).len() >= count).then(|| row[count..].to_vec()),
        }
    }
}

fn indentation(line: &[u8]) -> &[u8] {
    &line[..line.len() - line.trim_ascii_start().len()]
}
