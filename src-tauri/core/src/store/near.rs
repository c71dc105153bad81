//! Near misses in the files that can forbid posting: keys that are almost right, and names as people write them.

use std::path::Path;

use serde_json::Value;

use super::{text, yaml};
use crate::model::Problem;

/// A line of a file that Redress does not take as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub problem: Problem,
    /// It may have been meant as a restriction, so nothing is posted where it could apply.
    pub holds_replies: bool,
}

impl Doubt {
    /// `fault` completes "Line 3 of the file".
    pub(super) fn new(path: &Path, line: usize, fault: &str, next_step: &str, holds_replies: bool) -> Self {
        let held =
            if holds_replies { " It may be meant to restrict posting, so replies are held." } else { "" };
        let cause = format!("In {}, line {line} {fault}.{held}", path.display());
        Self { problem: Problem::blocked(cause, next_step), holds_replies }
    }
}

/// Whether a slip of the fingers could have made one word of the other. Both are as `text::word` gives them.
pub fn is_near(word: &str, other: &str) -> bool {
    let slips = if other.len() < 9 { 1 } else { 2 };
    strsim::osa_distance(word, other) <= slips
}

/// Whether a key that Redress does not know, with this value, reads as "send nothing".
pub fn says_no_posting(key: &str, value: &Value) -> bool {
    const ACTS: [&str; 8] = ["post", "comment", "reply", "replies", "respond", "answer", "resolv", "publish"];
    const NEGATIONS: [&str; 8] = ["no", "never", "dont", "donot", "disable", "skip", "hold", "draft"];
    const QUIET: [&str; 5] = ["dryrun", "readonly", "draftonly", "draftsonly", "silent"];
    let key = text::word(key);
    let is_about_posting = ACTS.iter().any(|act| key.contains(act));
    let is_negated = NEGATIONS.iter().any(|no| key.starts_with(no)) && !key.starts_with("not")
        || key.ends_with("disabled");
    match switch(value) {
        Some(true) => QUIET.contains(&key.as_str()) || (is_about_posting && is_negated),
        Some(false) => is_about_posting && !is_negated,
        None => false,
    }
}

/// Whether a key that Redress does not know reads as "leave these out".
pub fn says_leave_out(key: &str) -> bool {
    const PARTS: &str = "exclu except block blacklist deny denied disallow forbid ignore skip disable private \
        nopost norepl nocomment never donot dont mute";
    let key = text::word(key);
    PARTS.split(' ').any(|part| key.contains(part))
}

/// Every key and every plain value, at any depth.
pub fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, value)| [key.clone()].into_iter().chain(texts(value))).collect()
        }
        plain => yaml::scalar_text(plain).into_iter().collect(),
    }
}

/// Whether a text has `owner/name` anywhere in it, or is a list that has the owner.
pub fn mentions(text: &str, repo: &str) -> bool {
    let (text, repo) = (text.to_lowercase().replace(DASHES, "-"), repo.to_lowercase());
    let (owner, name) = repo.split_once('/').unwrap_or((&repo, ""));
    let has_both = |word: &str| {
        let parts: Vec<&str> = word.trim_matches('.').trim_end_matches(".git").split('/').collect();
        parts.windows(2).any(|pair| pair[0] == owner && fits(pair[1], name))
    };
    let is_owner = |name: Name| name.first == owner && name.second.is_none();
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.*/".contains(letter)).any(has_both)
        || text.split([',', ';', '\n']).filter_map(|entry| Name::read(entry.trim())).any(is_owner)
}

/// Names such as `api` and `app` are a letter apart and both real, so only punctuation and swapped or doubled
/// letters count.
fn is_misspelling(written: &str, name: &str) -> bool {
    if written.contains('*') {
        return false;
    }
    let (written, name) = (text::word(written), text::word(name));
    let is_swap = strsim::osa_distance(&written, &name) == 1 && strsim::levenshtein(&written, &name) == 2;
    let undoubled = |word: &str| {
        let mut letters = Vec::from_iter(word.chars());
        letters.dedup();
        letters
    };
    has_same_digits(&written, &name) && (is_swap || undoubled(&written) == undoubled(&name))
}

/// Few people deal with two owners whose names are a letter apart, so there any slip counts.
pub fn is_misspelt_login(written: &str, login: &str) -> bool {
    let is_slip = login.len() > 3 && strsim::osa_distance(written, &login.to_lowercase()) <= 1;
    is_misspelling(written, login) || (is_slip && has_same_digits(written, login))
}

/// A number tells `shop1` from `shop2` on purpose.
fn has_same_digits(one: &str, other: &str) -> bool {
    one.chars().filter(char::is_ascii_digit).eq(other.chars().filter(char::is_ascii_digit))
}

/// A value as on or off, with any quotes or punctuation around it.
pub fn switch(value: &Value) -> Option<bool> {
    let word = text::word(&yaml::scalar_text(value)?);
    text::flag(&word).or(matches!(word.as_str(), "none" | "draft" | "drafts").then_some(false))
}

/// An owner, a repository or a login, in lower case, in which `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub first: String,
    pub second: Option<String>,
}

impl Name {
    /// Reads `@me`, `robot[bot]`, `“acme/shop”`, `acme/*`, `acme/shop#7` and any URL of one.
    pub fn read(written: &str) -> Option<Self> {
        let lower = written.to_lowercase().replace("[bot]", "").replace(".*", "*").replace(DASHES, "-");
        let lower = lower.trim_matches(|letter: char| "\"'`“”„‘’‚«»<>[]()@.".contains(letter));
        let address = lower.split_once("://").map_or(lower, |(_, rest)| rest);
        // Outside a URL, a question mark starts no query, and may be meant to stand for a letter.
        let has_query = address != lower || address.contains('=');
        let path = address.split(|letter| letter == '#' || (has_query && letter == '?')).next()?;
        let mut parts: Vec<&str> = path.split(['/', ':', '\\']).filter(|part| !part.is_empty()).collect();
        // No owner has a dot in its name, so what does is a host.
        if parts.len() > 1 && (address != lower || parts[0].contains('.')) {
            let has_port = path.split('/').next().and_then(|host| host.split_once(':'));
            let has_port = has_port.is_some_and(|(_, port)| port.parse::<u16>().is_ok());
            parts.drain(..if has_port { 2 } else { 1 });
            parts = match parts[..] {
                ["api", "v3", "repos", ref rest @ ..] | ["repos", ref rest @ ..] => rest.to_vec(),
                ["api", "v3", "orgs" | "users", owner, ..] | ["orgs" | "users" | "apps", owner, ..] => {
                    vec![owner]
                }
                ref all => all.to_vec(),
            };
        }
        let is_name =
            |part: &&str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.*".contains(&byte));
        let first = parts.first().filter(|_| parts.iter().take(2).all(is_name))?;
        let second = parts.get(1).map(|name| name.trim_end_matches(".git").to_owned());
        Some(Self { first: (*first).to_owned(), second })
    }

    /// A single name may be the owner's or the repository's own.
    pub fn covers(&self, repo: &str) -> bool {
        let (owner, name) = repo.split_once('/').unwrap_or((repo, ""));
        match &self.second {
            Some(second) => fits(&self.first, owner) && fits(second, name),
            None => fits(&self.first, owner) || fits(&self.first, name),
        }
    }

    /// Whether it would cover the repository but for a slip of the fingers.
    pub fn nearly_covers(&self, repo: &str) -> bool {
        let (owner, name) = repo.split_once('/').unwrap_or((repo, ""));
        let is_owner = fits(&self.first, owner) || is_misspelt_login(&self.first, owner);
        let is_name = |written: &str| fits(written, name) || is_misspelling(written, name);
        match &self.second {
            Some(second) => is_owner && is_name(second),
            None => is_owner || is_name(&self.first),
        }
    }

    /// GitHub's own tools write a bot as `app/name`.
    pub fn is_login(&self, login: &str) -> bool {
        fits(self.second.as_ref().unwrap_or(&self.first), login.trim_end_matches("[bot]"))
    }
}

/// What a word processor makes of a hyphen.
const DASHES: [char; 4] = ['\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}'];

pub fn fits(pattern: &str, name: &str) -> bool {
    let name = name.to_lowercase();
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1)))
        .is_some()
}
