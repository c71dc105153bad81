//! A reader for each reviewer. It says which blocks of a body are findings, and what the rest is.

mod bugbot;
mod coderabbit;
mod codex;
mod copilot;
mod cubic;
mod gemini;
mod general;
mod greptile;
mod qodo;
mod sourcery;
mod table;

use super::document::{Block, Blocks, Document, Kind, Style};
use super::locator::Locator;
use super::{Posted, noise};
use crate::model::{Author, Severity};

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

/// The blocks of one finding, with what their surroundings say about it.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub blocks: Blocks,
    /// The finding's Markdown, where it is only a piece of a block.
    pub text: Option<String>,
    pub place: Option<Locator>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub set_aside: Option<&'static str>,
    pub is_repeat: bool,
}

impl Part {
    pub fn of(blocks: Blocks) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// A finding without the rules that follow it, at the first place that it names.
    fn located(document: &Document, mut blocks: Blocks) -> Self {
        let is_filler =
            |index: usize| document.blocks.get(index).is_some_and(|block| block.kind == Kind::Rule);
        let first_end = document.blocks.get(blocks.start).map_or(blocks.end, |first| first.end);
        while blocks.end > first_end && is_filler(blocks.end - 1) {
            blocks.end -= 1;
        }
        let shown = document.walk(blocks.clone(), Block::is_extra).map(|(_, block)| block);
        let place = shown
            .filter(|block| block.is_prose() || block.kind == Kind::Fold)
            .take(8)
            .find_map(Locator::find);
        Self { place, ..Self::of(blocks) }
    }
}

pub struct Split {
    /// In order, and never overlapping, except where several are cut from one block.
    pub parts: Vec<Part>,
    pub rest: Rest,
}

pub enum Rest {
    Noise(&'static str),
    Waits,
    Unread { blocks: Vec<Blocks>, note: String },
}

impl Split {
    pub fn waits() -> Self {
        Self { parts: Vec::new(), rest: Rest::Waits }
    }

    pub fn noise(reason: &'static str) -> Self {
        Self { parts: Vec::new(), rest: Rest::Noise(reason) }
    }

    /// Findings in a body whose other text is a summary.
    fn listing(parts: Vec<Part>) -> Self {
        let reason = if parts.is_empty() { noise::REVIEW_SUMMARY } else { noise::LISTED };
        Self { parts, rest: Rest::Noise(reason) }
    }

    /// The runs of blocks in `within` that belong to no finding and show something.
    pub fn gaps(&self, document: &Document, within: Blocks) -> Vec<Blocks> {
        let mut gaps: Vec<Blocks> = Vec::new();
        let mut start = within.start;
        let parts = self.parts_in(&within).iter().map(|part| (part.blocks.start, part.blocks.end));
        for (end, next) in parts.chain([(within.end, within.end)]) {
            // A fold or a list item that reaches past the gap is only the frame of a finding.
            let fits = |block: &Block| block.end <= end;
            for (index, block) in document.walk(start..end, fits).filter(|(_, block)| fits(block)) {
                match gaps.last_mut() {
                    _ if matches!(block.kind, Kind::Rule | Kind::Hidden) => {}
                    Some(gap) if gap.end == index && document.blocks[gap.start].fold == block.fold => {
                        gap.end = block.end
                    }
                    _ => gaps.push(index..block.end),
                }
            }
            start = start.max(next);
        }
        gaps
    }

    fn parts_in(&self, blocks: &Blocks) -> &[Part] {
        let from = |index| self.parts.partition_point(|part| part.blocks.start < index);
        self.parts.get(from(blocks.start)..from(blocks.end)).unwrap_or_default()
    }

    /// Holds the findings in `section` to the count that the body states. Where they differ, the text
    /// that no finding covers waits, or the whole section if there is no such text.
    fn expect(&mut self, document: &Document, section: Blocks, stated: usize) {
        let found = self.parts_in(&section).len();
        if found == stated {
            return;
        }
        let mut unread = self.gaps(document, section.clone());
        if found == 0 || found > stated || unread.is_empty() {
            unread = vec![section];
        }
        let noun = if stated == 1 { "finding" } else { "findings" };
        let sentence = format!("The review states {stated} {noun} here, and Redress read {found}.");
        match &mut self.rest {
            Rest::Unread { blocks, note } => {
                blocks.append(&mut unread);
                if note.len() < 400 {
                    note.extend([" ", &sentence]);
                }
            }
            Rest::Noise(_) | Rest::Waits => self.rest = Rest::Unread { blocks: unread, note: sentence },
        }
    }
}

/// Splits `name (3)` or `name: 3`.
fn counted(text: &str) -> Option<(&str, usize)> {
    let text = Some(text).filter(|text| text.len() < 500)?.trim();
    let (name, count) = match text.strip_suffix(')') {
        Some(text) => text.rsplit_once('(')?,
        None => text.rsplit_once(':').filter(|(_, count)| count.starts_with(' '))?,
    };
    Some((name.trim(), count.trim().parse().ok()?))
}

/// The blocks from a fold, a heading or a line in bold to the end of what it introduces.
fn section(document: &Document, index: usize) -> Blocks {
    let Some(opener) = document.blocks.get(index) else { return index..index };
    if matches!(opener.kind, Kind::Fold | Kind::Item) {
        return index..opener.end;
    }
    let limit = document.fold_end(opener);
    // A place that was mended into a heading opens a finding, so it is below every other heading.
    let level = |block: &Block| match block.kind {
        Kind::Heading(1) if Locator::parse(&block.text).is_some_and(|place| place.lines.is_some()) => Some(7),
        Kind::Heading(level) => Some(level),
        Kind::Paragraph
        | Kind::Code(_)
        | Kind::Rule
        | Kind::Cell
        | Kind::Fold
        | Kind::Item
        | Kind::Hidden => None,
    };
    let own = level(opener).unwrap_or(6);
    let ends = |block: &Block| level(block).is_some_and(|level| level <= own);
    let mut after = document.walk(index + 1..limit, |block| matches!(block.kind, Kind::Fold | Kind::Item));
    index..after.find(|(_, block)| ends(block)).map_or(limit, |(end, _)| end)
}

/// Cuts `within` into findings, each from a block that `starts` one up to the next.
fn cut(document: &Document, within: Blocks, starts: impl Fn(&Block) -> bool) -> Vec<Part> {
    let starts: Vec<(usize, &Block)> =
        document.walk(within.clone(), Block::is_extra).filter(|(_, block)| starts(block)).collect();
    let ends = starts.iter().skip(1).map(|(index, _)| *index).chain([within.end]);
    let parts = starts.iter().zip(ends).map(|(&(start, block), next)| {
        // The list item that holds the next finding is not a part of this one.
        let end = next.min(document.fold_end(block));
        let end =
            document.each(start + 1..end).find(|(_, inner)| inner.end > end).map_or(end, |(index, _)| index);
        Part::located(document, start..end.max(start + 1))
    });
    parts.collect()
}

/// Findings that each open with their place in bold, as `**src/a.ts:3**` or `**src/a.ts**, line 3`.
fn cut_at_places(document: &Document, within: Blocks) -> Vec<Part> {
    let place = |block: &Block| {
        let heading = matches!(block.kind, Kind::Heading(_)).then_some(block.text.as_str());
        let named = Locator::parse(block.lead(Style::Bold).or(heading).filter(|_| block.is_prose())?)?;
        let line = block.text.lines().next()?.trim_end().trim_end_matches("(link)");
        Locator::parse(line).filter(|place| place.path == named.path).or(named.lines.map(|_| named))
    };
    let mut parts = cut(document, within, |block| place(block).is_some());
    for part in &mut parts {
        part.place = document.blocks.get(part.blocks.start).and_then(place);
    }
    parts
}
