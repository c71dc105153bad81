//! The ways of cutting a body that several readers share.

use super::Part;
use crate::reading::document::{Block, Blocks, Document, Kind, Style};
use crate::reading::locator::Locator;

/// Splits `name (3)` or `name: 3`.
pub fn counted(text: &str) -> Option<(&str, usize)> {
    let text = Some(text).filter(|text| text.len() < 500)?.trim();
    let (name, count) = match text.strip_suffix(')') {
        Some(text) => text.rsplit_once('(')?,
        None => text.rsplit_once(':').filter(|(_, count)| count.starts_with(' '))?,
    };
    Some((name.trim(), count.trim().parse().ok()?))
}

/// The blocks from a fold, a heading or a line in bold to the end of what it introduces.
pub fn section(document: &Document, index: usize) -> Blocks {
    let Some(opener) = document.blocks.get(index) else { return index..index };
    if opener.is_container() {
        return index..opener.end;
    }
    let limit = document.fold_end(opener);
    // A place that was mended into a heading opens a finding, so it is below every other heading.
    let level = |block: &Block| match block.kind {
        Kind::Heading(1) if Locator::parse(&block.text).is_some_and(|place| place.lines.is_some()) => Some(7),
        Kind::Heading(level) => Some(level),
        _ => None,
    };
    let own = level(opener).unwrap_or(6);
    let ends = |block: &Block| level(block).is_some_and(|level| level <= own);
    let mut after = document.walk(index + 1..limit, Block::is_container);
    index..after.find(|(_, block)| ends(block)).map_or(limit, |(end, _)| end)
}

/// Cuts `within` into findings, each from a block that `starts` one up to the next.
pub fn cut(document: &Document, within: Blocks, starts: impl Fn(&Block) -> bool) -> Vec<Part> {
    let starts: Vec<(usize, &Block)> =
        document.walk(within.clone(), Block::is_extra).filter(|(_, block)| starts(block)).collect();
    let ends = starts.iter().skip(1).map(|(index, _)| *index).chain([within.end]);
    let parts = starts.iter().zip(ends).map(|(&(start, block), next)| {
        // The list item that holds the next finding is not a part of this one.
        let end = next.min(document.fold_end(block));
        let end =
            document.each(start + 1..end).find(|(_, inner)| inner.end > end).map_or(end, |(index, _)| index);
        Part::located(document, start..end.max(start + 1))
    });
    parts.collect()
}

/// Findings that each open with their place in bold, as `**src/a.ts:3**` or `**src/a.ts**, line 3`.
pub fn cut_at_places(document: &Document, within: Blocks) -> Vec<Part> {
    let place = |block: &Block| {
        let heading = block.is_heading().then_some(block.text.as_str());
        let named = Locator::parse(block.lead(Style::Bold).or(heading).filter(|_| block.is_prose())?)?;
        let line = block.text.lines().next()?.trim_end().trim_end_matches("(link)");
        Locator::parse(line).filter(|place| place.path == named.path).or(named.lines.map(|_| named))
    };
    let mut parts = cut(document, within, |block| place(block).is_some());
    for part in &mut parts {
        part.place = document.blocks.get(part.blocks.start).and_then(place);
    }
    parts
}
