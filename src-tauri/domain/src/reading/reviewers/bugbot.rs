//! Cursor Bugbot. Its findings are threads, or headed sections with their place in an HTML comment.

use super::Split;
use super::cutting::cut;
use crate::reading::Noise;
use crate::reading::document::{Block, Document, Kind, Style};
use crate::reading::locator::Locator;

pub fn split(document: &Document) -> Option<Split> {
    let is_title = |block: &Block| block.is_title() && !block.is_extra();
    let mut parts = cut(document, document.all(), is_title);
    parts.retain_mut(|part| {
        let hidden =
            document.hidden(part.blocks.clone()).find_map(|text| text.strip_prefix("LOCATIONS START"));
        part.place = hidden.and_then(|places| places.lines().find_map(Locator::parse)).or(part.place.take());
        let is_described = document.hidden(part.blocks.clone()).any(|text| text == "DESCRIPTION START");
        is_described
            || hidden.is_some()
            || document.blocks.get(part.blocks.start).is_some_and(|title| title.words().starts(&["bug"]))
    });
    let is_summary = document.hidden(document.all()).any(|text| text == "BUGBOT_REVIEW")
        || document.opening_has(1, &["bugbot has reviewed", "bugbot reviewed"]);
    let is_footer = |block: &Block| block.is_all(Style::Small) && block.words().has(&["cursor agents"]);
    if !parts.is_empty() || is_summary {
        Some(Split::listing(parts))
    } else {
        document.blocks.iter().any(is_footer).then(|| Split::noise(Noise::AgentReport))
    }
}

/// A "Fix in Cursor" button, whose address holds a key that must not reach files, logs or agents.
pub fn carries_key(block: &Block) -> bool {
    let is_button = |link: &String| link.contains("cursor.com/open?") || link.contains("cursor.com/agents?");
    block.kind == Kind::Paragraph && block.text.trim().len() < 40 && block.links.iter().any(is_button)
}
