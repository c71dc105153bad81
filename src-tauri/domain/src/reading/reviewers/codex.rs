//! Codex. A finding in its review is a link to the lines, then a title with a priority badge.

use super::Split;
use super::cutting::cut;
use crate::reading::Noise;
use crate::reading::document::{Block, Document};
use crate::reading::locator::Locator;

pub fn split(document: &Document) -> Option<Split> {
    let has_badge = |block: &Block| block.badge_severity().is_some();
    let is_link = |block: &Block| {
        block.is_prose() && block.text.split_whitespace().next().and_then(Locator::of_link).is_some()
    };
    let end = document.blocks.iter().rposition(|block| block.is_extra()).unwrap_or(document.blocks.len());
    let mut parts = cut(document, 0..end, |block| has_badge(block) || is_link(block));
    // A link in a paragraph of its own belongs to the title after it.
    parts.dedup_by(|title, link| {
        let belongs = link.blocks.len() == 1
            && !has_badge(&document.blocks[link.blocks.start])
            && !is_link(&document.blocks[title.blocks.start]);
        if belongs {
            link.blocks.end = title.blocks.end;
        }
        belongs
    });

    if !parts.is_empty() || document.opening_has(3, &["automated review suggestions"]) {
        Some(Split::listing(parts))
    } else {
        document
            .visible()
            .any(|block| block.words().is(&["view task"]))
            .then(|| Split::noise(Noise::AgentReport))
    }
}
