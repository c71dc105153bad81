//! A body as a flat list of blocks, the same whether it was written in Markdown or in HTML.

use std::ops::Range;

use super::limits::Refusal;
use super::vocabulary::{self, Words};
use super::{fences, limits, parse};
use crate::model::Severity;

/// Indexes into a document's blocks.
pub type Blocks = Range<usize>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Paragraph,
    Heading(usize),
    /// Holds the language, in lower case.
    Code(String),
    Rule,
    Cell,
    /// A `<details>` element. The block's text is its summary, and its contents follow.
    Fold,
    /// A list item. It has no text, and its contents follow.
    Item,
    /// An HTML comment.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Bold,
    Italic,
    Code,
    Link,
    Struck,
    /// Small print, which is where bots put their footers.
    Small,
}

/// A position in one of a body's Markdown tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub table: usize,
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub kind: Kind,
    /// Its place in the source, contents included.
    pub span: Range<usize>,
    pub text: String,
    /// Parts of `text`, in the order in which they end.
    pub styles: Vec<(Style, Range<usize>)>,
    pub links: Vec<String>,
    /// What its images say.
    pub badges: Vec<String>,
    /// The index after its last content, or after itself.
    pub end: usize,
    /// The innermost fold around it.
    pub fold: Option<usize>,
    /// How many Markdown quotes and list items are around it.
    pub quotes: usize,
    pub items: usize,
    pub cell: Option<Cell>,
}

impl Block {
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Heading(_) | Kind::Cell) && !self.text.trim().is_empty()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// A heading or a fold, whose text names what follows.
    pub fn is_title(&self) -> bool {
        self.is_heading() || self.kind == Kind::Fold
    }

    /// A fold or a list item, whose contents are the blocks up to `end`.
    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Fold | Kind::Item)
    }

    pub fn is_code(&self, language: &str) -> bool {
        matches!(&self.kind, Kind::Code(own) if own == language)
    }

    /// A block of code that proposes a change.
    pub fn is_change(&self) -> bool {
        self.is_code("suggestion") || self.is_code("diff")
    }

    pub fn badge_severity(&self) -> Option<Severity> {
        self.badges.iter().find_map(|badge| vocabulary::severity(&Words::opening(badge)))
    }

    pub fn shares_row(&self, other: &Self) -> bool {
        let row = |block: &Self| block.cell.map(|cell| (cell.table, cell.row));
        row(self) == row(other)
    }

    pub fn words(&self) -> Words {
        Words::opening(&self.text)
    }

    pub fn styled(&self, style: Style) -> impl Iterator<Item = &str> {
        self.runs(style).filter_map(|range| self.text.get(range.clone()))
    }

    fn runs(&self, style: Style) -> impl Iterator<Item = &Range<usize>> {
        self.styles.iter().filter(move |(own, _)| *own == style).map(|(_, range)| range)
    }

    /// The end of the run in this style that covers the position.
    pub fn run_end(&self, style: Style, at: usize) -> Option<usize> {
        self.runs(style).find(|range| range.contains(&at)).map(|range| range.end)
    }

    /// The text in this style that opens the block, emoji and the like aside.
    pub fn lead(&self, style: Style) -> Option<&str> {
        let first = self.text.find(char::is_alphanumeric)?;
        self.text.get(self.runs(style).find(|range| range.contains(&first))?.clone())
    }

    pub fn is_all(&self, style: Style) -> bool {
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).count();
        self.lead(style).is_some_and(|lead| letters(lead) == letters(&self.text))
    }

    /// A fold that holds a bot's prompt, tool output or boilerplate, and not what it asks for.
    pub fn is_extra(&self) -> bool {
        self.kind == Kind::Fold && vocabulary::names_extra(&self.words())
    }
}

pub struct Document<'a> {
    pub source: &'a str,
    pub blocks: Vec<Block>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Refusal> {
        Self::parse_mended(source, &fences::mend(source, |_| false))
    }

    /// Parses a copy of `source` in which broken markup was mended without moving any text.
    pub fn parse_mended(source: &'a str, mended: &str) -> Result<Self, Refusal> {
        limits::check(source)?;
        Ok(Self { source, blocks: parse::blocks(source, mended)? })
    }

    pub fn all(&self) -> Blocks {
        0..self.blocks.len()
    }

    pub fn each(&self, blocks: Blocks) -> impl Iterator<Item = (usize, &Block)> {
        blocks.clone().zip(self.slice(blocks))
    }

    pub fn slice(&self, blocks: Blocks) -> &[Block] {
        self.blocks.get(blocks).unwrap_or_default()
    }

    /// The blocks, without the contents of those that `is_closed`.
    pub fn walk(
        &self,
        blocks: Blocks,
        is_closed: impl Fn(&Block) -> bool,
    ) -> impl Iterator<Item = (usize, &Block)> {
        let mut next = blocks.start;
        std::iter::from_fn(move || {
            let index = next;
            let block = self.blocks.get(index).filter(|_| index < blocks.end)?;
            next = if is_closed(block) { block.end } else { index + 1 };
            Some((index, block))
        })
    }

    /// The prose that a reader sees without opening a fold.
    pub fn unfolded(&self, blocks: Blocks) -> impl Iterator<Item = &Block> {
        self.walk(blocks, |block| block.kind == Kind::Fold)
            .map(|(_, block)| block)
            .filter(|block| block.is_prose())
    }

    /// The unfolded prose of the whole body.
    pub fn visible(&self) -> impl Iterator<Item = &Block> {
        self.unfolded(self.all())
    }

    /// Whether one of the first `count` visible blocks has one of the phrases.
    pub fn opening_has(&self, count: usize, phrases: &[&str]) -> bool {
        self.visible().take(count).any(|block| block.words().has(phrases))
    }

    /// The blocks, without the contents of the folds for which `Block::is_extra` holds.
    pub fn without_extras(&self, blocks: Blocks) -> impl Iterator<Item = &Block> {
        self.walk(blocks, Block::is_extra).map(|(_, block)| block)
    }

    /// The first block at or after `from` that shows something.
    pub fn next_shown(&self, from: usize) -> Option<(usize, &Block)> {
        self.each(from..self.blocks.len()).find(|(_, block)| !matches!(block.kind, Kind::Hidden | Kind::Item))
    }

    /// Where the fold around this block ends, or else the document.
    pub fn fold_end(&self, block: &Block) -> usize {
        block.fold.and_then(|fold| self.blocks.get(fold)).map_or(self.blocks.len(), |fold| fold.end)
    }

    /// Whether this is a list item whose box is ticked.
    pub fn is_ticked(&self, block: &Block) -> bool {
        let mark = || self.source.get(block.span.clone())?.split_whitespace().nth(1);
        block.kind == Kind::Item && mark().is_some_and(|mark| mark.eq_ignore_ascii_case("[x]"))
    }

    pub fn hidden(&self, blocks: Blocks) -> impl Iterator<Item = &str> {
        self.each(blocks).filter(|(_, block)| block.kind == Kind::Hidden).map(|(_, block)| block.text.trim())
    }

    /// The start of the prose outside extras and small print, one block a line.
    pub fn prose(&self, blocks: Blocks) -> String {
        const ENOUGH: usize = 4096;
        let mut prose = String::new();
        for block in self.without_extras(blocks) {
            if block.is_prose() && !block.is_all(Style::Small) {
                let room = ENOUGH.saturating_sub(prose.len());
                prose.push_str(&block.text[..block.text.floor_char_boundary(room)]);
                prose.push('\n');
            }
            if prose.len() >= ENOUGH {
                break;
            }
        }
        prose
    }

    /// The source of these blocks as Markdown that stands alone, without the blocks that are `left_out`.
    pub fn markdown(&self, blocks: Blocks, left_out: impl Fn(&Block) -> bool) -> String {
        let Some(first) = self.blocks.get(blocks.start) else { return String::new() };
        let is_everything = blocks == self.all();
        let ends = self.each(blocks.clone()).map(|(_, block)| block.span.end);
        let span =
            if is_everything { 0..self.source.len() } else { first.span.start..ends.max().unwrap_or(0) };
        let (mut text, mut at) = (String::new(), span.start);
        for (_, block) in self.each(blocks).filter(|(_, block)| left_out(block)) {
            text.push_str(self.source.get(at..block.span.start).unwrap_or_default());
            at = at.max(block.span.end);
        }
        text.push_str(self.source.get(at..span.end).unwrap_or_default());
        if is_everything {
            return text;
        }
        let before = self.source.get(..span.start).unwrap_or_default();
        let margin = before.bytes().rev().take(16).take_while(|byte| !matches!(byte, b'\n' | b'>')).count();
        let (mut is_in_item, mut follows_blank) = (first.items > 0, false);
        let lines = text.split_inclusive('\n').enumerate().map(|(number, line)| {
            // A finding can run on past its list item, and what follows there has no margin.
            is_in_item &= !follows_blank || line.starts_with([' ', '\t', '\r', '\n', '>']);
            follows_blank = line.trim().is_empty();
            if number == 0 { line } else { outdent(line, first.quotes, if is_in_item { margin } else { 0 }) }
        });
        lines.collect::<String>().trim_end().to_owned()
    }
}

fn outdent(mut line: &str, quotes: usize, margin: usize) -> &str {
    for _ in 0..quotes {
        let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') else { break };
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    &line[line.bytes().take(margin).take_while(|&byte| byte == b' ').count()..]
}
