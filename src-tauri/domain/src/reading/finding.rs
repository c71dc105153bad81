//! One finding, and how its fields are taken from a run of blocks.

use super::document::{Block, Blocks, Document, Kind};
use super::header::{Header, one_line};
use super::limits::Refusal;
use super::reviewers::{Part, Reviewer};
use super::sentences;
use super::vocabulary::{self, Words};
use crate::model::{LineRange, ProposedChange, Severity, digest};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// One line of plain text, never empty.
    pub title: String,
    /// Markdown. A bot's HTML comments are left out: they hold state, keys and notes aimed at agents.
    pub body: String,
    pub path: Option<String>,
    pub lines: Option<LineRange>,
    pub severity: Option<Severity>,
    pub category: Option<String>,
    pub change: Option<ProposedChange>,
    pub agent_prompt: Option<String>,
    /// 8 hex digits that change when the request does.
    pub request_digest: String,
    /// Why this asks for nothing.
    pub set_aside: Option<String>,
    /// Why this could not be read.
    pub note: Option<String>,
    /// Its reviewer says that an earlier review raised it.
    pub is_repeat: bool,
}

impl Finding {
    pub(super) fn of(document: &Document, part: &Part, reviewer: Reviewer) -> Self {
        let blocks = || part.blocks.clone();
        let body =
            part.text.clone().unwrap_or_else(|| document.markdown(blocks(), |block| reviewer.hides(block)));
        // A part with its own text was cut out of a code block, so it has not been parsed yet.
        let parse = |source| Document::parse(source).unwrap_or(Document { source, blocks: Vec::new() });
        let own = part.text.as_deref().map(parse);
        let (document, blocks) = own.as_ref().map_or((document, blocks()), |own| (own, own.all()));
        let header = Header::read(document, blocks.clone());
        let change = proposed(&Vec::from_iter(document.without_extras(blocks.clone())));
        let untitled = || match change {
            Some(_) => super::BARE_SUGGESTION.to_owned(),
            None => opening_line(&body),
        };
        Self {
            title: header.title.unwrap_or_else(untitled),
            path: part.place.as_ref().map(|place| place.path.clone()),
            lines: part.place.as_ref().and_then(|place| place.lines),
            severity: header.severity.or(part.severity),
            category: header.category.or_else(|| part.category.clone()),
            agent_prompt: agent_prompt(document, blocks.clone()),
            request_digest: if reviewer == Reviewer::Person {
                person_digest(&body)
            } else {
                bot_digest(document, blocks)
            },
            set_aside: part.set_aside.map(str::to_owned),
            note: None,
            is_repeat: part.is_repeat,
            change,
            body,
        }
    }

    /// A body that asks for nothing itself. A status card is named by its first line, even a quoted one.
    pub(super) fn noise(document: &Document, reviewer: Reviewer, reason: &str) -> Self {
        let body = document.markdown(document.all(), |block| reviewer.hides(block));
        let has_words =
            |block: &&Block| block.kind != Kind::Hidden && block.text.contains(char::is_alphanumeric);
        let first = document.blocks.iter().find(has_words);
        let title = first.and_then(|block| one_line(block.text.trim_start().lines().next()?));
        let title = title.unwrap_or_else(|| reason.to_owned());
        let request_digest = bot_digest(document, document.all());
        Self { title, body, request_digest, set_aside: Some(reason.to_owned()), ..Self::default() }
    }

    /// What is left of a body beside its findings.
    pub(super) fn rest(document: &Document, rest: &[Blocks], reviewer: Reviewer, note: Option<&str>) -> Self {
        let pieces =
            rest.iter().map(|blocks| document.markdown(blocks.clone(), |block| reviewer.hides(block)));
        let body = pieces.collect::<Vec<_>>().join("\n\n");
        let opening = || {
            let mut titles =
                rest.iter().take(4).filter_map(|blocks| Header::read(document, blocks.clone()).title);
            titles.find(|title| !sentences::is_generic(title))
        };
        let title = match note {
            Some(_) => "Part of this review could not be read".to_owned(),
            None => opening().unwrap_or_else(|| "The rest of this review".to_owned()),
        };
        Self {
            title,
            request_digest: person_digest(&body),
            note: note.map(str::to_owned),
            body,
            ..Self::default()
        }
    }

    pub(super) fn unread(body: &str, refusal: Refusal) -> Self {
        let (title, note) = (opening_line(body), Some(refusal.note()));
        Self { title, request_digest: person_digest(body), note, body: body.to_owned(), ..Self::default() }
    }
}

fn opening_line(body: &str) -> String {
    let line = body.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or(body);
    one_line(line).unwrap_or_else(|| "Comment with no text".to_owned())
}

/// Every edit by a person counts. This digest is stored, so it ignores CRLF and no other line ending.
fn person_digest(body: &str) -> String {
    digest(&[&body.trim().replace("\r\n", "\n")], 8)
}

/// A bot edits its comment to add trailers, prompts and state, none of which change what it asks.
fn bot_digest(document: &Document, blocks: Blocks) -> String {
    let mut lines = Vec::new();
    for block in document.without_extras(blocks) {
        if block.is_prose() {
            lines.extend(block.text.lines().map(str::trim).filter(|line| !is_trailer(line)));
        } else if matches!(block.kind, Kind::Code(_)) {
            lines.push(&block.text);
        }
    }
    digest(&lines, 8)
}

fn is_trailer(line: &str) -> bool {
    const TRAILERS: &[&str] =
        &["addressed in", "confirmed as addressed", "resolved in", "fixed in", "marked as resolved"];
    let line = line.trim_start_matches(":white_check_mark:");
    line.is_empty() || Words::of(&line[..line.floor_char_boundary(32)]).starts(TRAILERS)
}

/// A reply that quotes a change is talking about it, often to reject it.
pub(super) fn unquoted_change(document: &Document) -> Option<ProposedChange> {
    let shown = document.without_extras(document.all());
    proposed(&Vec::from_iter(shown.filter(|block| block.quotes == 0)))
}

fn proposed(blocks: &[&Block]) -> Option<ProposedChange> {
    suggestions(blocks).or_else(|| diff(blocks))
}

fn suggestions(blocks: &[&Block]) -> Option<ProposedChange> {
    let all: Vec<_> = blocks.iter().filter(|block| block.is_code("suggestion")).collect();
    let quotes = all.iter().map(|block| block.quotes).min()?;
    let outermost = all.iter().filter(|block| block.quotes == quotes);
    Some(ProposedChange::Suggestions(
        outermost.map(|it| it.text.lines().map(str::to_owned).collect()).collect(),
    ))
}

/// Several diffs are hunks of one change, up to the one that is offered as an alternative.
fn diff(blocks: &[&Block]) -> Option<ProposedChange> {
    const ALTERNATIVES: &[&str] = &["alternative", "alternatively", "option", "optional", "optionally"];
    let mut diff = String::new();
    for block in blocks {
        if block.is_code("diff") && block.text.lines().any(|line| line.starts_with(['+', '-'])) {
            if !diff.is_empty() && !["@@", "--- ", "diff "].iter().any(|start| block.text.starts_with(start))
            {
                diff.push_str("@@\n");
            }
            diff.extend(block.text.lines().flat_map(|line| [line, "\n"]));
        } else if !diff.is_empty() && (block.is_prose() || block.kind == Kind::Fold) {
            let words = block.words();
            if words.has(ALTERNATIVES) || words.starts(&["or", "if"]) {
                break;
            }
        }
    }
    (!diff.is_empty()).then_some(ProposedChange::Diff(diff))
}

fn agent_prompt(document: &Document, blocks: Blocks) -> Option<String> {
    let (start, _) = document.each(blocks.clone()).find(|(_, block)| {
        block.kind == Kind::Fold && vocabulary::names_prompt(&block.words())
            || block.kind == Kind::Hidden && block.text.contains("agent-prompt:start")
    })?;
    let (_, code) =
        document.each(start..blocks.end).find(|(_, block)| matches!(block.kind, Kind::Code(_)))?;
    Some(code.text.trim().to_owned()).filter(|prompt| !prompt.is_empty())
}
