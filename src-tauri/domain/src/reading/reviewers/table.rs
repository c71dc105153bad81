//! A Markdown table with a finding in each row, known by the names of its columns.

use super::Part;
use crate::reading::document::{Block, Blocks, Document, Style};
use crate::reading::header::one_line;
use crate::reading::locator::{self, Locator};
use crate::reading::vocabulary;

const FAULT: &[&str] = &["issue", "finding", "problem", "concern", "bug", "violation"];
/// A table of changed files has these too, so they count only beside a severity.
const TEXT: &[&str] = &["title", "description", "comment", "message", "summary", "details"];
const SEVERITY: &[&str] = &["severity", "priority", "level"];
const PLACE: &[&str] = &["file", "path", "location", "where"];

type Row<'a> = &'a [Block];

/// The blocks of the table that starts at `index`, and its findings.
pub fn findings(document: &Document, index: usize) -> (Blocks, Vec<Part>) {
    let blocks = document.blocks.get(index..).unwrap_or_default();
    let table = |block: &Block| block.cell.map(|cell| cell.table);
    let own = blocks.first().and_then(table);
    let length = blocks.iter().take_while(|block| table(block) == own).count();
    let mut rows = blocks[..length].chunk_by(Block::shares_row);
    let (mut parts, mut start) = (Vec::new(), index);
    if let Some(head) = rows.next() {
        let (columns, mut end) = (Columns::of(head), index + head.len());
        for row in rows {
            end += row.len();
            let part = columns.as_ref().and_then(|columns| columns.finding(document, row));
            parts.extend(part.map(|part| Part { blocks: start..end, ..part }));
            start = end;
        }
    }
    (index..index + length, parts)
}

fn column(block: &Block) -> Option<usize> {
    block.cell.map(|cell| cell.column)
}

fn cell(row: Row<'_>, wanted: Option<usize>) -> Option<&Block> {
    row.iter().find(|block| block.is_prose() && column(block) == wanted)
}

struct Columns<'a> {
    head: Row<'a>,
    text: usize,
    severity: Option<usize>,
    place: Option<usize>,
    lines: Option<usize>,
    status: Option<usize>,
    category: Option<usize>,
}

impl<'a> Columns<'a> {
    fn of(head: Row<'a>) -> Option<Self> {
        const MAX_COLUMNS: usize = 12;
        let named = |names: &[&str]| head.iter().find(|block| block.words().has(names)).and_then(column);
        let (severity, place) = (named(SEVERITY), named(PLACE));
        if head.len() > MAX_COLUMNS || named(&["count", "total"]).is_some() {
            return None;
        }
        let category = named(&["category", "type"]);
        let fault = head.iter().filter(|block| block.words().is(FAULT)).find_map(column);
        let text = fault.filter(|_| severity.or(place).is_some()).or(severity.and(named(TEXT)))?;
        let (lines, status) = (named(&["line", "lines"]), named(&["status"]));
        Some(Self { head, text, severity, place, lines, status, category })
    }

    fn finding(&self, document: &Document, row: Row) -> Option<Part> {
        let text = cell(row, Some(self.text))?;
        let is_done = cell(row, self.status).is_some_and(|status| {
            let words = status.words();
            words.is(&["fixed", "resolved", "addressed", "done", "passed"])
                || words.count() == 0 && status.text.contains('✅')
        });
        if is_done || !text.text.contains(char::is_alphabetic) || text.words().is(super::report::NONE) {
            return None;
        }
        let written = |block: &Block| document.source.get(block.span.clone()).unwrap_or_default().trim();
        let others = row.iter().filter(|block| block.is_prose() && column(block) != Some(self.text));
        let fields = others.map(|block| match cell(self.head, column(block)) {
            Some(name) => format!("\n\n**{}:** {}", one_line(&name.text).unwrap_or_default(), written(block)),
            None => format!("\n\n{}", written(block)),
        });
        Some(Part {
            text: Some(written(text).to_owned() + &fields.collect::<String>()),
            place: self.place(row).or_else(|| Locator::find(text)),
            severity: cell(row, self.severity).and_then(|label| vocabulary::severity(&label.words())),
            category: cell(row, self.category).and_then(|label| one_line(&label.text)),
            ..Part::default()
        })
    }

    fn place(&self, row: Row) -> Option<Locator> {
        let named = cell(row, self.place)?;
        let place = Locator::find(named)
            .or_else(|| Locator::parse(named.lead(Style::Code).unwrap_or(&named.text)))?;
        let lines = place.lines.or_else(|| locator::lines(&cell(row, self.lines)?.text));
        Some(Locator { lines, ..place })
    }
}
