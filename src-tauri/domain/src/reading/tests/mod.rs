//! Tests of reading. Each body is written for the test, in the shape that its reviewer uses.

mod bots;
mod coderabbit;
mod comments;
mod html;
mod properties;
mod reports;
mod wording;

use super::{Posted, Reading, read};
use crate::model::Author;

/// `reviewer-a` is a person, and every other login a bot.
fn reading(login: &str, posted: Posted, body: &str) -> Reading {
    read(body, &Author { login: login.into(), is_bot: login != "reviewer-a", ..Author::default() }, posted)
}

/// Each finding as `path:lines severity title`, with `-` for what it lacks.
fn summary(reading: &Reading) -> Vec<String> {
    let line = |part: &super::Finding| {
        let lines = part.lines.map(|lines| format!(":{}-{}", lines.start, lines.end)).unwrap_or_default();
        let severity = part.severity.map_or("-".to_owned(), |severity| format!("{severity:?}"));
        format!("{}{lines} {severity} {}", part.path.as_deref().unwrap_or("-"), part.title)
    };
    reading.parts.iter().map(line).collect()
}

/// Checks the findings of a review, with both kinds of line ending, and that nothing was left unread.
#[track_caller]
fn check(login: &str, body: &str, expected: &[&str]) -> Reading {
    assert_eq!(summary(&reading(login, Posted::Review, &body.replace('\n', "\r\n"))), expected);
    let read = reading(login, Posted::Review, body);
    assert_eq!(summary(&read), expected);
    assert_eq!(read.whole.note, None);
    read
}

fn fold(summary: &str, contents: &str) -> String {
    format!("<details>\n<summary>{summary}</summary><blockquote>\n\n{contents}\n\n</blockquote></details>\n")
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {line}\n")).collect()
}
