//! Markdown to HTML that is safe in the window: no scripts, styles, forms or images.

use std::collections::HashSet;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use pulldown_cmark::{Event, Parser, html};

use super::limits::{self, MAX_DEPTH, MAX_PIECES, Refusal};
use super::tags::{self, Tag, Token};
use super::terminal::to_terminal;
use super::vocabulary::{self, Words};
use super::{emoji, fences, parse};
use crate::model::without_bom;

/// The tags that a page may hold beside `parse::BLOCK_TAGS`.
const OTHER_TAGS: &str =
    "a b br code del details em h1 h2 h3 h4 h5 h6 hr i ins kbd s strong sub sup tbody tfoot thead";
static TAGS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| parse::BLOCK_TAGS.split(' ').chain(OTHER_TAGS.split(' ')).collect());
const ATTRIBUTES: &[(&str, &[&str])] = &[
    ("a", &["href"]),
    ("code", &["class"]),
    ("details", &["open"]),
    ("ol", &["start"]),
    ("td", &["colspan", "rowspan"]),
    ("th", &["colspan", "rowspan"]),
];

static SANITISER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::empty();
    builder
        .tags(TAGS.clone())
        .generic_attributes(HashSet::new())
        .tag_attributes(
            ATTRIBUTES.iter().map(|(tag, names)| (*tag, names.iter().copied().collect())).collect(),
        )
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(UrlRelative::Deny)
        // Any other class could borrow the window's own styles.
        .attribute_filter(|_, name, value| {
            let is_language = value.starts_with("language-") && !value.contains(char::is_whitespace);
            (name != "class" || is_language).then_some(value.into())
        });
    builder
});

pub fn to_html(markdown: &str) -> String {
    let markdown = without_bom(markdown);
    let html = match render(markdown).and_then(|html| simplify(&html)) {
        Ok(html) => SANITISER.clean(&html).to_string(),
        Err(_) => format!("<pre>{}</pre>", encode_text(markdown)),
    };
    // Marks that reorder text could make a suggestion read as other code than it is.
    to_terminal(&html)
}

fn render(markdown: &str) -> Result<String, Refusal> {
    limits::check(markdown)?;
    let mended = fences::mend(markdown, |_| false);
    let mut pieces = 0;
    let events =
        Parser::new_ext(&mended, parse::OPTIONS).into_offset_iter().map(|(event, span)| match event {
            // In a comment, GitHub keeps line breaks.
            Event::SoftBreak => Event::HardBreak,
            Event::Text(text) if mended.get(span.clone()) == Some(&text) => {
                Event::Text(markdown.get(span).map_or(text, Into::into))
            }
            Event::TaskListMarker(is_done) => Event::Text(if is_done { "☑ " } else { "☐ " }.into()),
            event => event,
        });
    let mut page = String::new();
    html::push_html(
        &mut page,
        events.take_while(|event| {
            pieces += usize::from(matches!(event, Event::Start(_) | Event::Code(_) | Event::HardBreak));
            pieces <= MAX_PIECES
        }),
    );
    if pieces > MAX_PIECES { Err(Refusal::Pieces) } else { Ok(page) }
}

/// Replaces images and hands on only balanced, shallow, known tags: the sanitiser's time grows with the
/// square of the depth and of a tag's attributes.
fn simplify(html: &str) -> Result<String, Refusal> {
    let mut page = Page::default();
    for (token, span) in tags::tokens(html) {
        let written = html.get(span).unwrap_or_default();
        match token {
            Token::Comment(_) => {}
            Token::Text(text) => page.text(text),
            Token::Open(tag) if tag.name == "img" => page.image(&tag),
            Token::Open(tag) | Token::Close(tag) if is_meant_as_text(&tag, written) => page.text(written),
            Token::Open(tag) => page.open(&tag),
            Token::Close(tag) => page.close(&tag.name),
        }
        if page.open.len() > 2 * MAX_DEPTH {
            return Err(Refusal::Depth);
        } else if page.pieces > MAX_PIECES {
            return Err(Refusal::Pieces);
        }
    }
    Ok(page.html)
}

/// GitHub shows a script as text. `Vec<String>` outside backticks would otherwise lose its argument.
fn is_meant_as_text(tag: &Tag, written: &str) -> bool {
    let is_type =
        written.chars().nth(1).is_some_and(|first| first.is_ascii_uppercase()) && !written.contains('=');
    matches!(&*tag.name, "script" | "style" | "iframe" | "textarea" | "title")
        || is_type && !TAGS.contains(&*tag.name)
}

#[derive(Default)]
struct Page {
    html: String,
    open: Vec<&'static str>,
    pieces: usize,
    /// Where the text of the latest image ends, with the link around it.
    image_end: Option<usize>,
}

impl Page {
    fn is_in(&self, names: &[&str]) -> bool {
        self.open.iter().any(|name| names.contains(name))
    }

    /// Where the latest image ends, if only spaces follow it.
    fn take_image_end(&mut self) -> Option<usize> {
        let is_blank = |text: &str| text.split("&nbsp;").all(|piece| piece.trim().is_empty());
        self.image_end.take().filter(|&end| self.html.get(end..).is_some_and(is_blank))
    }

    /// Badges in a row have edges, which their texts lack.
    fn part_from_image(&mut self) {
        if let Some(end) = self.take_image_end() {
            self.html.truncate(end);
            self.html.push_str(" · ");
        }
    }

    fn open(&mut self, tag: &Tag) {
        let Some(&name) = TAGS.get(&*tag.name) else { return };
        self.pieces += 1;
        if parse::is_block(name) || name == "details" {
            self.close("p");
        }
        // These need no end tag, so a long run of them is not deep.
        let siblings: &[&str] = match name {
            "li" => &["li"],
            "dd" | "dt" => &["dd", "dt"],
            "td" | "th" => &["td", "th"],
            "tr" => &["td", "th", "tr"],
            _ => &[],
        };
        while let Some(&last) = self.open.last().filter(|last| siblings.contains(last)) {
            self.close(last);
        }
        if name == "a" {
            self.part_from_image();
        }
        self.html.extend(["<", name]);
        for key in ATTRIBUTES.iter().filter(|(own, _)| *own == name).flat_map(|(_, keys)| *keys) {
            if let Some(value) = tag.attribute(key) {
                self.html.extend([" ", key, "=\"", &attribute(&value), "\""]);
            }
        }
        self.html.push('>');
        if !matches!(name, "br" | "hr") {
            self.open.push(name);
        }
        let class = tag.attribute("class").filter(|_| name == "blockquote").unwrap_or_default();
        let alerts = ["Note", "Tip", "Important", "Warning", "Caution"];
        if let Some(kind) = class.strip_prefix("markdown-alert-")
            && let Some(label) = alerts.iter().find(|label| label.eq_ignore_ascii_case(kind))
        {
            self.html.extend(["<p><strong>", label, "</strong></p>"]);
        }
    }

    fn close(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| *open == name) {
            let ends_image = name == "a" && self.take_image_end().is_some();
            self.html.extend(self.open.drain(depth..).rev().flat_map(|name| ["</", name, ">"]));
            self.image_end = ends_image.then_some(self.html.len());
        }
    }

    fn image(&mut self, tag: &Tag) {
        let (alt, address) =
            (tag.attribute("alt").unwrap_or_default(), tag.attribute("src").unwrap_or_default());
        let words = Words::opening(&alt);
        let is_small = |side| {
            tag.attribute(side).and_then(|size| size.parse::<u32>().ok()).is_some_and(|size| size <= 32)
        };
        let is_badge = vocabulary::severity(&words).is_some()
            || is_small("height")
            || is_small("width")
            || [".svg", "shields.io", "badge"].iter().any(|mark| address.contains(mark));
        if is_badge && (alt.trim().is_empty() || words.has(&["divider", "logo", "icon", "spacer"])) {
            return;
        }
        let text = encode_text(if alt.trim().is_empty() { "image" } else { alt.trim_end_matches(" Badge") });
        self.part_from_image();
        if is_badge || self.is_in(&["a"]) || !is_web_address(&address) {
            self.html.push_str(&text);
        } else {
            self.link(&attribute(&address), &text);
        }
        self.image_end = Some(self.html.len());
    }

    fn link(&mut self, address: &str, text: &str) {
        self.pieces += 1;
        self.html.extend(["<a href=\"", address, "\">", text, "</a>"]);
    }

    /// Adds text whose entities are already encoded, and links the addresses in it as GitHub does.
    fn text(&mut self, text: &str) {
        let mut text = text.replace('<', "&lt;");
        if text.contains(':') && !self.is_in(&["code", "pre"]) {
            text = emoji::expand(&text);
        }
        if !text.contains("://") || self.is_in(&["a", "code", "pre"]) {
            return self.html.push_str(&text);
        }
        for word in text.split_inclusive(|c: char| c.is_whitespace() || c == '"') {
            let (before, rest) = word.split_at(word.find("http").unwrap_or(0));
            let end = ["&lt;", "&gt;", "&quot;"].iter().filter_map(|mark| rest.find(mark)).min();
            let is_paired = rest.contains('(');
            let address = rest[..end.unwrap_or(rest.len())].trim_end_matches(|c: char| {
                c.is_whitespace() || "\"'.,:;!?".contains(c) || c == ')' && !is_paired
            });
            if is_web_address(address) {
                self.html.push_str(before);
                self.link(address, address);
                self.html.push_str(&rest[address.len()..]);
            } else {
                self.html.push_str(word);
            }
        }
    }
}

fn is_web_address(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}
