//! Finds the values that are given to names such as `password`, and tells them from code and prose.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::ascii_pattern;

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// A value is looked for within this many bytes, which is as long as a line of a log can be.
const MOST_BYTES: usize = 4000;

/// Where the secret values stand, in order and with no overlaps.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    static NAME_END: LazyLock<Regex> = LazyLock::new(|| {
        ascii_pattern(
            r#"(?i)(?:pass|pwd|secret|token|key|credential|auth)[\w-]*(?:\\?["']\]?)?(?:[ \t]*(?::=|=>|[:=])[ \t]*| +)"#,
        )
    });
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    let mut found: Vec<Range<usize>> = Vec::new();
    for hit in NAME_END.find_iter(text.as_bytes()) {
        let before = text[..hit.start()].trim_end_matches(is_name);
        let joint = text[hit.range()].trim_start_matches(is_name);
        let name = &text[before.len()..hit.end() - joint.len()];
        // Only an option is divided from its value by a mere space.
        let is_given = joint.contains([':', '=']) || name.starts_with('-') && joint.starts_with(' ');
        if is_given && found.last().is_none_or(|last| last.end <= hit.start()) && names_a_secret(name) {
            let rest = &text[hit.end()..text.floor_char_boundary(hit.end() + MOST_BYTES)];
            let value = secret(before, name, joint, rest.split('\n').next().unwrap_or(rest));
            found.extend(value.map(|value| hit.end() + value.start..hit.end() + value.end));
        }
    }
    found
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The words of a name in any style, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, previous) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_ascii_uppercase() && previous.is_ascii_lowercase()).then_some(' '));
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn is_upper_case(name: &str) -> bool {
    !name.contains(|letter: char| letter.is_ascii_lowercase())
}

fn names_a_secret(name: &str) -> bool {
    const ENDS: [&str; 6] = ["password", "passwd", "passphrase", "secret", "token", "apikey"];
    const WHOLE: &str =
        "pass pwd auth credential credentials dbpass sshpass storepass keypass secretkey accesskey";
    const KEYS: &str =
        "api access secret private account app auth encryption master signing deploy license ssh";
    const TAILS: &str = "base value confirmation b hex plain prod production staging dev test ci old new";
    let words = words(name);
    let end = words.iter().rposition(|word| !is_among(TAILS, word)).map_or(0, |at| at + 1);
    match &words[..end] {
        [.., kind, last] if last == "key" => is_among(KEYS, kind),
        [.., last] => ENDS.iter().any(|end| last.ends_with(end)) || is_among(WHOLE, last),
        [] => false,
    }
}

/// Where the value stands in `rest`, if it is a secret. The `joint` is what stands between it and its name.
fn secret(before: &str, name: &str, joint: &str, rest: &str) -> Option<Range<usize>> {
    const NO_VALUES: &str = "none null nil undefined true false yes no str string bytes int bool boolean any text \
        required optional missing empty unset invalid expired read write option flag argument";
    let in_quotes = quoted(rest);
    let range = in_quotes.clone().unwrap_or_else(|| 0..bare(rest).len());
    let (value, after) = (&rest[range.clone()], rest[range.end..].trim_end());
    let is_count = value.len() < 4 && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_folder = name.eq_ignore_ascii_case("pwd") && (value.starts_with('/') || value.contains(":\\"));
    let is_stand_in = ["$", "{", "[", "<", "%s", "%(", "***", "--"].iter().any(|it| value.starts_with(it));
    if !value.contains(char::is_alphanumeric) || is_count || is_folder || is_stand_in {
        return None;
    }
    let is_generated = value.len() >= 8
        && value.contains(|letter: char| letter.is_ascii_digit())
        && !value.ends_with(':')
        && !value.contains(' ');
    // A colon also follows a verdict, a test's name, and a word of a sentence such as "Unexpected token".
    let is_colon = joint.starts_with(':') && !joint.contains('=');
    let is_test = name == "PASS" || !is_upper_case(name) && words(name).iter().any(|word| word == "test");
    let is_in_sentence = before.strip_suffix(' ').is_some_and(|it| it.ends_with(char::is_alphabetic))
        && is_among("token secret pass auth credential credentials", name);
    if is_colon && (is_test || (is_in_sentence || joint == ":") && !is_generated) {
        return None;
    }
    if in_quotes.is_some() {
        return Some(range);
    }
    let is_last = after.is_empty() || after.starts_with([',', ';', '}', ')', '"', '\'']);
    let is_option = joint.trim().is_empty() && (value.len() >= 6 || after.starts_with(" -"));
    let is_variable = joint == "=" && is_upper_case(name);
    let is_value = joint == "=" || is_last || is_generated || is_option;
    (is_value && !is_among(NO_VALUES, value) && (is_variable || !is_code(name, value))).then_some(range)
}

/// The inside of the string that the text starts with. Its quotes may be escaped, as in JSON within JSON.
fn quoted(text: &str) -> Option<Range<usize>> {
    let opened = text.strip_prefix(['\\', 'b', 'u', 'r', 'f']).unwrap_or(text);
    let inside = opened.strip_prefix(QUOTES)?;
    let start = text.len() - inside.len();
    let quote = if text.starts_with('\\') { &text[..start] } else { &opened[..1] };
    let end = inside.match_indices(quote).map(|(at, _)| at).find(|&at| !inside[..at].ends_with('\\'));
    Some(start..start + end.unwrap_or_else(|| bare(inside).len()))
}

/// The value that the text starts with. A password may hold a `;` or an `&`, unless another setting follows that.
fn bare(text: &str) -> &str {
    let word = text.split(|letter: char| letter.is_whitespace() || QUOTES.contains(&letter)).next();
    let word = word.unwrap_or(text);
    let is_setting = |at: &usize| {
        let name = &word[at + 1..];
        name.trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '_').starts_with('=')
    };
    let end = word.match_indices([';', '&', ',']).map(|(at, _)| at).find(is_setting);
    word[..end.unwrap_or(word.len())].trim_end_matches([',', ';', ')', '}', ']', '\\'])
}

/// A call, a type, a field, a comparison, or a variable that is named like the one that it is given to.
fn is_code(name: &str, value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '@']);
    let rest =
        value.trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || "_.:!?".contains(letter));
    let is_name = value.contains(['.', ':'])
        || is_among("str string", value)
        || value.ends_with("Error")
        || value.ends_with("Exception")
        || words(value).last() == words(name).last();
    value.starts_with(['=', ':']) || rest.starts_with(['(', '[', '<']) || rest.is_empty() && is_name
}
