//! Reading YAML, and writing values that every YAML reader takes in the same way.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, Options, UserMessageFormatter};

use super::text;

/// An empty document is `None`. The error is a reason that names the line.
pub fn parse<T: DeserializeOwned>(source: &str, duplicates: DuplicateKeyPolicy) -> Result<Option<T>, String> {
    let mut options = Options::default();
    options.duplicate_keys = duplicates;
    // `no` and `on` can be logins.
    options.strict_booleans = true;
    options.with_snippet = false;
    serde_saphyr::from_str_with_options(&text::with_lf(source), options).map_err(|error| {
        let reason = format!("its YAML is wrong ({})", error.render_with_formatter(&UserMessageFormatter));
        text::with_hint(reason, source)
    })
}

pub fn mapping(source: &str, duplicates: DuplicateKeyPolicy) -> Result<Map<String, Value>, String> {
    match parse(source, duplicates)? {
        None | Some(Value::Null) => Ok(Map::new()),
        Some(Value::Object(map)) => Ok(map),
        Some(_) => Err("it should hold lines of the form `key: value`".to_owned()),
    }
}

/// A string, number or boolean as text.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// A value as JSON, which is also YAML, on what every reader takes for one line.
pub fn inline(value: impl Into<Value>) -> String {
    let mut line = String::new();
    for letter in value.into().to_string().chars() {
        match letter {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                line.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            // Some readers end the frontmatter at the next three dashes, wherever they stand.
            '-' if line.ends_with("--") => line.push_str("\\u002d"),
            _ => line.push(letter),
        }
    }
    line
}

/// A name or a hash, bare where that is safe, because one reader of analysis files does not parse YAML.
pub fn name(name: &str) -> String {
    let is_simple = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:[]".contains(&byte))
        && !name.ends_with(':')
        && !name.contains("---");
    let could_be_a_date =
        name.starts_with(|first: char| first.is_ascii_digit()) && name.contains('-') && !name.contains('/');
    let is_keyword = text::flag(name).is_some() || name.eq_ignore_ascii_case("null");
    if is_simple && !could_be_a_date && !is_keyword { name.to_owned() } else { inline(name) }
}

/// Splits a line that starts a top-level entry into its key and the text after the colon.
pub fn key_line(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = key.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && key.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    is_key.then(|| (key, rest.trim()))
}

/// Splits an unquoted value from the comment after it.
pub fn without_comment(value: &str) -> (&str, &str) {
    let starts_comment = |at: &usize| *at == 0 || value[..*at].ends_with([' ', '\t']);
    let at = value.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(value.len());
    (value[..at].trim_end(), &value[at..])
}

/// How many of the lines that follow a top-level key belong to its value.
pub fn continuation(following: &[impl AsRef<str>]) -> usize {
    let mut count = 0;
    for (index, line) in following.iter().map(AsRef::as_ref).enumerate() {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        if !line.starts_with([' ', '\t']) && line.split_whitespace().next() != Some("-") {
            break;
        }
        count = index + 1;
    }
    count
}
