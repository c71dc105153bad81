//! Sourcery. The bullets that open its review are findings that no thread repeats.

use super::{Split, report};
use crate::reading::Noise;
use crate::reading::document::{Document, Kind};

pub fn split(document: &Document) -> Option<Split> {
    if document.hidden(document.all()).any(|text| text.contains("review_guide")) {
        return Some(Split::noise(Noise::Walkthrough));
    }
    let greeting = document.visible().next()?.words();
    if !greeting.has(&["ive found", "ive left", "ive reviewed", "feedback"]) {
        return None;
    }
    let end = document.blocks.iter().position(|block| matches!(block.kind, Kind::Fold | Kind::Rule));
    let blocks = 0..end.unwrap_or(document.blocks.len());
    let parts = report::list_items(document, blocks);
    (!parts.is_empty() || !greeting.has(&["high level feedback"])).then(|| Split::listing(parts))
}
