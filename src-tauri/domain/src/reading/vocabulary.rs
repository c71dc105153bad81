//! The words by which reviewers label things, whatever emoji, case or markup surrounds them.

use crate::model::Severity;

/// Text as lower-case words with a space on each side, so that phrases match on whole words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2);
        words.push(' ');
        for letter in text.chars() {
            if letter.is_ascii_alphanumeric() {
                words.push(letter.to_ascii_lowercase());
            } else if is_letter(letter) {
                words.extend(letter.to_lowercase());
            } else if !matches!(letter, '\'' | '’') && !words.ends_with(' ') {
                words.push(' ');
            }
        }
        if !words.ends_with(' ') {
            words.push(' ');
        }
        Self(words)
    }

    /// Only the start, which is where a label or a notice says what it is.
    pub fn opening(text: &str) -> Self {
        Self::of(&text[..text.floor_char_boundary(240)])
    }

    pub fn as_str(&self) -> &str {
        self.0.trim()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    pub fn count(&self) -> usize {
        self.iter().count()
    }

    pub fn has(&self, phrases: &[&str]) -> bool {
        let bytes = self.0.as_bytes();
        let word_starts = bytes.iter().enumerate().filter(|(_, byte)| **byte == b' ');
        word_starts
            .map(|(at, _)| &bytes[at + 1..])
            .any(|rest| phrases.iter().any(|phrase| opens_with(rest, phrase)))
    }

    pub fn starts(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| opens_with(self.0.trim_start().as_bytes(), phrase))
    }

    pub fn is(&self, phrases: &[&str]) -> bool {
        phrases.contains(&self.as_str())
    }

    /// The number just before one of these words, as in "found 3 issues".
    pub fn number_before(&self, nouns: &[&str]) -> Option<usize> {
        let mut pairs = self.iter().zip(self.iter().skip(1));
        pairs.find_map(|(number, noun)| number.parse().ok().filter(|_| nouns.contains(&noun)))
    }
}

fn opens_with(words: &[u8], phrase: &str) -> bool {
    let phrase = phrase.as_bytes();
    words.first() == phrase.first() && words.get(phrase.len()) == Some(&b' ') && words.starts_with(phrase)
}

/// Unicode counts the information emoji as a letter.
pub fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() && letter != 'ℹ'
}

/// The severity that a label such as `Major`, `P1 Badge` or `Severity: low` states and says nothing else.
pub fn severity(label: &Words) -> Option<Severity> {
    const FILLER: &[&str] =
        &["severity", "priority", "badge", "risk", "impact", "security", "indicator", "issue", "assertive"];
    let mut words = label.iter().filter(|word| !FILLER.contains(word));
    match (words.next()?, words.next(), words.next()) {
        (word, None, _) => severity_word(word),
        ("action", Some("required"), None) | ("must", Some("fix"), None) => Some(Severity::Major),
        ("remediation" | "review", Some("recommended"), None) | ("should", Some("fix"), None) => {
            Some(Severity::Moderate)
        }
        ("advisory", Some("comments"), None) => Some(Severity::Minor),
        _ => None,
    }
}

/// The severity that a section's heading gives its findings, as `Low issues (all optional)` does.
pub fn section_severity(heading: &Words) -> Option<Severity> {
    heading
        .iter()
        .take(3)
        .take_while(|word| !matches!(*word, "non" | "no" | "level"))
        .find_map(severity_word)
        .filter(|_| !heading.has(&["high level", "low level", "low confidence"]))
}

fn severity_word(word: &str) -> Option<Severity> {
    match word {
        "critical" | "blocker" | "p0" => Some(Severity::Critical),
        "major" | "serious" | "important" | "high" | "blocking" | "p1" => Some(Severity::Major),
        "moderate" | "medium" | "warning" | "p2" => Some(Severity::Moderate),
        "minor" | "low" | "informational" | "p3" => Some(Severity::Minor),
        "nitpick" | "nitpicks" | "nit" | "nits" | "trivial" | "p4" => Some(Severity::Nitpick),
        _ => None,
    }
}

/// Whether a label says what type of remark follows.
pub fn is_category(label: &Words) -> bool {
    const CATEGORIES: &[&str] = &[
        "potential issue",
        "refactor suggestion",
        "refactor",
        "verification agent",
        "codebase verification",
        "issue",
        "bug",
        "suggestion",
        "question",
        "logic",
        "syntax",
        "style",
        "security",
        "performance",
        "typo",
        "todo",
        "thought",
        "chore",
        "praise",
        "quality",
        "logic error",
    ];
    label.is(CATEGORIES)
}

pub fn is_effort(label: &Words) -> bool {
    label.has(&["quick win", "heavy lift", "low value", "poor tradeoff", "effort"])
}

pub fn names_prompt(summary: &Words) -> bool {
    summary.has(&[
        "prompt for",
        "prompt to fix",
        "prompt proposal",
        "agent prompt",
        "ai prompt",
        "fix prompt",
        "with ai agents",
    ]) && summary.count() <= 14
}

pub fn names_extra(summary: &Words) -> bool {
    const OPENINGS: &[&str] = &[
        "analysis chain",
        "learnings",
        "about codex",
        "review details",
        "review info",
        "additional context",
        "suggestion impact",
        "suggestion importance",
        "additional locations",
        "supported by static analysis",
    ];
    summary.is(&["tools", "tips", "evidence"]) || summary.starts(OPENINGS) || names_prompt(summary)
}
