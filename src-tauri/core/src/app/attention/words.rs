//! Other people's text, made fit for a menu or a notification.

use crate::model::Author;

const BOTS: [&str; 7] = ["CodeRabbit", "Copilot", "Gemini", "Greptile", "Sourcery", "Qodo", "Cursor"];

/// A known bot's name as people say it, and anyone else's login.
pub fn reviewer(author: &Author) -> &str {
    let login = author.login.to_lowercase();
    let known = BOTS.into_iter().find(|name| author.is_bot && login.starts_with(&name.to_lowercase()));
    known.unwrap_or(&author.login)
}

/// One line of at most `limit` characters, with nothing in it that reorders or hides text.
pub fn line(text: &str, limit: usize) -> String {
    let is_bidi = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let text = words.collect::<Vec<_>>().join(" ").replace(is_bidi, "");
    match text.chars().count() > limit {
        true => format!("{}…", text.chars().take(limit - 1).collect::<String>().trim_end()),
        false => text,
    }
}

pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub fn listed(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [one] => (*one).to_owned(),
        [first, second] => format!("{first} and {second}"),
        [first, second, third] => format!("{first}, {second} and {third}"),
        [first, second, rest @ ..] => format!("{first}, {second} and {} others", rest.len()),
    }
}
