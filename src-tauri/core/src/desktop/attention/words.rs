//! Other people's text, made fit for a menu or a notification.

use crate::reading::reorders;

/// One line of at most `limit` characters, with nothing in it that reorders or hides text.
pub fn line(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let text = words.collect::<Vec<_>>().join(" ").replace(reorders, "");
    match text.chars().count() > limit {
        true => format!("{}…", text.chars().take(limit - 1).collect::<String>().trim_end()),
        false => text,
    }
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
