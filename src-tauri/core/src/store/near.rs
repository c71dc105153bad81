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
        let path = address.split(['#', '?']).next().unwrap_or_default();
        let mut parts: Vec<&str> = path.split(['/', ':', '\\']).filter(|part| !part.is_empty()).collect();
        // No owner has a dot in its name, so what does is a host.
        if parts.len() > 1 && (address != lower || parts[0].contains('.')) {
            let has_port = path.split('/').next().and_then(|host| host.split_once(':'));
            let has_port = has_port.is_some_and(|(_, port)| port.parse::<u16>().is_ok());
            parts.drain(..if has_port { 2 } else { 1 });
            if parts.len() > 1 && matches!(parts[0], "orgs" | "apps") {
                parts = vec![parts[1]];
            }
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
