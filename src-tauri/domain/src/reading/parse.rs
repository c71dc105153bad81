//! Builds a document's blocks from Markdown events and the HTML inside them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::document::{Block, Cell, Kind, Style};
use super::limits::{MAX_DEPTH, MAX_PIECES, Refusal};
use super::tags::{self, Token};

pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

pub const BLOCK_TAGS: &str = "blockquote dd div dl dt li ol p pre summary table td th tr ul";
/// Styles say what a block is, and only its first ones do.
const MAX_STYLES: usize = 64;

type Span = Range<usize>;

/// `mended` is what gets parsed. Code is taken from `source`, which has the same length.
pub fn blocks(source: &str, mended: &str) -> Result<Vec<Block>, Refusal> {
    let mut builder = Builder { source, mended, ..Builder::default() };
    for (event, span) in Parser::new_ext(mended, OPTIONS).into_offset_iter() {
        builder.event(event, span);
        builder.check()?;
    }
    while !builder.folds.is_empty() {
        builder.close_fold(source.len());
    }
    Ok(builder.blocks)
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    mended: &'a str,
    blocks: Vec<Block>,
    /// The block that text goes to.
    current: Option<usize>,
    /// The kind of the block that the next text opens.
    next_kind: Kind,
    /// Where the markup that leads up to the next text starts.
    next_start: Option<usize>,
    folds: Vec<usize>,
    items: Vec<usize>,
    quotes: usize,
    styles: Vec<(Style, usize)>,
    in_image: bool,
    /// The latest cell of a Markdown table.
    cell: Cell,
    in_table: bool,
    /// The HTML block so far, and for each line its position there and in the source.
    html: String,
    html_lines: Vec<(usize, usize)>,
}

impl Builder<'_> {
    fn check(&self) -> Result<(), Refusal> {
        if self.folds.len() + self.items.len() + self.quotes > MAX_DEPTH {
            Err(Refusal::Depth)
        } else if self.blocks.len() > MAX_PIECES {
            Err(Refusal::Pieces)
        } else {
            Ok(())
        }
    }

    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) if self.in_image => {
                if let Some(badge) = self.block(&span).badges.last_mut() {
                    badge.push_str(&text);
                }
            }
            Event::Text(text) => {
                let (source, is_verbatim) = (self.source, self.mended.get(span.clone()) == Some(&text));
                // The parser turns a tab into spaces where a fence's indentation covers part of it.
                let is_split_tab =
                    span.is_empty() && source.get(..span.start).is_some_and(|s| s.ends_with('\t'));
                let own = source.get(span.clone()).filter(|_| is_verbatim).unwrap_or(&text);
                self.text(if is_split_tab && text.starts_with(' ') { "\t" } else { own }, &span);
            }
            Event::Code(text) => {
                self.open_style(Style::Code, &span);
                self.text(&text, &span);
                self.close_style(Style::Code, &span);
            }
            Event::Html(line) => {
                self.html_lines.push((self.html.len(), span.start));
                self.html.push_str(&line);
            }
            Event::InlineHtml(html) => {
                if let Some((token, _)) = tags::tokens(&html).next() {
                    self.token(token, span);
                }
            }
            Event::SoftBreak | Event::HardBreak => self.space("\n"),
            Event::Rule => self.alone(Kind::Rule, span),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, span: Span) {
        match tag {
            Tag::Paragraph => self.expect(Kind::Paragraph, span.start),
            Tag::Heading { level, .. } => self.expect(Kind::Heading(level as usize), span.start),
            Tag::Table(_) => {
                (self.cell, self.in_table) = (Cell { table: self.cell.table + 1, row: 0, column: 0 }, true);
            }
            Tag::TableRow => (self.cell.row, self.cell.column) = (self.cell.row + 1, 0),
            Tag::TableCell => {
                self.cell.column += 1;
                self.expect(Kind::Cell, span.start);
            }
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split_whitespace().next().unwrap_or_default(),
                    CodeBlockKind::Indented => "",
                };
                self.finish();
                self.current = Some(self.push(Kind::Code(language.to_lowercase()), span));
            }
            Tag::Item => {
                self.finish();
                let item = self.push(Kind::Item, span);
                self.items.push(item);
            }
            Tag::BlockQuote(_) => {
                self.finish();
                self.quotes += 1;
            }
            Tag::HtmlBlock => self.finish(),
            Tag::Strong if self.is_file_name(&span) => self.text("__", &(span.start..span.start + 2)),
            Tag::Strong => self.open_style(Style::Bold, &span),
            Tag::Emphasis => self.open_style(Style::Italic, &span),
            Tag::Strikethrough => self.open_style(Style::Struck, &span),
            Tag::Link { dest_url, .. } => self.link(&dest_url, &span),
            Tag::Image { .. } => {
                self.block(&span).badges.push(String::new());
                self.in_image = true;
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Strong if self.is_file_name(&span) => self.text("__", &span),
            TagEnd::Strong => self.close_style(Style::Bold, &span),
            TagEnd::Emphasis => self.close_style(Style::Italic, &span),
            TagEnd::Strikethrough => self.close_style(Style::Struck, &span),
            TagEnd::Link => self.close_style(Style::Link, &span),
            TagEnd::Image => self.in_image = false,
            TagEnd::Table => self.in_table = false,
            TagEnd::Item => {
                self.finish();
                let end = self.blocks.len();
                if let Some(item) = self.items.pop() {
                    self.blocks[item].end = end;
                }
            }
            TagEnd::BlockQuote(_) => {
                self.finish();
                self.quotes = self.quotes.saturating_sub(1);
            }
            TagEnd::HtmlBlock => self.html_block(),
            TagEnd::Heading(_) => {
                self.reach(&span);
                self.finish();
            }
            _ => self.finish(),
        }
    }

    fn html_block(&mut self) {
        let (html, lines) = (std::mem::take(&mut self.html), std::mem::take(&mut self.html_lines));
        let in_source = |at: usize| {
            let line = lines.partition_point(|(start, _)| *start <= at).checked_sub(1);
            line.and_then(|line| lines.get(line)).map_or(0, |(start, source)| source + (at - start))
        };
        for (token, range) in tags::tokens(&html) {
            self.token(token, in_source(range.start)..in_source(range.end - 1) + 1);
            if self.check().is_err() {
                return;
            }
        }
        self.finish();
    }

    fn token(&mut self, token: Token, span: Span) {
        match token {
            Token::Text(text) if text.trim().is_empty() => self.space(" "),
            Token::Text(text) => self.text(&html_escape::decode_html_entities(text), &span),
            Token::Comment(text) => {
                let hidden = self.push(Kind::Hidden, span);
                self.blocks[hidden].text = text.to_owned();
            }
            // A summary can quote a tag without escaping it.
            Token::Open(tag) if self.in_summary() && is_block(&tag.name) => self.space(" "),
            Token::Open(tag) => self.open_tag(&tag, span),
            Token::Close(tag) => match (&*tag.name, style_of(&tag.name)) {
                (_, Some(style)) => self.close_style(style, &span),
                ("details", _) => self.close_fold(span.end),
                ("summary", _) => self.finish(),
                (name, _) if is_block(name) && !self.in_summary() => self.finish(),
                _ => self.reach(&span),
            },
        }
    }

    fn open_tag(&mut self, tag: &tags::Tag, span: Span) {
        match (&*tag.name, style_of(&tag.name)) {
            ("a", _) => self.link(&tag.attribute("href").unwrap_or_default(), &span),
            (_, Some(style)) => self.open_style(style, &span),
            ("details", _) => {
                self.finish();
                let fold = self.push(Kind::Fold, span);
                self.folds.push(fold);
            }
            ("summary", _) => {
                self.finish();
                self.current = self.folds.last().copied().filter(|&fold| self.blocks[fold].text.is_empty());
            }
            ("img", _) => {
                // Some badges say their severity only in the name of their file.
                let name = || tag.attribute("src")?.rsplit('/').next()?.split('.').next().map(str::to_owned);
                let alt = tag.attribute("alt").map(String::from);
                let badge = alt.or_else(|| name().filter(|name| name.contains("severity")));
                self.block(&span).badges.extend(badge);
            }
            ("br", _) => self.space(" "),
            ("hr", _) => self.alone(Kind::Rule, span),
            ("td" | "th", _) => self.expect(Kind::Cell, span.end),
            (name, _) if is_block(name) => {
                self.expect(heading_level(name).map_or(Kind::Paragraph, Kind::Heading), span.start);
            }
            _ => self.reach(&span),
        }
    }

    /// Markdown reads the underscores of `__init__.py` as bold, which would change the path.
    fn is_file_name(&self, span: &Span) -> bool {
        let after = self.source.get(span.end..).unwrap_or_default();
        let goes_on =
            after.strip_prefix(['.', '/']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        goes_on && self.source.get(span.clone()).is_some_and(|text| text.starts_with("__"))
    }

    fn in_summary(&self) -> bool {
        self.current.is_some_and(|current| self.blocks[current].kind == Kind::Fold)
    }

    fn push(&mut self, kind: Kind, span: Span) -> usize {
        let index = self.blocks.len();
        let (fold, quotes, items) = (self.folds.last().copied(), self.quotes, self.items.len());
        let cell = self.in_table.then_some(self.cell);
        self.blocks.push(Block { kind, span, end: index + 1, fold, quotes, items, cell, ..Block::default() });
        index
    }

    fn alone(&mut self, kind: Kind, span: Span) {
        self.finish();
        self.push(kind, span);
    }

    fn expect(&mut self, kind: Kind, start: usize) {
        self.finish();
        (self.next_kind, self.next_start) = (kind, Some(start));
    }

    fn finish(&mut self) {
        (self.current, self.next_kind, self.next_start) = (None, Kind::Paragraph, None);
        self.styles.clear();
    }

    fn close_fold(&mut self, at: usize) {
        self.finish();
        let end = self.blocks.len();
        if let Some(fold) = self.folds.pop() {
            (self.blocks[fold].end, self.blocks[fold].span.end) = (end, at);
        }
    }

    /// The current block, opened if there is none, and stretched over `span`.
    fn block(&mut self, span: &Span) -> &mut Block {
        let current = self.current.unwrap_or_else(|| {
            let start = self.next_start.unwrap_or(span.start);
            self.push(self.next_kind.clone(), start..span.end)
        });
        self.current = Some(current);
        self.reach(span);
        &mut self.blocks[current]
    }

    fn reach(&mut self, span: &Span) {
        match self.current {
            Some(current) => self.blocks[current].span.end = self.blocks[current].span.end.max(span.end),
            None => self.next_start = self.next_start.or(Some(span.start)),
        }
    }

    fn text(&mut self, text: &str, span: &Span) {
        self.block(span).text.push_str(text);
    }

    fn space(&mut self, space: &str) {
        if let Some(current) = self.current {
            self.blocks[current].text.push_str(space);
        }
    }

    fn link(&mut self, address: &str, span: &Span) {
        self.open_style(Style::Link, span);
        let links = &mut self.block(span).links;
        if links.len() < MAX_STYLES {
            links.push(address.to_owned());
        }
    }

    fn open_style(&mut self, style: Style, span: &Span) {
        let start = self.block(span).text.len();
        if self.styles.len() < MAX_STYLES {
            self.styles.push((style, start));
        }
    }

    fn close_style(&mut self, style: Style, span: &Span) {
        let Some(open) = self.styles.iter().rposition(|(own, _)| *own == style) else { return };
        let (_, start) = self.styles.remove(open);
        let block = self.block(span);
        if block.styles.len() < MAX_STYLES {
            block.styles.push((style, start..block.text.len()));
        }
    }
}

fn style_of(tag: &str) -> Option<Style> {
    match tag {
        "b" | "strong" => Some(Style::Bold),
        "i" | "em" => Some(Style::Italic),
        "code" | "kbd" | "tt" => Some(Style::Code),
        "a" => Some(Style::Link),
        "s" | "del" | "strike" => Some(Style::Struck),
        "sub" | "sup" | "small" => Some(Style::Small),
        _ => None,
    }
}

fn heading_level(tag: &str) -> Option<usize> {
    tag.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

/// Whether this tag ends the paragraph before it.
pub fn is_block(tag: &str) -> bool {
    BLOCK_TAGS.split(' ').any(|name| name == tag) || heading_level(tag).is_some()
}
