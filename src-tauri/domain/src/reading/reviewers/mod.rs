//! A reader for each reviewer. It says which blocks of a body are findings, and what the rest is.

mod bugbot;
mod coderabbit;
mod codex;
mod copilot;
mod cubic;
mod cutting;
mod gemini;
mod general;
mod greptile;
mod qodo;
mod report;
mod sourcery;
mod split;
mod table;

pub use split::{Part, Rest, Split};

use super::document::{Block, Document, Kind};
use super::{Posted, noise};
use crate::model::Author;

/// A login for each reader, so that fuzzing and timing reach them all.
pub const LOGINS: &[&str] = &[
    "coderabbitai",
    "Copilot",
    "gemini",
    "cursor",
    "codex",
    "greptile",
    "sourcery",
    "qodo",
    "cubic",
    "claude",
    "reviewer-a",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reviewer {
    Bugbot,
    CodeRabbit,
    Codex,
    Copilot,
    Cubic,
    Gemini,
    Greptile,
    Qodo,
    Sourcery,
    OtherBot,
    Person,
}

impl Reviewer {
    pub fn of(author: &Author) -> Self {
        if author.is_bot { Self::named(&author.login).unwrap_or(Self::OtherBot) } else { Self::Person }
    }

    /// Goes by the first word, since logins differ between APIs, plans and hosts.
    pub fn named(login: &str) -> Option<Self> {
        match login.split(['-', '[']).next()?.to_ascii_lowercase().as_str() {
            "cursor" | "bugbot" => Some(Self::Bugbot),
            "coderabbitai" | "coderabbit" => Some(Self::CodeRabbit),
            "chatgpt" | "codex" => Some(Self::Codex),
            "copilot" => Some(Self::Copilot),
            "cubic" => Some(Self::Cubic),
            "gemini" => Some(Self::Gemini),
            "greptile" | "greptileai" => Some(Self::Greptile),
            "qodo" | "codiumai" => Some(Self::Qodo),
            "sourcery" => Some(Self::Sourcery),
            "claude" => Some(Self::OtherBot),
            _ => None,
        }
    }

    pub fn split(self, document: &mut Document, posted: Posted) -> Split {
        let known = match self {
            Self::Bugbot => bugbot::split(document),
            Self::CodeRabbit => coderabbit::split(document, posted),
            Self::Codex => codex::split(document),
            Self::Copilot => copilot::split(document, posted),
            Self::Cubic => cubic::split(document),
            Self::Gemini => gemini::split(document, posted),
            Self::Greptile => greptile::split(document),
            Self::Qodo => qodo::split(document),
            Self::Sourcery => sourcery::split(document),
            Self::OtherBot => general::service(document),
            Self::Person => Some(general::person(document)),
        };
        known.unwrap_or_else(|| general::bot(document))
    }

    /// Whether text that is set aside for this reason is where the reviewer also gives its own opinion.
    pub fn judges_in(self, reason: &str) -> bool {
        [noise::REVIEW_SUMMARY, noise::LISTED].contains(&reason)
            && !matches!(self, Self::OtherBot | Self::Person)
            || reason == noise::WALKTHROUGH && self == Self::Greptile
    }

    /// Whether a block is left out of a finding's text.
    pub fn hides(self, block: &Block) -> bool {
        self != Self::Person && block.kind == Kind::Hidden
            || self == Self::Bugbot && bugbot::carries_key(block)
    }
}

/// A known bot's name as people say it, and anyone else's login.
pub fn spoken_name(author: &Author) -> &str {
    match Reviewer::of(author) {
        Reviewer::Bugbot => "Cursor",
        Reviewer::CodeRabbit => "CodeRabbit",
        Reviewer::Codex => "Codex",
        Reviewer::Copilot => "Copilot",
        Reviewer::Cubic => "cubic",
        Reviewer::Gemini => "Gemini",
        Reviewer::Greptile => "Greptile",
        Reviewer::Qodo => "Qodo",
        Reviewer::Sourcery => "Sourcery",
        Reviewer::OtherBot | Reviewer::Person => &author.login,
    }
}

/// For a login that comes with nothing else, as in an analysis file.
pub fn looks_like_bot(login: &str) -> bool {
    let is_vendors = ["-ai", "-bot", "-apps", "-connector", "-reviewer", "-assist", "-pro"];
    let is_plain = !login.contains('-') || is_vendors.iter().any(|ending| login.ends_with(ending));
    login.ends_with("[bot]") || (is_plain && Reviewer::named(login).is_some())
}

/// One bot can write under several logins.
pub fn is_same_reviewer(a: &Author, b: &Author) -> bool {
    let reviewer = Reviewer::of(a);
    let name = |author: &Author| author.login.trim_end_matches("[bot]").to_ascii_lowercase();
    reviewer == Reviewer::of(b)
        && (!matches!(reviewer, Reviewer::OtherBot | Reviewer::Person) || name(a) == name(b))
}
