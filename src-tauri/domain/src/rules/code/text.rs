//! A file as lines that remember their endings, and the differences between two runs of lines.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::model::{Blob, LineRange};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Lines counted from 0, without the end. An empty span is the gap before its start.
pub type Span = Range<usize>;

#[derive(Clone, Debug, Default)]
pub struct Text<'a> {
    pub has_bom: bool,
    /// Without their endings.
    pub lines: Vec<&'a [u8]>,
    /// One for each line. Only the last can be empty.
    pub endings: Vec<&'static [u8]>,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let body = bytes.strip_prefix(BOM);
        let mut text = Self { has_bom: body.is_some(), ..Self::default() };
        for line in body.unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n') {
            let ending: &[u8] = match line {
                [.., b'\r', b'\n'] => b"\r\n",
                [.., b'\n'] => b"\n",
                _ => b"",
            };
            text.push(&line[..line.len() - ending.len()], ending);
        }
        text
    }

    pub fn push(&mut self, line: &'a [u8], ending: &'static [u8]) {
        // A line that is no longer the last needs an ending, or it would join the next.
        self.set_final_newline(true);
        self.lines.push(line);
        self.endings.push(ending);
    }

    pub fn copy(&mut self, from: &Self, span: Span) {
        for index in span {
            self.push(from.lines[index], from.endings[index]);
        }
    }

    /// Each line with its ending, for comparisons in which endings count.
    pub fn whole_lines(&self) -> Vec<(&'a [u8], &'static [u8])> {
        self.lines.iter().copied().zip(self.endings.iter().copied()).collect()
    }

    pub fn lacks_final_newline(&self) -> bool {
        self.endings.last().is_some_and(|ending| ending.is_empty())
    }

    /// A blank last line with no ending is no line at all, which is how a suggestion adds a final newline.
    pub fn set_final_newline(&mut self, wanted: bool) {
        let Some(last) = self.lines.len().checked_sub(1) else { return };
        if wanted {
            self.endings[last] = self.ending_near(last);
        } else if self.lines[last].is_empty() {
            self.lines.pop();
            self.endings.pop();
        } else {
            self.endings[last] = b"";
        }
    }

    fn ending_near(&self, index: usize) -> &'static [u8] {
        let up_to = self.endings.iter().take(index + 1);
        up_to.rev().copied().find(|ending| !ending.is_empty()).unwrap_or(b"\n")
    }

    /// Replaces spans, which must be in order and apart. A line that stays keeps its ending, and a new
    /// one takes that of the line it replaces or follows.
    pub fn replace(&self, edits: &[(Span, Vec<&'a [u8]>)]) -> Self {
        let mut result = Self { has_bom: self.has_bom, ..Self::default() };
        let mut next = 0;
        for (span, new) in edits {
            for change in changes(&self.lines[span.clone()], new) {
                let (start, end) = (span.start + change.old.start, span.start + change.old.end);
                result.copy(self, next..start);
                for (offset, line) in new[change.new].iter().enumerate() {
                    result.push(line, self.ending_near((start + offset).min(end.saturating_sub(1))));
                }
                next = end;
            }
        }
        result.copy(self, next..self.lines.len());
        let writes_end = edits.iter().any(|(span, new)| span.end == self.lines.len() && !new.is_empty());
        if writes_end && self.lacks_final_newline() {
            result.set_final_newline(false);
        }
        result
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = if self.has_bom { BOM.to_vec() } else { Vec::new() };
        for (line, ending) in self.lines.iter().zip(&self.endings) {
            bytes.extend_from_slice(line);
            bytes.extend_from_slice(ending);
        }
        bytes
    }
}

/// The text of a line, counted from 1, if it exists and is UTF-8.
pub fn line_at(blob: &Blob, line: u32) -> Option<&str> {
    let index = usize::try_from(line.checked_sub(1)?).ok()?;
    str::from_utf8(Text::new(&blob.bytes).lines.get(index)?).ok()
}

/// A run of old lines and the new lines that took its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Span,
    pub new: Span,
}

/// In order, with at least one equal line between any two. This Myers search bounds its own work.
pub fn changes<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Change> {
    let mut found: Vec<Change> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for op in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let (old_end, new_end) = (old_at + op.old_range().len(), new_at + op.new_range().len());
        if op.tag() != DiffTag::Equal {
            match found.last_mut() {
                Some(last) if last.old.end == old_at => (last.old.end, last.new.end) = (old_end, new_end),
                _ => found.push(Change { old: old_at..old_end, new: new_at..new_end }),
            }
        }
        (old_at, new_at) = (old_end, new_end);
    }
    found
}

/// The changes that overlap the span or border on it.
pub fn bordering<'c>(changes: &'c [Change], span: &Span) -> &'c [Change] {
    let rest = &changes[changes.partition_point(|change| change.old.end < span.start)..];
    &rest[..rest.partition_point(|change| change.old.start <= span.end)]
}

/// Whether two spans share a line, one is a gap inside the other, or both are the same gap.
pub fn collide(a: &Span, b: &Span) -> bool {
    a == b || (a.start < b.end && b.start < a.end)
}

/// Where a span stands after the changes, unless one of them collides with it.
pub fn carry(changes: &[Change], span: &Span) -> Option<Span> {
    if bordering(changes, span).iter().any(|change| collide(&change.old, span)) {
        return None;
    }
    let start = carry_gap(changes, span.start);
    Some(start..start + span.len())
}

/// Where a gap is after the changes that end at it or above it.
pub fn carry_gap(changes: &[Change], gap: usize) -> usize {
    let above = &changes[..changes.partition_point(|change| change.old.end <= gap)];
    above.last().map_or(gap, |change| change.new.end + (gap - change.old.end))
}

/// Every place where `needle` stands, in linear time (Knuth, Morris and Pratt) since code repeats itself.
pub fn find<T: Eq>(haystack: &[T], needle: &[T]) -> Vec<Span> {
    if needle.is_empty() {
        return Vec::new();
    }
    let advance = |fallback: &[usize], mut matched: usize, item: &T| {
        while matched > 0 && needle.get(matched) != Some(item) {
            matched = fallback[matched - 1];
        }
        matched + usize::from(needle[matched] == *item)
    };
    let mut fallback = vec![0; needle.len()];
    for index in 1..needle.len() {
        fallback[index] = advance(&fallback, fallback[index - 1], &needle[index]);
    }
    let mut found = Vec::new();
    let mut matched = 0;
    for (index, item) in haystack.iter().enumerate() {
        matched = advance(&fallback, matched, item);
        if matched == needle.len() {
            found.push(index + 1 - matched..index + 1);
        }
    }
    found
}

/// Whether lines hold more than blanks and punctuation, which stand everywhere.
pub fn has_words(lines: &[&[u8]]) -> bool {
    lines.iter().any(|line| line.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()))
}

/// Nothing if the range is upside down or does not lie in a file of that many lines.
pub fn to_span(range: LineRange, length: usize) -> Option<Span> {
    let span = (range.start as usize).checked_sub(1)?..range.end as usize;
    (!span.is_empty() && span.end <= length).then_some(span)
}

/// A gap becomes the line after it, and the range is kept inside a file of that many lines.
pub fn to_range(span: &Span, length: usize) -> LineRange {
    let start = span.start.saturating_add(1).clamp(1, length.max(1));
    LineRange { start: number(start), end: number(span.end.min(length).max(start)) }
}

pub fn number(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
