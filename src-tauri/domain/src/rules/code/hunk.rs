//! Reads the piece of diff that the forge keeps with a comment.

use super::text::{Span, number, to_range};
use crate::model::{LineRange, Place};

const EXCERPT_LINES: usize = 12;

/// The commented side of a hunk, down to the last commented line.
pub struct Hunk<'a> {
    /// How many lines of the file come before `lines`.
    pub skipped: usize,
    pub lines: Vec<&'a str>,
    /// How many lines were commented on, which can be more than the hunk holds.
    pub commented: usize,
    /// The hunk's numbering agrees with the comment's, so its last lines are the commented ones.
    pub is_sure: bool,
    /// The gap in the new file where the hunk ends.
    pub new_end: usize,
}

impl<'a> Hunk<'a> {
    pub fn of(place: &'a Place) -> Option<Self> {
        let mut rows = place.diff_hunk.lines();
        let (old_start, new_start) = starts(rows.next()?)?;
        let rows: Vec<&str> = rows.filter(|row| !row.starts_with('\\')).collect();
        // A range that starts on a deleted line can still end on the new side.
        let is_old = place.on_old_side && !rows.last().is_some_and(|row| row.starts_with('+'));
        let (start, other_side) = if is_old { (old_start, '+') } else { (new_start, '-') };
        let skipped = start.saturating_sub(1);
        let side = rows.iter().filter(|row| !row.starts_with(other_side));
        let side = side.map(|row| row.strip_suffix('\r').unwrap_or(row));
        let mut lines: Vec<&str> = side.map(|row| row.strip_prefix([' ', '+', '-']).unwrap_or(row)).collect();
        if skipped == 0
            && let Some(first) = lines.first_mut()
        {
            *first = first.strip_prefix('\u{feff}').unwrap_or(first);
        }

        let range = place.original_lines.or(place.lines);
        let held = range.and_then(|range| (range.end as usize).checked_sub(skipped));
        let held = held.filter(|held| (1..=lines.len()).contains(held));
        if place.original_lines.is_some() {
            lines.truncate(held.unwrap_or(lines.len()));
        }
        (!lines.is_empty()).then(|| Self {
            skipped,
            lines,
            commented: range.map_or(0, |range| range.end.saturating_sub(range.start) as usize) + 1,
            is_sure: held.is_some() || place.original_lines.is_none(),
            new_end: new_start.saturating_sub(1) + rows.iter().filter(|row| !row.starts_with('-')).count(),
        })
    }

    /// The commented lines among `lines`, as far as they are held.
    pub fn span(&self) -> Span {
        self.lines.len().saturating_sub(self.commented)..self.lines.len()
    }

    pub fn bytes(&self) -> Vec<&'a [u8]> {
        self.lines.iter().map(|line| line.as_bytes()).collect()
    }
}

/// The first old and new line numbers in `@@ -1,2 +3,4 @@`.
pub fn starts(header: &str) -> Option<(usize, usize)> {
    let mut fields = header.strip_prefix("@@")?.split_whitespace();
    let mut start = |sign| fields.next()?.strip_prefix(sign)?.split(',').next()?.parse::<u32>().ok();
    Some((start('-')? as usize, start('+')? as usize))
}

/// Code to show when there is no clone: the first line's number, the lines, and the commented range.
pub fn hunk_excerpt(place: &Place) -> Option<(u32, Vec<String>, LineRange)> {
    let hunk = Hunk::of(place)?;
    let span = hunk.span();
    let first = span.start.min(span.end.saturating_sub(EXCERPT_LINES));
    let lines = hunk.lines[first..].iter().map(|&line| line.to_owned()).collect();
    let in_file = hunk.skipped + span.start..hunk.skipped + span.end;
    Some((number(hunk.skipped + first + 1), lines, to_range(&in_file, in_file.end)))
}
