//! Small things that every layer does with text.

use regex::Regex;

/// The words, with one space between them.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn first_chars(text: &str, count: usize) -> String {
    text.chars().take(count).collect()
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_full_hash(text: &str) -> bool {
    text.len() == 40 && is_hex(text)
}

/// For a pattern that stands in the source, never for outside input.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
