//! Copilot. Its review is an overview, apart from the comments that it held back and its verdict.

use super::cutting::{counted, cut_at_places, section};
use super::{Part, Split};
use crate::reading::document::{Block, Document, Kind, Style};
use crate::reading::locator::Locator;
use crate::reading::{Noise, Posted, noise};

const HELD_BACK: &[&str] =
    &["comments suppressed", "suppressed comments", "previously missed", "low confidence"];
const NO_APPROVAL: &[&str] =
    &["closer look", "changes recommended", "changes requested", "needs changes", "not ready"];

pub fn split(document: &mut Document, posted: Posted) -> Option<Split> {
    if posted == Posted::Conversation {
        // In the conversation this login is the coding agent, which answers and never reviews.
        return Some(Split::noise(noise::notice(document).unwrap_or(Noise::AgentReport)));
    }
    if let Some(mended) = with_places_as_headings(document.source) {
        *document = Document::parse_mended(document.source, &mended).ok()?;
    }
    let mut parts = Vec::from_iter(concern(document));
    let mut counts = Vec::new();
    let mut next = parts.first().map_or(0, |part| part.blocks.end);
    for (index, block) in document.each(document.all()) {
        if index >= next && is_title(block) && block.words().has(HELD_BACK) {
            let blocks = section(document, index);
            let found = cut_at_places(document, blocks.clone());
            next = blocks.end;
            counts.push((blocks, counted(&block.text).map_or(found.len().max(1), |(_, count)| count)));
            parts.extend(found);
        }
    }
    let is_overview = document.opening_has(3, &["overview", "copilot reviewed"]);
    if parts.is_empty() && counts.is_empty() && !is_overview {
        return None;
    }
    let mut split = Split::listing(parts);
    for (blocks, stated) in counts {
        split.expect(document, blocks, stated);
    }
    Some(split)
}

/// With no blank line before it, `**src/a.ts:3**` would continue the bullet above. A heading cannot.
fn with_places_as_headings(source: &str) -> Option<String> {
    let mut mended = None;
    let (mut start, mut follows_text) = (0, false);
    for line in source.split_inclusive('\n') {
        let bold = line.trim_end().strip_prefix("**").and_then(|line| line.strip_suffix("**"));
        if let Some(place) = bold.filter(|_| follows_text)
            && Locator::parse(place.trim_matches('`')).is_some_and(|place| place.lines.is_some())
        {
            let mended: &mut String = mended.get_or_insert_with(|| source.to_owned());
            mended.replace_range(start..start + place.len() + 4, &format!("# {place} #"));
        }
        (start, follows_text) = (start + line.len(), !line.trim().is_empty());
    }
    mended
}

fn is_title(block: &Block) -> bool {
    block.is_title() || block.is_prose() && block.is_all(Style::Bold)
}

/// The reason under a verdict that is no approval, where no thread carries it.
fn concern(document: &Document) -> Option<Part> {
    let has_no_threads = document.visible().any(|block| block.words().has(&["findings none"]));
    let verdict = document.blocks.iter().position(|it| it.is_heading() && it.words().has(NO_APPROVAL))?;
    let (index, reason) = document.next_shown(verdict + 1)?;
    (has_no_threads && reason.kind == Kind::Paragraph && reason.lead(Style::Bold).is_none())
        .then(|| Part::located(document, index..index + 1))
}
