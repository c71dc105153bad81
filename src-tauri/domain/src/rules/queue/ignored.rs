//! Reviewers whose feedback the person's settings set aside.

use crate::model::{Author, Feedback, Standing};
use crate::reading::is_same_reviewer;

pub(super) fn set_aside(item: &mut Feedback, logins: &[String]) {
    if item.standing == Standing::Waiting && logins.iter().any(|typed| names(typed, &item.author)) {
        item.standing = Standing::SetAside(format!("From {}, whom your settings ignore", item.author.login));
    }
}

/// Reads a login as people type it: with `@`, in any letter case, and with or without `[bot]`.
fn names(typed: &str, author: &Author) -> bool {
    let typed = typed.trim().trim_start_matches('@').to_lowercase();
    let name = typed.trim_end_matches("[bot]");
    if !author.is_bot {
        return author.is(&typed);
    }
    // A known bot also goes by its short name, but copilot-fan is somebody else.
    let as_bot = Author { login: name.to_owned(), is_bot: true, ..Author::default() };
    author.login.trim_end_matches("[bot]").eq_ignore_ascii_case(name)
        || !name.contains('-') && is_same_reviewer(&as_bot, author)
}
