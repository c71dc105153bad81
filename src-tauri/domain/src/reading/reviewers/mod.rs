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
use super::{Noise, Posted};
use crate::model::Author;

/// The bots that are known: each one's reader, its name as people say it, and the first words of its logins.
const BOTS: [(Reviewer, &str, &[&str]); 9] = [
    (Reviewer::CodeRabbit, "CodeRabbit", &["coderabbitai", "coderabbit"]),
    (Reviewer::Copilot, "Copilot", &["copilot"]),
    (Reviewer::Gemini, "Gemini", &["gemini"]),
    (Reviewer::Bugbot, "Cursor", &["cursor", "bugbot"]),
    (Reviewer::Codex, "Codex", &["codex", "chatgpt"]),
    (Reviewer::Greptile, "Greptile", &["greptile", "greptileai"]),
    (Reviewer::Sourcery, "Sourcery", &["sourcery"]),
    (Reviewer::Qodo, "Qodo", &["qodo", "codiumai"]),
    (Reviewer::Cubic, "cubic", &["cubic"]),
];

/// A login for each reader, so that fuzzing and timing reach them all.
pub fn logins() -> Vec<&'static str> {
    BOTS.iter().map(|(.., logins)| logins[0]).chain(["claude", "reviewer-a"]).collect()
}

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
        let word = login.split(['-', '[']).next()?.to_ascii_lowercase();
        let known = BOTS.iter().find(|(.., logins)| logins.contains(&word.as_str()));
        known.map(|(reviewer, ..)| *reviewer).or((word == "claude").then_some(Self::OtherBot))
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
    pub fn gives_opinion_in(self, noise: Noise) -> bool {
        matches!(noise, Noise::ReviewSummary | Noise::Listed)
            && !matches!(self, Self::OtherBot | Self::Person)
            || noise == Noise::Walkthrough && self == Self::Greptile
    }

    /// Whether a block is left out of a finding's text.
    pub fn hides(self, block: &Block) -> bool {
        self != Self::Person && block.kind == Kind::Hidden
            || self == Self::Bugbot && bugbot::carries_key(block)
    }
}

/// A known bot's name as people say it, and anyone else's login.
pub fn spoken_name(author: &Author) -> &str {
    let reviewer = Reviewer::of(author);
    BOTS.iter().find(|(known, ..)| *known == reviewer).map_or(&author.login, |(_, name, _)| name)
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
