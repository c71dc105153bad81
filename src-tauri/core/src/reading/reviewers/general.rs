//! People, Claude and bots with no reader of their own. A report is cut at its numbered findings, and
//! anything else stays whole.

use super::{Part, Rest, Split, section};
use crate::model::Severity;
use crate::reading::document::{Block, Blocks, Document, Kind, Style};
use crate::reading::header::numbered;
use crate::reading::noise;
use crate::reading::vocabulary::{self, Words};

/// Headings over what is good, what was done and what is only repeated.
const NO_FINDINGS: &[&str] = &[
    "whats good",
    "strengths",
    "positive",
    "positives",
    "highlights",
    "well done",
    "done well",
    "praise",
    "what works",
    "what i liked",
    "fixes applied",
    "resolved",
    "fixed",
    "addressed",
    "filtered out",
    "todo",
    "checklist",
    "changes made",
    "key changes",
    "changelog",
    "test plan",
    "no issues",
    "diagram",
    "confidence score",
    "files changed",
    "conclusion",
    "verdict",
];
const FINDINGS: &[&str] = &[
    "issue",
    "issues",
    "findings",
    "problems",
    "bugs",
    "concerns",
    "suggestions",
    "recommendations",
    "must fix",
    "should fix",
    "blockers",
    "nits",
    "nitpicks",
    "improvement",
    "improvements",
    "vulnerabilities",
    "warnings",
];

/// Whatever a person wrote around the findings may ask for something too, so it waits.
pub fn person(document: &Document) -> Split {
    let parts = findings(document, false);
    if parts.len() < 2 {
        return Split::waits();
    }
    let mut split = Split::listing(parts);
    let is_text = |(_, block): (usize, &Block)| !matches!(block.kind, Kind::Heading(_));
    if split.gaps(document, document.all()).into_iter().any(|gap| document.each(gap).any(is_text)) {
        split.rest = Rest::Waits;
    }
    held_to_count(document, split)
}

pub fn bot(document: &Document) -> Split {
    let parts = findings(document, true);
    if parts.len() >= 2 || parts.iter().any(|part| part.place.is_some()) {
        let mut split = Split::listing(parts);
        if split.gaps(document, document.all()).into_iter().any(|gap| asks(document, gap)) {
            split.rest = Rest::Waits;
        }
        held_to_count(document, split)
    } else {
        noise::notice(document).map_or_else(Split::waits, Split::noise)
    }
}

/// Whether the text around a bot's findings holds a request of its own.
fn asks(document: &Document, blocks: Blocks) -> bool {
    document.walk(blocks, Block::is_extra).any(|(_, block)| {
        block.is_code("suggestion")
            || block.is_code("diff")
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
        return Some(Split::noise(noise::REVIEW_SUMMARY));
    }
    let is_card = is_card
        && findings(document, true).is_empty()
        && !Words::of(&document.prose(document.all())).has(&["should", "consider", "bug"]);
    is_card.then(|| Split::noise(noise::CARD))
}

fn held_to_count(document: &Document, mut split: Split) -> Split {
    if let Some(stated) = stated_count(document).filter(|&stated| stated > split.parts.len()) {
        split.expect(document, document.all(), stated);
    }
    split
}

/// The sum of a table of severities and counts, or the number in "found 3 issues".
fn stated_count(document: &Document) -> Option<usize> {
    let rows = document
        .blocks
        .iter()
        .zip(document.blocks.iter().skip(1))
        .filter(|(label, _)| label.kind == Kind::Cell);
    let counts = rows.filter_map(|(label, count)| {
        let count = count.text.trim().parse::<usize>().ok()?;
        vocabulary::severity(&label.words()).map(|_| count)
    });
    counts.reduce(usize::saturating_add).or_else(|| {
        let mut openings = document.unfolded(document.all()).take(4).map(Block::words);
        openings.find_map(|words| {
            words.number_before(&["issues", "findings", "problems"]).filter(|_| words.has(&["found"]))
        })
    })
}

#[derive(Clone, Copy, Default)]
struct Context {
    lists_findings: bool,
    lists_none: bool,
    severity: Option<Severity>,
}

impl Context {
    fn under(self, title: &Block) -> Self {
        let words = title.words();
        let severity = vocabulary::section_severity(&words);
        let is_good = title.text.trim_start().starts_with(['✅', '👍'])
            || words.has(NO_FINDINGS) && !words.has(&["not", "be"]);
        let lists_findings = !is_good && words.count() <= 6 && (severity.is_some() || words.has(FINDINGS));
        Self {
            lists_findings,
            lists_none: is_good || self.lists_none && !lists_findings,
            severity: severity.or(self.severity),
        }
    }
}

/// A bot's unnumbered headings and bullets count too, where a heading calls them findings.
pub fn findings(document: &Document, is_bot: bool) -> Vec<Part> {
    let mut parts = Vec::new();
    // The sections around the current block, each with its end.
    let mut open: Vec<(usize, Context)> = Vec::new();
    // What a line such as `**Bugs:**` says holds until the next such line or title.
    let mut label = None;
    let mut next = 0;
    for (index, block) in document.each(document.all()) {
        if index < next {
            continue;
        }
        open.retain(|(end, _)| *end > index);
        let outer = open.last().map(|(_, context)| *context).unwrap_or_default();
        let is_title = matches!(block.kind, Kind::Heading(_) | Kind::Fold);
        let context = label.filter(|_| !is_title).unwrap_or(outer);
        if block.is_extra() || block.quotes > 0 && !is_bot {
            next = block.end;
        } else if let Some(blocks) = finding_at(document, index, block, context, is_bot) {
            next = blocks.end;
            parts.push(Part { severity: context.severity, ..Part::located(document, blocks) });
        } else if is_title {
            label = None;
            open.push((section(document, index).end, outer.under(block)));
        } else if is_label(block) {
            label = Some(outer.under(block));
        } else if block.kind == Kind::Item {
            next = block.end;
        }
    }
    parts
}

fn finding_at(
    document: &Document,
    index: usize,
    block: &Block,
    context: Context,
    is_bot: bool,
) -> Option<Blocks> {
    if context.lists_none {
        return None;
    }
    let is_listed = is_bot && context.lists_findings;
    match block.kind {
        Kind::Heading(_) | Kind::Fold => {
            let is_numbered = numbered(&block.text).is_some();
            let own = context.under(block);
            let is_finding = if is_numbered {
                !block.text.contains('✅')
                    && !document.next_shown(index + 1).is_some_and(|(_, first)| first.text.starts_with('✅'))
            } else {
                is_listed && !own.lists_findings && !own.lists_none
            };
            let blocks = is_finding.then(|| section(document, index))?;
            // `1. Bugs` is a section if numbered findings follow under it.
            let mut inner = document
                .each(index + 1..blocks.end)
                .filter(|(_, inner)| matches!(inner.kind, Kind::Heading(_)));
            let is_section = own.lists_findings && inner.any(|(_, inner)| numbered(&inner.text).is_some());
            (!is_section).then_some(blocks)
        }
        Kind::Paragraph if is_numbered_line(block) => {
            let ends = |inner: &Block| {
                matches!(inner.kind, Kind::Heading(_) | Kind::Rule) || is_numbered_line(inner)
            };
            let limit = document.fold_end(block);
            let mut after =
                document.walk(index + 1..limit, |inner| matches!(inner.kind, Kind::Fold | Kind::Item));
            Some(index..after.find(|(_, inner)| ends(inner)).map_or(limit, |(end, _)| end))
        }
        Kind::Item => {
            let blocks = index + 1..block.end;
            let (_, first) = document.each(blocks.clone()).find(|(_, inner)| inner.is_prose())?;
            let is_titled = first.lead(Style::Bold).is_some();
            let written = document.source.get(block.span.clone())?.trim_start();
            let is_numbered = written.starts_with(|c: char| c.is_ascii_digit());
            let is_ticked =
                written.split_whitespace().nth(1).is_some_and(|mark| mark.eq_ignore_ascii_case("[x]"));
            let is_placed = || Part::located(document, blocks.clone()).place.is_some();
            let is_good =
                first.text.trim_start().starts_with('✅') || first.words().is(&["none", "none found", "n a"]);
            let is_finding = is_listed
                || is_numbered
                    && (is_titled && context.lists_findings || (is_titled || is_bot) && is_placed());
            (is_finding && !is_good && !is_ticked).then_some(blocks)
        }
        Kind::Paragraph | Kind::Code(_) | Kind::Rule | Kind::Cell | Kind::Hidden => None,
    }
}

/// A short line that stands for a heading.
fn is_label(block: &Block) -> bool {
    let text = block.text.trim();
    let has_icon = || text.starts_with(|c: char| !c.is_ascii() && !c.is_alphanumeric());
    block.kind == Kind::Paragraph
        && text.len() < 48
        && !text.contains('\n')
        && (block.is_all(Style::Bold) || has_icon())
}

/// `**1. Title**`, or `L1: Title` with no markup at all.
fn is_numbered_line(block: &Block) -> bool {
    let is_coded = || block.text.starts_with(|c: char| c.is_ascii_uppercase()) && block.text.len() < 200;
    block.kind == Kind::Paragraph
        && numbered(&block.text).is_some()
        && (block.lead(Style::Bold).is_some() || is_coded())
}

/// Each outermost list item as a finding.
pub fn list_items(document: &Document, within: Blocks) -> Vec<Part> {
    let outer = document.walk(within, |block| matches!(block.kind, Kind::Item | Kind::Fold));
    let items = outer.filter(|(index, block)| block.kind == Kind::Item && block.end > index + 1);
    items.map(|(index, item)| Part::located(document, index + 1..item.end)).collect()
}
