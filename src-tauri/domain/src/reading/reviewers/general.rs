//! People, Claude and bots with no reader of their own. A report is cut at its numbered findings, and
//! anything else stays whole.

use std::collections::HashSet;

use super::report::{announced_count, findings};
use super::{Rest, Split};
use crate::reading::document::{Block, Blocks, Document, Kind, Style};
use crate::reading::vocabulary::{self, Words};
use crate::reading::{Noise, noise};

/// Whatever a person wrote around the findings may ask for something too, so it waits.
pub fn person(document: &Document) -> Split {
    let parts = findings(document, false);
    if parts.len() < 2 {
        return Split::waits();
    }
    let mut split = Split::listing(parts);
    if split.leaves_text(document) {
        split.rest = Rest::Waits;
    }
    check_stated_count(document, split)
}

pub fn bot(document: &Document) -> Split {
    let parts = if is_chat_reply(document) { Vec::new() } else { findings(document, true) };
    if parts.len() >= 2 || parts.iter().any(|part| part.place.is_some()) {
        let mut split = Split::listing(parts);
        if split.gaps(document, document.all()).into_iter().any(|gap| asks(document, gap)) {
            split.rest = Rest::Waits;
        }
        check_stated_count(document, split)
    } else {
        noise::notice(document).map_or_else(Split::waits, Split::noise)
    }
}

/// A bot that was asked something answers by name. Its list explains, and holds no findings.
fn is_chat_reply(document: &Document) -> bool {
    let opening = document.visible().find(|block| block.quotes == 0);
    opening.is_some_and(|block| block.text.trim_start().starts_with('@'))
        || document.hidden(document.all()).any(|text| Words::opening(text).has(&["auto generated reply"]))
}

/// Whether the text around a bot's findings holds a request of its own.
fn asks(document: &Document, blocks: Blocks) -> bool {
    document.without_extras(blocks).any(|block| {
        block.is_change()
            || block.is_prose()
                && !block.is_all(Style::Small)
                && Words::of(&block.text).has(&["should", "must", "please", "consider"])
    })
}

/// The cards of services, known by their links and marks.
pub fn service(document: &Document) -> Option<Split> {
    const SERVICES: &[&str] = &[
        "codecov.io",
        "coveralls.io",
        "sonarcloud.io",
        "vercel.com",
        "app.netlify.com",
        "dash.cloudflare.com",
        "workers.cloudflare.com",
        "app.deepsource.com",
        "/dependabot",
    ];
    let links = || document.blocks.iter().flat_map(|block| &block.links);
    let is_card = links().take(3).any(|link| SERVICES.iter().any(|service| link.contains(service)));
    if document.blocks.iter().take(8).any(|block| block.words().starts(&["skipped posting"])) {
        // The findings that follow are drafts which the bot itself rejected.
        return Some(Split::noise(Noise::ReviewSummary));
    }
    let is_card = is_card
        && findings(document, true).is_empty()
        && !Words::of(&document.prose(document.all())).has(&["should", "consider", "bug"]);
    is_card.then(|| Split::noise(Noise::Card))
}

fn check_stated_count(document: &Document, mut split: Split) -> Split {
    // A table of counts often leaves out the lesser findings, so only an announcement is exact.
    let announced = document.visible().take(4).find_map(announced_count);
    let at_least = stated_count(document, &split).filter(|&stated| stated > split.parts.len());
    if let Some(stated) = at_least.or(announced) {
        split.expect(document, document.all(), stated);
    }
    split
}

/// The sum of a table of severities and counts, or the number in "found 3 issues".
fn stated_count(document: &Document, split: &Split) -> Option<usize> {
    // Beside a finding's severity, a number is its line.
    let table = |block: &Block| block.cell.map(|cell| cell.table);
    let of_findings: HashSet<usize> =
        split.parts.iter().filter_map(|part| table(document.blocks.get(part.blocks.start)?)).collect();
    let rows = document.blocks.iter().zip(document.blocks.iter().skip(1)).filter(|(label, count)| {
        label.kind == Kind::Cell
            && label.shares_row(count)
            && table(label).is_none_or(|own| !of_findings.contains(&own))
    });
    let counts = rows.filter_map(|(label, count)| {
        let count = count.text.trim().parse::<usize>().ok()?;
        vocabulary::severity(&label.words()).map(|_| count)
    });
    counts.reduce(usize::saturating_add).or_else(|| {
        let mut openings = document.visible().take(4).map(Block::words);
        openings.find_map(|words| {
            words.number_before(&["issues", "findings", "problems"]).filter(|_| words.has(&["found"]))
        })
    })
}
