//! Finds the findings of a report in no known format, by its headings, numbers, lists and tables.

use super::cutting::section;
use super::{Part, table};
use crate::model::Severity;
use crate::reading::document::{Block, Blocks, Document, Kind, Style};
use crate::reading::header::numbered;
use crate::reading::locator::Locator;
use crate::reading::vocabulary;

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
/// What stands in a list of findings that has none.
pub const NONE: &[&str] = &["none", "none found", "n a"];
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

/// The number in a line such as "Found 2 issues:", which introduces them.
pub fn announced_count(block: &Block) -> Option<usize> {
    let is_lead_in = block.text.len() < 48 && block.text.trim_end().ends_with(':');
    let words = is_lead_in.then(|| block.words()).filter(|words| words.has(&["found"]))?;
    words.number_before(&["issue", "issues", "finding", "findings", "problem", "problems", "bug", "bugs"])
}

#[derive(Clone, Copy, Default)]
struct Context {
    /// The numbered list that follows was announced as findings.
    is_announced: bool,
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
            is_announced: false,
            lists_findings,
            lists_none: is_good || self.lists_none && !lists_findings,
            severity: severity.or(self.severity),
        }
    }
}

/// A bot's unnumbered headings and bullets count too, where a heading calls them findings.
pub fn findings(document: &Document, is_bot: bool) -> Vec<Part> {
    let (mut parts, mut rows) = (Vec::new(), Vec::new());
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
        let context = label.filter(|_| !block.is_title()).unwrap_or(outer);
        if block.is_extra() || block.quotes > 0 && !is_bot {
            next = block.end;
        } else if block.cell.is_some() {
            let (blocks, found) = table::findings(document, index);
            next = blocks.end;
            rows.extend(found.into_iter().filter(|_| is_bot && !context.lists_none));
        } else if number_of(document, block).is_some() {
            let list = numbered_list(document, index);
            next = list.last().map_or(block.end, |last| last.end);
            parts.extend(findings_in(document, list, context, is_bot));
        } else if let Some(blocks) = finding_at(document, index, block, context, is_bot) {
            next = blocks.end;
            parts.push(Part { severity: context.severity, ..Part::located(document, blocks) });
        } else if block.is_title() {
            label = None;
            open.push((section(document, index).end, outer.under(block)));
        } else if is_label(block) {
            label = Some(outer.under(block));
        } else if announced_count(block).is_some() {
            label = Some(Context { is_announced: true, ..context });
        } else if block.kind == Kind::Item {
            next = block.end;
        }
    }
    // A table is only an index where as many findings are written out.
    if rows.len() > parts.len() {
        parts.append(&mut rows);
        parts.sort_by_key(|part| part.blocks.start);
    }
    parts
}

fn number_of(document: &Document, block: &Block) -> Option<usize> {
    let written = document.source.get(block.span.clone()).filter(|_| block.kind == Kind::Item)?;
    written.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The contents of each item of the numbered list at `index`. An item runs to the next number, indented
/// or not. The last takes only the code and the places that follow it.
fn numbered_list(document: &Document, mut index: usize) -> Vec<Blocks> {
    let mut list = Vec::new();
    while let Some(item) = document.blocks.get(index) {
        let is_beside = |block: &Block| (block.items, block.quotes) == (item.items, item.quotes);
        let after = || document.walk(item.end..document.fold_end(item), Block::is_container);
        let stop = after().find(|(_, block)| number_of(document, block).is_some() || opens_section(block));
        let next = stop.filter(|&(at, block)| {
            let (own, number) = (number_of(document, item), number_of(document, block));
            is_beside(block) && number.is_some() && (at == item.end || number > own)
        });
        let Some((next, _)) = next else {
            let trailing = after().take_while(|(_, block)| is_beside(block) && is_attachment(block));
            list.push(index + 1..trailing.last().map_or(item.end, |(_, block)| block.end));
            break;
        };
        list.push(index + 1..next);
        index = next;
    }
    list
}

fn opens_section(block: &Block) -> bool {
    let names_section = || {
        let own = Context::default().under(block);
        own.lists_findings || own.lists_none
    };
    matches!(block.kind, Kind::Heading(_) | Kind::Rule)
        || is_numbered_line(block)
        || (is_label(block) || block.kind == Kind::Fold) && names_section()
}

/// Code, or a line that is little more than a place.
fn is_attachment(block: &Block) -> bool {
    matches!(block.kind, Kind::Code(_))
        || block.kind == Kind::Paragraph
            && block.text.split_whitespace().nth(3).is_none()
            && Locator::find(block).is_some()
}

/// The items of a numbered list that are findings. If most name a place, all are.
fn findings_in(document: &Document, list: Vec<Blocks>, context: Context, is_bot: bool) -> Vec<Part> {
    let open = list.into_iter().filter(|blocks| !context.lists_none && is_open(document, blocks));
    let mut parts: Vec<Part> =
        open.map(|blocks| Part { severity: context.severity, ..Part::located(document, blocks) }).collect();
    let placed = parts.iter().filter(|part| part.place.is_some()).count();
    let are_all =
        context.is_announced || is_bot && context.lists_findings || placed >= 2 && 2 * placed > parts.len();
    parts.retain(|part| {
        let is_titled =
            first_prose(document, &part.blocks).is_some_and(|first| first.lead(Style::Bold).is_some());
        are_all || is_titled && context.lists_findings || (is_titled || is_bot) && part.place.is_some()
    });
    parts
}

fn first_prose<'a>(document: &'a Document, blocks: &Blocks) -> Option<&'a Block> {
    document.slice(blocks.clone()).iter().find(|block| block.is_prose())
}

/// Whether the contents of a list item say something, and not that it is done or good.
fn is_open(document: &Document, contents: &Blocks) -> bool {
    let item = contents.start.checked_sub(1).and_then(|index| document.blocks.get(index));
    !item.is_some_and(|item| document.is_ticked(item))
        && first_prose(document, contents)
            .is_some_and(|first| !first.text.trim_start().starts_with('✅') && !first.words().is(NONE))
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
            let mut headings = document.slice(index + 1..blocks.end).iter().filter(|it| it.is_heading());
            let is_section = own.lists_findings && headings.any(|it| numbered(&it.text).is_some());
            (!is_section).then_some(blocks)
        }
        Kind::Paragraph if is_numbered_line(block) => {
            let ends = |inner: &Block| {
                matches!(inner.kind, Kind::Heading(_) | Kind::Rule) || is_numbered_line(inner)
            };
            let limit = document.fold_end(block);
            let mut after = document.walk(index + 1..limit, Block::is_container);
            Some(index..after.find(|(_, inner)| ends(inner)).map_or(limit, |(end, _)| end))
        }
        Kind::Item => {
            let blocks = index + 1..block.end;
            (is_listed && is_open(document, &blocks)).then_some(blocks)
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
    let outer = document.walk(within, Block::is_container);
    let items = outer.filter(|(index, block)| block.kind == Kind::Item && block.end > index + 1);
    items.map(|(index, item)| Part::located(document, index + 1..item.end)).collect()
}
