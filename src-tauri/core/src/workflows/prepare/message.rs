//! Commit messages for fixes. A subject can be a reviewer's text, so it must not give orders to git or GitHub.

use std::sync::LazyLock;

use regex::Regex;

use crate::git::objects::{fixup_prefixes, with_trailer};
use crate::model::{Identity, first_chars, pattern, without_bom};

const LONGEST_SUBJECT: usize = 72;
const FALLBACK: &str = "Address review feedback";

/// Patterns and their replacements. Whatever only removes text comes first, so that it cannot form a later one.
static DEFUSED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let prefixes = format!("(?i)^( |#|{})+", Vec::from_iter(fixup_prefixes().map(str::trim)).join("|"));
    let rules = [
        (r"[\s\p{Cc}]", " "),
        (r"\p{Cf}", ""),
        (r"(^|[^A-Za-z0-9@])@+", "$1"),
        (&prefixes, ""),
        (r" +", " "),
        (r"(?i)\[( ?(?:(?:skip|no)[ _-]\w+|\w+[ _-]skip) ?)\]", "($1)"),
        (r"(?i)\*+(no_ci)\*+", "$1"),
        (r"(?i)(skip-checks) ?:", "$1"),
        (
            r"(?i)\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)[ :]*((?:[\w.-]+/[\w.-]+)?#\d|GH-\d|https?://)",
            "$1 issue $2",
        ),
    ];
    rules.map(|(source, with)| (pattern(source), with)).into()
});

/// The subject of an ordinary commit.
pub fn subject(title: &str) -> String {
    let text = defused(title);
    let text = text.trim_end_matches('.');
    if text.is_empty() {
        return FALLBACK.into();
    }
    if text.chars().count() <= LONGEST_SUBJECT {
        return text.into();
    }
    let start = first_chars(text, LONGEST_SUBJECT - 1);
    let words = start.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > start.len() / 2);
    format!("{}…", words.unwrap_or(&start))
}

fn defused(text: &str) -> String {
    let defuse = |text: String, (rule, with): &(Regex, &str)| rule.replace_all(&text, *with).into_owned();
    DEFUSED.iter().fold(text.to_owned(), defuse).trim().to_owned()
}

/// The summary is the body, unless the subject says all of it.
pub fn with_summary(subject: &str, summary: Option<&str>) -> String {
    match summary.map(defused).filter(|body| !body.is_empty() && body.trim_end_matches('.') != subject) {
        Some(body) => format!("{subject}\n\n{body}"),
        None => subject.to_owned(),
    }
}

pub fn credited(text: &str, co_author: Option<&Identity>) -> String {
    let message = format!("{text}\n");
    let Some(Identity { name, email }) = co_author else { return message };
    let plain =
        |text: &str| text.replace(|c: char| c.is_control() || "<>".contains(c), " ").trim().to_owned();
    let (name, email) = (self::subject(&plain(name)), plain(email));
    if name == FALLBACK || email.is_empty() {
        return message;
    }
    with_trailer(&message, &format!("Co-authored-by: {name} <{email}>"))
}

/// A message as a person typed it, in the form that git stores.
pub fn tidy(message: &str) -> String {
    let mut lines: Vec<_> = without_bom(message).trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
    lines.iter().map(|line| format!("{}\n", line.replace('\0', ""))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_no_orders() {
        for (title, expected) in [
            ("Use a constant", "Use a constant"),
            ("fixup! squash! Add parser", "Add parser"),
            ("## @amend! x", "x"),
            ("Two\r\n\r\nlines\u{202e}\u{1b}", "Two lines"),
            ("Typo [skip ci] [CI  SKIP] [no @ci] items[0]", "Typo (skip ci) (CI SKIP) (no ci) items[0]"),
            ("skip-checks: true", "skip-checks true"),
            ("Fixes #12, closes: acme/shop#3", "Fixes issue #12, closes issue acme/shop#3"),
            ("resolved https://example.com/a/b/issues/1", "resolved issue https://example.com/a/b/issues/1"),
            (
                "Ask @reviewer-a (@@acme/team), not me@example.com",
                "Ask reviewer-a (acme/team), not me@example.com",
            ),
            (" # ", "Address review feedback"),
        ] {
            assert_eq!(subject(title), expected);
        }
    }

    #[test]
    fn a_long_title_is_cut_between_words_or_characters() {
        assert_eq!(subject(&"word ".repeat(40)), format!("{}word…", "word ".repeat(13)));
        assert_eq!(subject(&"é".repeat(200)), format!("{}…", "é".repeat(71)));
    }

    #[test]
    fn a_co_author_stays_on_one_line() {
        let author = Identity { name: "reviewer-a\nFixes #1".into(), email: "a@example.com>\n".into() };
        let expected = "Fix\n\nCo-authored-by: reviewer-a Fixes issue #1 <a@example.com>\n";
        assert_eq!(credited("Fix", Some(&author)), expected);
    }

    #[test]
    fn a_typed_message_reads_like_a_clean_one() {
        assert_eq!(tidy("\u{feff}\r\nSubject \r\n\r\n\r\n  Body\r\n\r\n"), "Subject\n\n  Body\n");
    }
}
