//! Qodo. Its conversation comments hold findings as folds, in a list or in the cells of a table.

use super::cutting::counted;
use super::{Part, Split};
use crate::reading::Noise;
use crate::reading::document::{Block, Document, Kind, Style};
use crate::reading::header::{numbered, one_line};
use crate::reading::vocabulary::{self, Words};

const SETTLED: &str = "Its reviewer marked it as done";

pub fn split(document: &Document) -> Option<Split> {
    let heading = document.visible().next()?.words();
    if heading.has(&["review summary", "pr summary", "pr description", "pr type"]) {
        Some(Split::noise(Noise::Walkthrough))
    } else if heading.has(&["code review"]) {
        review(document)
    } else if heading.has(&["code suggestions"]) {
        Some(suggestions(document)).filter(|parts| !parts.is_empty()).map(Split::listing)
    } else if heading.has(&["compliance guide"]) {
        let parts = compliance(document);
        Some(if parts.is_empty() { Split::noise(Noise::Compliant) } else { Split::listing(parts) })
    } else if heading.has(&["reviewer guide"]) {
        let folds = outer_folds(document).filter(|(_, fold)| fold.kind == Kind::Fold);
        let parts: Vec<Part> = folds.map(|(index, _)| part(document, index)).collect();
        (!parts.is_empty()).then(|| Split::listing(parts))
    } else {
        None
    }
}

fn outer_folds<'a>(document: &'a Document) -> impl Iterator<Item = (usize, &'a Block)> {
    document.walk(document.all(), |block| block.kind == Kind::Fold)
}

fn part(document: &Document, fold: usize) -> Part {
    let summary = &document.blocks[fold];
    let is_settled = summary.styled(Style::Struck).next().is_some()
        || summary.styled(Style::Code).any(|tag| Words::opening(tag).is(&["resolved", "dismissed"]));
    Part { set_aside: is_settled.then_some(SETTLED), ..Part::located(document, fold..summary.end) }
}

/// Numbered folds, each as severe as the badge before it. The tags at the top count the open ones.
fn review(document: &Document) -> Option<Split> {
    let is_finding = |block: &Block| block.kind == Kind::Fold && numbered(&block.text).is_some();
    let is_history = |block: &Block| block.kind == Kind::Fold && block.words().starts(&["previous"]);
    let mut severity = None;
    let mut parts = Vec::new();
    for (index, block) in document.walk(document.all(), |block| is_finding(block) || is_history(block)) {
        severity = block.badge_severity().or(severity);
        if is_finding(block) {
            parts.push(Part { severity, ..part(document, index) });
        }
    }
    let tags = document.visible().take(3).flat_map(|block| block.styled(Style::Code));
    let stated = tags.filter_map(counted).map(|(_, count)| count).reduce(usize::saturating_add);
    if parts.is_empty() && stated.is_none() {
        return None;
    }
    let mut split = Split::listing(parts);
    if let Some(stated) = stated.filter(|&stated| stated > split.parts.len()) {
        split.expect(document, document.all(), stated);
    }
    Some(split)
}

/// Rows of category, suggestion and impact. A category's cell can span several rows.
fn suggestions(document: &Document) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    let mut category = None;
    for (index, block) in outer_folds(document) {
        let impact = || vocabulary::severity(&block.words());
        if block.kind == Kind::Fold && !block.words().starts(&["previous", "suggestions up to"]) {
            parts.push(Part { category: category.clone(), ..part(document, index) });
        } else if let Some(last) =
            parts.last_mut().filter(|last| last.blocks.end == index && impact().is_some())
        {
            last.severity = impact();
        } else if block.kind == Kind::Cell {
            category = one_line(&block.text);
        }
    }
    parts
}

/// A row's light is in the cell before its folds. Green has passed, and white without a place is unchecked.
fn compliance(document: &Document) -> Vec<Part> {
    let mut light = "";
    let mut parts = Vec::new();
    for (index, block) in outer_folds(document) {
        if block.kind == Kind::Cell {
            light = block.text.trim();
        } else if block.kind == Kind::Fold && !block.words().has(&["legend"]) {
            let cites_code =
                document.each(index..block.end).any(|(_, inner)| matches!(inner.kind, Kind::Code(_)));
            if matches!(light, "🔴" | "🟡") || light == "⚪" && cites_code {
                parts.push(part(document, index));
            }
        }
    }
    parts
}
