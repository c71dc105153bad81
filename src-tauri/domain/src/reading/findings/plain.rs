//! Review text in no known format. It is cut where it lists findings, and every word of it is kept.

use super::lines::{self, Line, Rejected};
use super::{Contents, FindingsFormat, Found, Reason, within_limit};
use crate::reading::document::Document;
use crate::reading::locator::Locator;
use crate::reading::reviewers::Reviewer;
use crate::reading::{Finding, Posted};

pub fn read(text: &str) -> Result<Contents, Reason> {
    let mut all = lines::split(text);
    let length = all.len();
    let mut rejected = Rejected::default();
    all.retain(|line| !rejected.covers(line));
    let text = joined(&all);
    let findings = match as_report(&text)? {
        Some(findings) => findings,
        None => at_places(&all)?,
    };
    let mut contents = Contents::of(FindingsFormat::Text, findings);
    contents
        .notes
        .extend((all.len() < length).then(|| "Left out what stands under “Filtered out”.".to_owned()));
    Ok(contents)
}

/// Numbered findings, or those under a heading that calls them so.
fn as_report(text: &str) -> Result<Option<Vec<Found>>, Reason> {
    let Ok(mut document) = Document::parse(text) else { return Ok(None) };
    let split = Reviewer::OtherBot.split(&mut document, Posted::Review);
    within_limit(split.parts.len())?;
    if split.parts.is_empty() {
        return Ok(None);
    }
    // A person's reader hides nothing.
    let parts = split.parts.iter().map(|part| Finding::of(&document, part, Reviewer::Person));
    let rest = || Finding::rest(&document, &split.gaps(&document, document.all()), Reviewer::Person, None);
    let rest = split.leaves_text(&document).then(rest);
    let found = |finding: Finding| Found {
        title: finding.title,
        body: finding.body,
        path: finding.path,
        lines: finding.lines,
        severity: finding.severity,
        category: finding.category,
        change: finding.change,
        ..Found::default()
    };
    Ok(Some(parts.chain(rest).map(found).collect()))
}

/// A finding from each line that opens with a place, as in `src/cart.ts:12: round once`, and from each entry
/// of a list.
fn at_places(all: &[Line]) -> Result<Vec<Found>, Reason> {
    let list = top_list(all);
    let is_entry = |line: &Line| list.is_some() && marker(line) == list;
    let pieces: Vec<&[Line]> =
        all.chunk_by(|_, next| opening_place(next).is_none() && !is_entry(next)).collect();
    within_limit(pieces.len())?;
    let found = |piece: &[Line]| {
        let (first, more) = piece.split_first()?;
        let (place, text) = match opening_place(first) {
            Some((place, words)) => (Some(place), format!("{words}\n{}", joined(more))),
            None if is_entry(first) => {
                let mut named = first.content().split_whitespace().take(100).filter_map(place_of);
                (named.next(), format!("{}\n{}", first.content(), joined(more)))
            }
            None if list.is_some() && piece.iter().all(is_title) => return None,
            None => (None, joined(piece)),
        };
        let text = if text.trim().is_empty() { joined(piece) } else { text };
        let place =
            place.or_else(|| Document::parse(&text).ok()?.blocks.iter().take(8).find_map(Locator::find));
        let (path, lines) = place.map_or((None, None), |place| (Some(place.path), place.lines));
        (!text.trim().is_empty()).then(|| Found { path, lines, ..Found::of_text(&text) })
    };
    Ok(pieces.into_iter().filter_map(found).collect())
}

/// The marker of the outermost list of two or more entries. Numbers outrank bullets.
fn top_list(all: &[Line]) -> Option<(usize, bool)> {
    // A list under a line that opens with a place gives the details of that one finding.
    if all.iter().any(|line| marker(line).is_none() && opening_place(line).is_some()) {
        return None;
    }
    let indent = all.iter().filter_map(marker).min()?.0;
    let has_several = |top: &(usize, bool)| all.iter().filter_map(marker).filter(|it| it == top).count() > 1;
    [(indent, true), (indent, false)].into_iter().find(has_several)
}

/// For an entry of a list: how far it is indented, and whether it is numbered.
fn marker(line: &Line) -> Option<(usize, bool)> {
    let text = line.text.trim();
    let is_entry = line.code.is_none() && !text.starts_with('>') && line.content() != text;
    let is_numbered = text.starts_with(|letter: char| letter.is_ascii_digit());
    is_entry.then(|| (lines::indentation(line.text).chars().count(), is_numbered))
}

fn is_title(line: &Line) -> bool {
    line.heading().is_some() || line.text.trim().is_empty()
}

/// A word that names a file and its lines.
fn place_of(word: &str) -> Option<Locator> {
    let word = word.trim_matches(['`', '*', ':', ',', '(', ')']).trim_end_matches(['.', '`', ')']);
    Locator::parse(&word.replace('\\', "/")).filter(|place| place.lines.is_some())
}

/// The place, and the words after it.
fn opening_place<'a>(line: &Line<'a>) -> Option<(Locator, &'a str)> {
    let content = line.heading().map_or(line.content(), |(_, title)| title);
    let (word, rest) = content.split_once(char::is_whitespace).unwrap_or((content, ""));
    let place = place_of(word)?;
    let rest = rest.trim_start();
    let words = rest
        .strip_prefix(['-', '–', '—'])
        .and_then(|it| it.strip_prefix(char::is_whitespace))
        .unwrap_or(rest);
    line.code.is_none().then_some((place, words))
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [line.text, "\n"]).collect()
}
