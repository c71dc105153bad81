//! A repository's suppressions file, as bytes in and bytes out.

use std::path::Path;

use jiff::civil::Date;
use serde::Deserialize;
use serde_saphyr::DuplicateKeyPolicy;

use super::{text, yaml};
use crate::model::{Problem, Result, SUPPRESSIONS_PATH, Suppression};

#[derive(Deserialize)]
struct File {
    #[serde(alias = "Suppressions", alias = "SUPPRESSIONS")]
    suppressions: Option<Vec<Option<Entry>>>,
}

/// A rule as it is typed, here or in `config.toml`.
#[derive(Deserialize)]
pub(super) struct Entry {
    #[serde(alias = "Pattern", alias = "PATTERN")]
    pattern: Option<String>,
    #[serde(alias = "Category", alias = "CATEGORY")]
    category: Option<String>,
    #[serde(alias = "File", alias = "FILE")]
    file: Option<String>,
    #[serde(alias = "Reason", alias = "REASON")]
    reason: Option<String>,
}

impl Entry {
    /// The error names the key that is missing.
    pub(super) fn into_rule(self) -> Result<Suppression, &'static str> {
        let given = |value: Option<String>| Some(value?.trim().to_owned()).filter(|value| !value.is_empty());
        Ok(Suppression {
            pattern: given(self.pattern).ok_or("pattern")?,
            category: given(self.category),
            file: given(self.file),
            reason: given(self.reason).ok_or("reason")?,
        })
    }
}

/// The rule as it will read back.
pub(super) fn checked(rule: &Suppression) -> Result<Suppression> {
    let Suppression { pattern, category, file, reason } = rule.clone();
    Entry { pattern: Some(pattern), category, file, reason: Some(reason) }
        .into_rule()
        .map_err(|key| Problem::usage(format!("The rule has no {key}."), format!("Give it a {key}.")))
}

/// Whether two rules match the same feedback, whatever their reasons.
pub(super) fn is_same(one: &Suppression, other: &Suppression) -> bool {
    one.pattern.trim().to_lowercase() == other.pattern.trim().to_lowercase()
        && one.category == other.category
        && one.file == other.file
}

pub(super) fn fields(rule: &Suppression) -> impl Iterator<Item = (&'static str, &str)> {
    [
        ("pattern", Some(&rule.pattern)),
        ("category", rule.category.as_ref()),
        ("file", rule.file.as_ref()),
        ("reason", Some(&rule.reason)),
    ]
    .into_iter()
    .filter_map(|(key, value)| Some((key, value?.as_str())))
}

pub fn parse_suppressions(bytes: &[u8]) -> Result<Vec<Suppression>> {
    text::decode(bytes).and_then(|(source, _)| parse(&source)).map_err(malformed)
}

/// The file with the rules appended that it lacks. All that it held stays as it was.
pub fn with_suppressions(existing: Option<&[u8]>, added: &[Suppression], today: Date) -> Result<Vec<u8>> {
    let existing = existing.unwrap_or_default();
    let (source, encoding) = text::decode(existing).map_err(malformed)?;
    let mut rules = parse(&source).map_err(malformed)?;
    let known = rules.len();
    for rule in added {
        let rule = checked(rule)?;
        if !rules.iter().any(|other| is_same(other, &rule)) {
            rules.push(rule);
        }
    }
    if rules.len() == known {
        return Ok(existing.to_vec());
    }
    let appended = append(&source, &rules[known..], today);
    if parse(&appended) != Ok(rules) {
        return Err(Problem::blocked(
            format!("{SUPPRESSIONS_PATH} is laid out in a way that Redress cannot add to."),
            "Write its list with a `- pattern:` line for each rule, or keep the rule privately.",
        ));
    }
    Ok(encoding.encode(&appended))
}

fn malformed(reason: String) -> Problem {
    Problem::malformed(Path::new(SUPPRESSIONS_PATH), reason)
}

fn parse(source: &str) -> Result<Vec<Suppression>, String> {
    let Some(entries) =
        yaml::parse::<File>(source, DuplicateKeyPolicy::Error)?.and_then(|file| file.suppressions)
    else {
        let keys = yaml::mapping(source, DuplicateKeyPolicy::Error)?;
        return match keys.iter().find(|(_, value)| value.is_array()) {
            Some((key, _)) => Err(format!("its list is named {key:?}, not \"suppressions\"")),
            None => Ok(Vec::new()),
        };
    };
    let rule = |(index, entry): (usize, Entry)| {
        entry.into_rule().map_err(|key| format!("rule {} has no {key}", index + 1))
    };
    entries.into_iter().flatten().enumerate().map(rule).collect()
}

fn append(source: &str, rules: &[Suppression], today: Date) -> String {
    let ending = text::ending(source);
    let mut lines: Vec<String> = text::lines(source).map(str::to_owned).collect();
    if let Some(last) = lines.last_mut() {
        text::end_line(last, ending);
    }
    let is_list =
        |line: &String| yaml::key_line(line).is_some_and(|(key, _)| text::word(key) == "suppressions");
    let start = lines.iter().position(is_list).unwrap_or_else(|| {
        lines.push(format!("suppressions:{ending}"));
        lines.len() - 1
    });
    if let Some((key, rest)) = yaml::key_line(&lines[start])
        && let ("[]" | "[ ]" | "~" | "null", comment) = yaml::without_comment(rest)
    {
        lines[start] = format!("{key}: {comment}").trim_end().to_owned() + ending;
    }
    let end = start + 1 + yaml::continuation(&lines[start + 1..]);
    let first = lines[start + 1..end].iter().find(|line| line.trim_start().starts_with('-'));
    let indent = " ".repeat(first.map_or(2, |line| line.len() - line.trim_start().len()));
    let mut added = String::new();
    for rule in rules {
        for (index, (key, value)) in fields(rule).enumerate() {
            let dash = if index == 0 { '-' } else { ' ' };
            added.push_str(&format!("{indent}{dash} {key}: {}{ending}", yaml::inline(value)));
        }
        added.push_str(&format!("{indent}  added: {today}{ending}"));
    }
    lines.insert(end, added);
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TODAY: Date = jiff::civil::date(2026, 3, 2);

    fn rule(pattern: &str) -> Suppression {
        Suppression { pattern: pattern.into(), reason: "On purpose".into(), ..Suppression::default() }
    }

    fn added(source: &str) -> String {
        let rules = [rule("magic"), rule("MAGIC")];
        String::from_utf8(with_suppressions(Some(source.as_bytes()), &rules, TODAY).unwrap()).unwrap()
    }

    #[test]
    fn a_rule_is_appended_in_the_files_own_layout() {
        let new = "  - pattern: \"magic\"\n    reason: \"On purpose\"\n    added: 2026-03-02\n";
        assert_eq!(added(""), format!("suppressions:\n{new}"));
        assert_eq!(added("# Ours"), format!("# Ours\nsuppressions:\n{new}"));
        assert_eq!(added("suppressions: [] # none\n"), format!("suppressions: # none\n{new}"));
        let (old, rest) =
            ("\u{feff}suppressions:\r\n- pattern: a # why\r\n  reason: b\r\n", "\r\n# End\r\nv: 1\r\n");
        let flush = "- pattern: \"magic\"\r\n  reason: \"On purpose\"\r\n  added: 2026-03-02\r\n";
        assert_eq!(added(&format!("{old}{rest}")), format!("{old}{flush}{rest}"));
        let has_it = "suppressions:\n  - {pattern: Magic, reason: Other}";
        assert_eq!(added(has_it), has_it);
    }

    #[test]
    fn a_pasted_pattern_matches_whatever_its_spaces() {
        let rules = parse_suppressions("suppressions:\n- {pattern: magic\u{a0}number, reason: b}".as_bytes())
            .unwrap();
        assert!(
            rules[0]
                .matches(&crate::model::Feedback { body: "A Magic\nnumber.".into(), ..Default::default() })
        );
    }

    #[test]
    fn any_text_reads_back() {
        let rules = [Suppression { file: Some("a: b/#".into()), ..rule("\"x\"\n- y\u{2028}\\ --- z") }];
        assert_eq!(parse_suppressions(&with_suppressions(None, &rules, TODAY).unwrap()).unwrap(), rules);
        let typed =
            b"suppressions:\n  - pattern: 1.10\n    file: ''\n    reason: On purpose\n    added: 2/3/26";
        assert_eq!(parse_suppressions(typed).unwrap(), [rule("1.10")]);
    }

    #[test]
    fn a_file_that_makes_no_sense_is_never_added_to() {
        for (source, expected) in [
            ("suppressions:\n  - pattern:\u{a0}a\n    reason: b\n", "line 2 holds a no-break space"),
            ("suppressions:\n  - reason: b\n", "rule 1 has no pattern"),
            ("supressions:\n  - pattern: a\n", "named \"supressions\""),
            ("suppressions:\n  - pattern: \"a\n", "YAML"),
            ("suppressions: [{pattern: a, reason: b}]\n", "cannot add to"),
        ] {
            let problem = with_suppressions(Some(source.as_bytes()), &[rule("magic")], TODAY).unwrap_err();
            assert!(problem.cause.contains(expected), "{problem}");
        }
    }
}
