//! Checks that a reply says something concrete, and words the reply to a fix.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::model::pattern;

/// Stands for the commit's hash in a draft, until the commit is on the remote.
pub const COMMIT: &str = "{commit}";
/// Stands for the follow-up issue's address in a draft.
pub const ISSUE: &str = "{issue}";

/// GitHub takes 65,536, which has to hold the footer and the marker too.
pub const MAX_REPLY_CHARS: usize = 60_000;

const MIN_LENGTH: usize = 40;

const MAX_NAME_LENGTH: usize = 200;

/// The courtesy that opens a reply. Whole words only, so that "Surely" and "Fairness" may open one.
fn pleasantry(text: &str) -> Option<&str> {
    let opening = regex!(
        r"(?i)^[\s*_]*(thanks|thank you|noted|good point|fair|will do|addressed|done|ok|okay|sure|got it)(\b|_)"
    );
    Some(opening.captures(text)?.get(1)?.as_str())
}

/// A file, a line, a quotation, a hash or a verb that names a change. Apostrophes make no quotation.
fn is_concrete(text: &str) -> bool {
    regex!(r#"\w+\.\w{1,4}|:\d+|"[^"]+"|“[^”]+”|\B'[^']+'\B|\b[a-f0-9]{7,}\b|(?i:\blines? \d+)"#)
        .is_match(text)
        || regex!(r"(?i)\b(changed|added|removed|renamed|refactored|fixed|scoped|extracted|inlined)\b")
            .is_match(text)
}

/// A hash that a text gives as a commit's.
static NAMED_COMMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(in|by|since|commit) `?([0-9a-f]{7,64})\b`?"));

/// Whether the text holds a mention, or an image that would be fetched for whoever reads it.
pub fn has_mention_or_image(text: &str) -> bool {
    regex!(r"(?i)(^|[^\w`/])@\w|!\[|<img\b").is_match(&without_code(text))
}

pub fn has_link(text: &str) -> bool {
    regex!(r"(?i)://|\bwww\.|\]\(|\]:|<a\s").is_match(&without_code(text))
}

fn without_code(text: &str) -> Cow<'_, str> {
    regex!(r"`[^`\n]+`").replace_all(text, "code")
}

/// The hashes that the text presents as commits. A word such as "defaced", or a number, is none.
pub fn named_commits(text: &str) -> impl Iterator<Item = &str> {
    let hashes = NAMED_COMMIT.captures_iter(text).filter_map(|found| Some(found.get(2)?.as_str()));
    hashes.filter(|hash| hash.contains(|c: char| c.is_ascii_digit()) && hash.contains(char::is_alphabetic))
}

/// Where the text has a word that could be a commit's hash, with any backticks around it. A link to a
/// commit counts. A link into a file at a commit does not, since that keeps showing what it showed.
pub fn hash_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = regex!(r"`[0-9a-fA-F]{7,64}`|\b[0-9a-fA-F]{7,64}\b").find_iter(text);
    words.map(|word| word.range()).filter(|word| {
        let before = &text[..word.start];
        !before.ends_with('/') || before.ends_with("/commit/") || before.ends_with("/commits/")
    })
}

/// GitHub links a hash only outside backticks.
pub fn with_plain_hashes(text: &str) -> String {
    NAMED_COMMIT.replace_all(text, "$1 $2").into_owned()
}

/// A short hint for each fault of a reply. A good reply has none.
pub fn validate(text: &str) -> Vec<String> {
    let text = text.trim().replace(COMMIT, "abc1234");
    let mut hints = Vec::new();
    if let Some(opening) = pleasantry(&text) {
        hints.push(format!("Open with the change or the reason, not with \"{opening}\"."));
    }
    if text.chars().count() < MIN_LENGTH {
        hints.push(format!("Say a little more: at least {MIN_LENGTH} characters."));
    }
    if !is_concrete(&text) {
        hints.push(
            "Name something concrete: a file, a line, a commit, a quotation or what changed.".to_owned(),
        );
    }
    hints
}

/// A pleasantry with too little behind it, such as "Thanks, will do". It is no reason, whoever wrote it.
pub fn says_nothing(text: &str) -> bool {
    pleasantry(text).is_some() && validate(text).len() > 1
}

/// The reply to a fix for which nobody has written one. `summary` is the person's line on what they did.
pub fn for_fix(summary: Option<&str>, is_their_suggestion: bool) -> String {
    match summary {
        Some(summary) if summary.ends_with(['.', '!', '?', '…']) => format!("Fixed in {COMMIT}: {summary}"),
        Some(summary) => format!("Fixed in {COMMIT}: {summary}."),
        None if is_their_suggestion => format!("Applied your suggestion in {COMMIT}."),
        None => format!("Fixed in {COMMIT}."),
    }
}

/// A file's name as inline code. Whatever could end the code span, start a line or be taken for a
/// placeholder or a hidden marker is replaced.
pub fn file_name(path: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || (c.is_ascii_graphic() && !"`<>{}".contains(c)) || c == ' ';
    let name: Vec<char> = path.chars().map(|c| if is_safe(c) { c } else { '?' }).collect();
    let cut = name.len().saturating_sub(MAX_NAME_LENGTH);
    let mark = if cut > 0 || name.is_empty() { "…" } else { "" };
    format!("`{mark}{}`", String::from_iter(&name[cut..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser};

    use super::*;

    use crate::rules::code::memory::seeded;

    #[test]
    fn each_fault_has_its_hint() {
        for (text, expected) in [
            ("The caller checks this already, in cart.ts, so it stays.", &[][..]),
            ("The caller checks this already, on line 12, so it stays.", &[]),
            ("Our guide says 'no default exports', so this one stays.", &[]),
            ("This went away with the rewrite of the cart in {commit}", &[]),
            ("Surely not: the helper was extracted for just this reason", &[]),
            ("  thanks, I renamed the helper and all of its callers", &["Open"]),
            ("**Done**: I renamed the helper and all of its callers", &["Open"]),
            ("I don't think that it's worth doing this at the moment", &["Name"]),
            ("Fixed in {commit}.", &["Say"]),
            ("OK", &["Open", "Say", "Name"]),
        ] {
            let hints = validate(text);
            assert_eq!(
                hints.iter().filter_map(|hint| hint.split(' ').next()).collect::<Vec<_>>(),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn a_reply_to_a_fix_is_short_and_claims_only_what_is_known() {
        for (summary, is_their_suggestion, expected) in [
            (None, true, "Applied your suggestion in {commit}."),
            (None, false, "Fixed in {commit}."),
            (Some("Round once, in `total`"), true, "Fixed in {commit}: Round once, in `total`."),
            (Some("Good catch!"), false, "Fixed in {commit}: Good catch!"),
        ] {
            assert_eq!(for_fix(summary, is_their_suggestion), expected);
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_file_name_stays_in_its_code_span(path in r"(@me|`|\n|\\| |<!--|\{commit\}|\PC){0,6}") {
            let reply = format!("See {}.", file_name(&path));
            prop_assert!(!reply.contains(COMMIT));
            prop_assert!(!reply.contains(['\n', '<']));
            for event in Parser::new(&reply) {
                prop_assert!(!matches!(event, Event::Text(text) if text.contains(['@', '`'])), "{}", reply);
            }
        }
    }
}
