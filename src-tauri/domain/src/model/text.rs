//! Small things that every layer does with text.

use regex::Regex;

/// The words, with one space between them.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// For prose as it enters Redress. A file's contents and patches keep their marks and endings.
pub fn normalized(text: &str) -> String {
    with_lf(without_bom(text))
}

/// Small letters that share their capital with another spelling: Greek's final sigma, Turkish's two i's, and ß.
pub const CASE_FOLDS: [(&str, &str); 4] = [("ς", "σ"), ("i\u{307}", "i"), ("ı", "i"), ("ß", "ss")];

/// The same for a text in any letter case.
pub fn fold_case(text: &str) -> String {
    CASE_FOLDS.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_word_matches_it_in_any_letter_case() {
        for (typed, written) in [
            ("ÜBER", "überall"),
            ("ΟΔΟΣ", "ΟΔΟΣΤΡΩΜΑ"),
            ("istan", "İstanbul"),
            ("IŞ", "ışık"),
            ("STRASS", "Straße"),
        ] {
            assert!(fold_case(written).contains(&fold_case(typed)), "{typed}");
        }
    }

    #[test]
    fn prose_loses_its_byte_order_mark_and_gets_one_line_ending() {
        assert_eq!(normalized("\u{feff}a\r\nb\rc\n\r\n"), "a\nb\nc\n\n");
    }
}
