//! Splits HTML into tags, comments and text in one pass. It builds no tree and keeps source positions,
//! which is what cutting a finding out of a body needs. It is not what makes a page safe: ammonia is.

use std::borrow::Cow;
use std::ops::Range;

pub enum Token<'a> {
    Open(Tag<'a>),
    Close(Tag<'a>),
    Comment(&'a str),
    /// With its entities still encoded.
    Text(&'a str),
}

pub struct Tag<'a> {
    /// In lower case.
    pub name: Cow<'a, str>,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    /// The decoded value, which is empty for an attribute such as `open`.
    pub fn attribute(&self, wanted: &str) -> Option<Cow<'a, str>> {
        let mut rest = self.attributes.trim_start();
        while !rest.is_empty() {
            let (name, after) =
                rest.split_at(rest.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(rest.len()));
            let (value, after) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                None => ("", after),
                Some(value) => match value.chars().next() {
                    Some(quote @ ('"' | '\'')) => value[1..].split_once(quote).unwrap_or((&value[1..], "")),
                    _ => value.split_once(char::is_whitespace).unwrap_or((value, "")),
                },
            };
            if name.eq_ignore_ascii_case(wanted) {
                return Some(html_escape::decode_html_entities(value));
            }
            rest = after.trim_start();
        }
        None
    }
}

pub fn tokens(html: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let mut at = 0;
    // Looking again for a comment's end that is not there would take quadratic time.
    let mut comments_can_end = true;
    std::iter::from_fn(move || {
        let rest = html.get(at..).filter(|rest| !rest.is_empty())?;
        let comment = rest.strip_prefix("<!--").filter(|_| comments_can_end).and_then(|inside| {
            let end = inside.find("-->");
            comments_can_end = end.is_some();
            end.map(|end| (Token::Comment(&inside[..end]), end + "<!---->".len()))
        });
        let (token, length) = comment.or_else(|| tag(rest)).unwrap_or_else(|| {
            let length = rest.bytes().skip(1).position(|byte| byte == b'<').map_or(rest.len(), |at| at + 1);
            (Token::Text(&rest[..length]), length)
        });
        at += length;
        Some((token, at - length..at))
    })
}

// A tag never reaches past the next `<`, even in quotes, so no byte is scanned more than twice.
fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let opened = text.strip_prefix('<')?;
    let inside = opened.strip_prefix('/').unwrap_or(opened);
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '-')?);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !rest.starts_with([' ', '\t', '\r', '\n', '/', '>'])
    {
        return None;
    }
    let (mut quote, mut previous) = (None, b' ');
    let end = rest.bytes().take_while(|&byte| byte != b'<').position(|byte| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if previous == b'=' && matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        previous = byte;
        quote.is_none() && byte == b'>'
    })?;
    let has_capital = name.bytes().any(|byte| byte.is_ascii_uppercase());
    let name = if has_capital { Cow::Owned(name.to_ascii_lowercase()) } else { Cow::Borrowed(name) };
    let tag = Tag { name, attributes: &rest[..end] };
    let token = if inside.len() < opened.len() { Token::Close(tag) } else { Token::Open(tag) };
    Some((token, text.len() - rest.len() + end + 1))
}
