//! Checks that a reply says something concrete, and words the reply to a fix.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, regex};

use super::code::diff;
use crate::model::{FileDiff, FileEdit, and_list, pattern};

/// Stands for the commit's hash in a draft, until the commit is on the remote.
pub const COMMIT: &str = "{commit}";
/// Stands for the follow-up issue's address in a draft.
pub const ISSUE: &str = "{issue}";

/// GitHub takes 65,536, which has to hold the footer and the marker too.
pub const MAX_REPLY_CHARS: usize = 60_000;

const MIN_LENGTH: usize = 40;
const MAX_NAMED_FILES: usize = 3;
const MAX_NAMED_PLACES: usize = 3;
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
pub fn reaches_out(text: &str) -> bool {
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

/// Says what a patch does, by file and line. It quotes no code.
pub fn for_fix(patch: &[FileEdit]) -> String {
    let edits: Vec<&FileEdit> = patch.iter().filter(|edit| edit.before != edit.after).collect();
    if edits.is_empty() {
        return for_pushed();
    }
    let named = if edits.len() > MAX_NAMED_FILES { MAX_NAMED_FILES - 1 } else { edits.len() };
    let mut clauses: Vec<String> = edits.iter().take(named).map(|edit| clause(edit)).collect();
    if named < edits.len() {
        clauses.push(format!("touches {} other files", edits.len() - named));
    }
    format!("Fixed in {COMMIT}. The commit {}.", and_list(&clauses))
}

pub fn for_reword() -> String {
    format!("Fixed in {COMMIT}, which rewords the commit message.")
}

/// For a commit that the person pushed, whose diff is not known.
pub fn for_pushed() -> String {
    format!("Fixed in {COMMIT}, which is now on this branch.")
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

fn clause(edit: &FileEdit) -> String {
    let name = file_name(&edit.path);
    let (before, after) = match (&edit.before, &edit.after) {
        (None, _) => return format!("adds the file {name}"),
        (_, None) => return format!("deletes the file {name}"),
        (Some(before), Some(after)) => (before, after),
    };
    if before.bytes == after.bytes {
        return format!("changes the mode of {name}");
    }
    let shown = diff(std::slice::from_ref(edit)).pop().unwrap_or_default();
    let lines = |count: u32| if count == 1 { "a line".to_owned() } else { format!("{count} lines") };
    match (shown.removed, shown.added, places(&shown)) {
        (0, 0, _) => format!("changes the content of {name}"),
        (removed, 0, _) => format!("removes {} from {name}", lines(removed)),
        (0, _, Some(places)) => format!("adds {places} to {name}"),
        (0, added, None) => format!("adds {} to {name}", lines(added)),
        (_, _, Some(places)) => format!("changes {places} of {name}"),
        (_, _, None) => format!("changes several parts of {name}"),
    }
}

/// The new lines, as "line 4" or "lines 4–6 and 9", if they are few and all are shown.
fn places(shown: &FileDiff) -> Option<String> {
    let added = shown.hunks.iter().flatten().filter(|line| line.old.is_none());
    let numbers: Vec<u32> = added.filter_map(|line| line.new).collect();
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(u32::to_string).collect(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    let noun = if numbers.len() == 1 { "line" } else { "lines" };
    (numbers.len() == shown.added as usize && runs.len() <= MAX_NAMED_PLACES)
        .then(|| format!("{noun} {}", and_list(&runs)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser};

    use super::*;
    use crate::model::Blob;
    use crate::rules::code::memory::seeded;

    fn edit(path: &str, before: Option<&str>, after: Option<&str>) -> FileEdit {
        FileEdit { path: path.to_owned(), before: before.map(Blob::file), after: after.map(Blob::file) }
    }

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
        assert_eq!([validate(&for_reword()), validate(&for_pushed())].concat(), [""; 0]);
    }

    #[test]
    fn a_fix_is_described_from_its_diff() {
        let changed = |after| edit("a.rs", Some("1\n2\n3\n4\n5\n6\n7\n"), Some(after));
        let (added, deleted) = (edit("b.rs", None, Some("x")), edit("c.rs", Some("x"), None));
        for (patch, expected) in [
            (vec![changed("1\nx\n3\n4\n5\n6\n7\n")], "changes line 2 of `a.rs`"),
            (vec![changed("x\ny\nz\n3\n4\nw\n6\n7\n")], "changes lines 1–3 and 6 of `a.rs`"),
            (vec![changed("x\n2\nx\n4\nx\n6\nx\n")], "changes several parts of `a.rs`"),
            (vec![changed("1\nx\ny\n2\n3\n4\n5\n6\n7\n")], "adds lines 2–3 to `a.rs`"),
            (vec![changed("1\n2\n3\n4\n5\n")], "removes 2 lines from `a.rs`"),
            (vec![added.clone(), deleted.clone()], "adds the file `b.rs` and deletes the file `c.rs`"),
            (
                vec![added.clone(), deleted.clone(), added, deleted],
                "adds the file `b.rs`, deletes the file `c.rs` and touches 2 other files",
            ),
        ] {
            assert_eq!(for_fix(&patch), format!("Fixed in {{commit}}. The commit {expected}."));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_generated_reply_is_valid_and_keeps_names_in_code(
            files in prop::collection::vec(
                (r"(@me|`|\n|\\| |<!--|\{commit\}|\PC){0,6}", prop::option::of("[@`a\n\0]{0,9}"), prop::option::of("[@`a\n]{0,9}")),
                0..6,
            ),
        ) {
            let patch: Vec<_> = files.iter().map(|(path, before, after)| edit(path, before.as_deref(), after.as_deref())).collect();
            let reply = for_fix(&patch);
            prop_assert_eq!(validate(&reply), [""; 0]);
            prop_assert_eq!(reply.matches(COMMIT).count(), 1);
            prop_assert!(!reply.contains(['\n', '<']));
            for event in Parser::new(&reply) {
                prop_assert!(!matches!(event, Event::Text(text) if text.contains(['@', '`'])), "{}", reply);
            }
        }
    }
}
