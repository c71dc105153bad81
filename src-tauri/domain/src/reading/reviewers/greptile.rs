//! Greptile. What it could not post inline is in a fold, and its overview can list issues.

use super::cutting::{counted, cut_at_places, section};
use super::{Part, Split, report};
use crate::reading::Noise;
use crate::reading::document::{Document, Kind};
use crate::reading::locator::{self, Locator};

pub fn split(document: &Document) -> Option<Split> {
    let unposted = document.each(document.all()).find_map(|(index, block)| {
        let is_named =
            block.is_title() && block.words().has(&["additional comments", "comments outside diff"]);
        is_named.then(|| (section(document, index), counted(&block.text)))
    });
    if let Some((blocks, count)) = unposted {
        let mut parts = cut_at_places(document, blocks.clone());
        if parts.is_empty() {
            parts = report::list_items(document, blocks.start + 1..blocks.end);
        }
        for part in &mut parts {
            part.place = prompted_place(document, part).or(part.place.take());
        }
        let mut split = Split::listing(parts);
        split.expect(document, blocks, count.map_or(split.parts.len().max(1), |(_, count)| count));
        return Some(split);
    }
    let opening = document.visible().next()?.words();
    if opening.starts(&["greptile overview", "greptile summary"]) {
        let parts = report::findings(document, true);
        Some(if parts.is_empty() { Split::noise(Noise::Walkthrough) } else { Split::listing(parts) })
    } else if opening.has(&["file reviewed", "files reviewed"]) {
        Some(Split::noise(Noise::ReviewSummary))
    } else {
        opening.starts(&["want your agent"]).then(|| Split::noise(Noise::Status))
    }
}

/// The prompt has the lines, as `Line: 12:15`, where the finding names only the file.
fn prompted_place(document: &Document, part: &Part) -> Option<Locator> {
    let mut code = document.slice(part.blocks.clone()).iter().filter(|it| matches!(it.kind, Kind::Code(_)));
    code.find_map(|block| {
        let field = |name| block.text.lines().take(4).find_map(|line| line.strip_prefix(name));
        let lines = locator::lines(&field("Line:")?.replace(':', "-"));
        Some(Locator { lines, ..Locator::parse(field("Path:")?)? })
    })
}
