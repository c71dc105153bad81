//! Merges two versions of a text as git does, where changes that merely touch conflict too.

use super::text::{Change, Span, bordering, changes, collide};
use crate::model::digest;

/// Git's own length for a conflict marker.
const MARKER_SIZE: usize = 7;

pub struct ThreeWay<'a> {
    parts: Vec<Part<'a>>,
}

enum Part<'a> {
    Kept(&'a [u8]),
    /// One side made this change, or both made it alike.
    Changed {
        old: &'a [u8],
        new: &'a [u8],
    },
    Conflict(Hunk<'a>),
}

impl<'a> Part<'a> {
    fn ancestor(&self) -> &'a [u8] {
        match *self {
            Self::Kept(lines) | Self::Changed { old: lines, .. } => lines,
            Self::Conflict(hunk) => hunk.ancestor,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Hunk<'a> {
    pub ancestor: &'a [u8],
    pub mine: &'a [u8],
    pub theirs: &'a [u8],
}

/// A text with the offset of each line.
struct Lines<'a> {
    bytes: &'a [u8],
    lines: Vec<&'a [u8]>,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let lines: Vec<&[u8]> = bytes.split_inclusive(|byte| *byte == b'\n').collect();
        let mut starts = vec![0];
        for line in &lines {
            starts.push(starts[starts.len() - 1] + line.len());
        }
        Self { bytes, lines, starts }
    }

    fn slice(&self, span: Span) -> &'a [u8] {
        &self.bytes[self.starts[span.start]..self.starts[span.end]]
    }

    /// This side's lines in place of the ancestor's `span`, which holds all of `own`.
    fn instead_of(&self, span: &Span, own: &[Change]) -> Option<&'a [u8]> {
        let (first, last) = (own.first()?, own.last()?);
        Some(
            self.slice(
                first.new.start - (first.old.start - span.start)..last.new.end + span.end - last.old.end,
            ),
        )
    }
}

impl<'a> ThreeWay<'a> {
    pub fn new(ancestor: &'a [u8], mine: &'a [u8], theirs: &'a [u8]) -> Self {
        let [ancestor, mine, theirs] = [ancestor, mine, theirs].map(Lines::new);
        if ancestor.lines.is_empty() && !mine.lines.is_empty() && !theirs.lines.is_empty() {
            return Self::both_added(&mine, &theirs);
        }
        let [my_changes, their_changes] = [&mine, &theirs].map(|side| changes(&ancestor.lines, &side.lines));
        let mut spans: Vec<Span> = my_changes.iter().chain(&their_changes).map(|it| it.old.clone()).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, joined| {
            let touches = next.start <= joined.end;
            if touches {
                joined.end = joined.end.max(next.end);
            }
            touches
        });

        let (mut parts, mut next) = (Vec::new(), 0);
        for span in spans {
            parts.push(Part::Kept(ancestor.slice(next..span.start)));
            next = span.end;
            let old = ancestor.slice(span.clone());
            let my_lines = mine.instead_of(&span, bordering(&my_changes, &span));
            parts.push(match (my_lines, theirs.instead_of(&span, bordering(&their_changes, &span))) {
                (Some(mine), Some(theirs)) if mine != theirs => {
                    Part::Conflict(Hunk { ancestor: old, mine, theirs })
                }
                (mine, theirs) => Part::Changed { old, new: mine.or(theirs).unwrap_or(old) },
            });
        }
        parts.push(Part::Kept(ancestor.slice(next..ancestor.lines.len())));
        Self { parts }
    }

    /// Two new files conflict only where they differ.
    fn both_added(mine: &Lines<'a>, theirs: &Lines<'a>) -> Self {
        let (mut parts, mut next) = (Vec::new(), 0);
        for Change { old, new } in changes(&mine.lines, &theirs.lines) {
            parts.push(Part::Changed { old: &[], new: mine.slice(next..old.start) });
            next = old.end;
            parts.push(Part::Conflict(Hunk {
                ancestor: &[],
                mine: mine.slice(old),
                theirs: theirs.slice(new),
            }));
        }
        parts.push(Part::Changed { old: &[], new: mine.slice(next..mine.lines.len()) });
        Self { parts }
    }

    pub fn hunks(&self) -> impl Iterator<Item = Hunk<'a>> {
        self.parts.iter().filter_map(|part| if let Part::Conflict(hunk) = part { Some(*hunk) } else { None })
    }

    /// The merged text, with what `settle` gives for each conflict.
    pub fn text(&self, settle: impl Fn(Hunk<'a>) -> Vec<u8>) -> Vec<u8> {
        let mut text = Vec::new();
        for part in &self.parts {
            match part {
                Part::Kept(lines) | Part::Changed { new: lines, .. } => text.extend_from_slice(lines),
                Part::Conflict(hunk) => text.extend(settle(*hunk)),
            }
        }
        text
    }

    /// The merged text, if nothing conflicts.
    pub fn clean(&self) -> Option<Vec<u8>> {
        self.hunks().next().is_none().then(|| self.text(|_| Vec::new()))
    }

    /// The merged text with my lines and then theirs for each conflict.
    pub fn both(&self) -> Vec<u8> {
        let ending = self.ending();
        self.text(|hunk| [&ended(hunk.mine, ending), hunk.theirs].concat())
    }

    /// Longer than any line of the text that looks like a marker, so that none can be taken for one.
    pub fn marker_size(&self) -> usize {
        let all = self.text(|it| [it.mine, b"\n", it.ancestor, b"\n", it.theirs].concat());
        let taken: Vec<usize> = bare_lines(&all).into_iter().filter_map(marker_size).collect();
        (MARKER_SIZE..).find(|size| !taken.contains(size)).unwrap_or(MARKER_SIZE)
    }

    /// The merged text with each conflict between markers, as git's `diff3` style has it.
    pub fn marked(&self) -> Vec<u8> {
        let (size, ending) = (self.marker_size(), self.ending());
        let marker =
            |sign: &str, label: &str| [sign.repeat(size).as_bytes(), label.as_bytes(), ending].concat();
        self.text(|hunk| {
            [
                marker("<", " mine"),
                ended(hunk.mine, ending),
                marker("|", " ancestor"),
                ended(hunk.ancestor, ending),
                marker("=", ""),
                ended(hunk.theirs, ending),
                marker(">", " theirs"),
            ]
            .concat()
        })
    }

    /// The first line of `result`, counted from 1, that is a marker which neither side wrote.
    pub fn marker_in(&self, result: &[u8]) -> Option<usize> {
        let both = self.both();
        let (own, lines) = (bare_lines(&both), bare_lines(result));
        let is_new = |line: &&[u8]| marker_size(line).is_some() && times(&lines, line) > times(&own, line);
        lines.iter().position(is_new).map(|index| index + 1)
    }

    /// The ancestor, and the same with only those changes that did not conflict and that `result` lacks.
    pub fn dropped(&self, result: &[u8]) -> (Vec<u8>, Vec<u8>) {
        // No text holds a zero byte, so nothing in the result lines up with a conflict.
        const CONFLICT: &[u8] = b"\0";
        let (merged, both) = (self.text(|_| [CONFLICT, b"\n"].concat()), self.both());
        let [merged, both, result] = [&merged[..], &both, result].map(bare_lines);
        let edits = changes(&merged, &result);
        let is_dropped = |span: Span, old: &[u8]| {
            let near = bordering(&edits, &span);
            let comes = |edit: &Change, line: &[u8]| result[edit.new.clone()].contains(&line);
            let is_lost = |at: usize| {
                near.iter().any(|it| it.old.contains(&at)) && !near.iter().any(|it| comes(it, merged[at]))
            };
            let is_back = |line: &[u8]| {
                let is_here = |it: &Change| comes(it, line) && !merged[it.old.clone()].contains(&CONFLICT);
                let has_words = line.iter().any(u8::is_ascii_alphanumeric);
                near.iter().any(is_here) || has_words && times(&result, line) > times(&both, line)
            };
            let mut removed = bare_lines(old).into_iter().filter(|line| !merged[span.clone()].contains(line));
            span.clone().any(is_lost) || removed.any(is_back)
        };

        // A line that was moved is neither lost nor back. It shows by the result having the ancestor's lines there.
        let ancestor: Vec<&[u8]> = self.parts.iter().flat_map(|part| bare_lines(part.ancestor())).collect();
        let since_ancestor = changes(&ancestor, &result);
        let is_undone = |span: Span, was: Span| {
            let is_touched =
                bordering(&since_ancestor, &was).iter().any(|it| was.is_empty() || collide(&it.old, &was));
            // Among lines that repeat, a diff can put a change elsewhere. So the result must also be nearer without it.
            !is_touched && {
                let without = [&merged[..span.start], &ancestor[was], &merged[span.end..]].concat();
                size(&changes(&without, &result)) < size(&edits)
            }
        };

        let (mut before, mut after, mut at, mut was_at) = (Vec::new(), Vec::new(), 0, 0);
        for part in &self.parts {
            let was = was_at..was_at + bare_lines(part.ancestor()).len();
            was_at = was.end;
            let (old, new, length) = match *part {
                Part::Kept(lines) => (lines, lines, bare_lines(lines).len()),
                Part::Conflict(hunk) => (hunk.ancestor, hunk.ancestor, 1),
                Part::Changed { old, new } => {
                    let length = bare_lines(new).len();
                    let is_lacking = is_dropped(at..at + length, old) || is_undone(at..at + length, was);
                    (old, if is_lacking { new } else { old }, length)
                }
            };
            before.extend_from_slice(old);
            after.extend_from_slice(new);
            at += length;
        }
        (before, after)
    }

    fn ending(&self) -> &'static [u8] {
        let text = self.text(|hunk| [hunk.mine, hunk.theirs].concat());
        let first = text.split_inclusive(|byte| *byte == b'\n').next();
        if first.is_some_and(|line| line.ends_with(b"\r\n")) { b"\r\n" } else { b"\n" }
    }
}

/// Names the lines that differ between two texts, whatever stands around them.
pub fn change_digest(before: &[u8], after: &[u8]) -> String {
    let [before, after] = [before, after].map(Lines::new);
    let changed = changes(&before.lines, &after.lines).into_iter();
    let changed: Vec<_> = changed.map(|it| [before.slice(it.old), after.slice(it.new)]).collect();
    digest(&[&serde_json::json!(changed).to_string()], 32)
}

fn size(edits: &[Change]) -> usize {
    edits.iter().map(|it| it.old.len() + it.new.len()).sum()
}

fn ended(lines: &[u8], ending: &[u8]) -> Vec<u8> {
    if lines.is_empty() || lines.ends_with(b"\n") { lines.to_vec() } else { [lines, ending].concat() }
}

/// Without their endings, which an editor may have changed.
fn bare_lines(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.split_inclusive(|byte| *byte == b'\n');
    lines
        .map(|line| line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line))
        .collect()
}

fn times(lines: &[&[u8]], line: &[u8]) -> usize {
    lines.iter().filter(|other| **other == line).count()
}

fn marker_size(line: &[u8]) -> Option<usize> {
    let line = line.strip_prefix(super::text::BOM).unwrap_or(line);
    let sign = line.first().filter(|sign| b"<|=>".contains(sign))?;
    let size = line.iter().take_while(|byte| *byte == sign).count();
    (size >= MARKER_SIZE && line.get(size).is_none_or(|next| *next == b' ')).then_some(size)
}
