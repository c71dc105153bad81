//! What bots write that asks for nothing, and the reason to give. A person's words never come here to
//! be set aside.

use super::document::{Block, Document, Kind, Style};
use super::locator::Locator;
use super::vocabulary::Words;
use super::{Posted, sentences};
use crate::model::is_hex;

/// Why a bot's text asks for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    Walkthrough,
    ReviewSummary,
    SummaryWithPraise,
    Listed,
    Limit,
    Status,
    Card,
    Compliant,
    Praise,
    Acknowledgement,
    AgentReport,
}

impl Noise {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Walkthrough => "A summary of the pull request",
            Self::ReviewSummary => "A review summary with no finding of its own",
            Self::SummaryWithPraise => "A review summary, with remarks that are mostly praise",
            Self::Listed => "Its findings are listed one by one",
            Self::Limit => "A notice about a rate limit or a plan",
            Self::Status => "A status notice",
            Self::Card => "A coverage, quality or deployment card",
            Self::Compliant => "A compliance report with nothing to fix",
            Self::Praise => "Praise from a bot",
            Self::Acknowledgement => "An acknowledgement from a bot",
            Self::AgentReport => "A coding agent's report on its own work",
        }
    }
}

const LIMITS: &[&str] = &[
    "rate limit exceeded",
    "usage limit",
    "usage limits",
    "weekly rate limit",
    "monthly quota",
    "daily quota",
    "quota limit",
    "free trial",
    "trial expires",
    "trial has ended",
    "account suspended",
    "upgrade your plan",
    "out of credits",
    "spend limit",
];
const STATUSES: &[&str] = &[
    "is reviewing your pr",
    "finished reviewing your pr",
    "review in progress",
    "review skipped",
    "review failed",
    "unable to review",
    "wasnt able to review",
    "too many files",
    "failed to generate",
    "review triggered",
    "is working",
    "encountered an error",
    "no issues found",
    "no actionable comments",
    "found no bugs",
    "found no new issues",
    "didnt find any major issues",
    "automatically marked as stale",
    "signed the cla",
    "changeset detected",
];
const CARDS: &[&str] = &[
    "coverage report",
    "codecov report",
    "test coverage report",
    "quality gate",
    "deploy preview",
    "preview deployment",
    "deployment complete",
    "deployment successful",
    "deploying",
    "preview is ready",
    "preview url",
    "latest updates on your projects",
    "bundle size",
    "size limit report",
    "up to standards",
    "test results",
    "benchmark results",
];
const AGENT_REPORTS: &[&str] = &[
    "ive opened a new pull request",
    "i have addressed",
    "ive addressed",
    "agent can help with",
    "view task",
];

/// Words that show that a bot still wants something.
const REQUESTS: &[&str] = &[
    "however",
    "but",
    "still",
    "please",
    "could you",
    "can you",
    "you should",
    "should be",
    "recommend",
    "suggest",
    "consider",
    "not yet",
    "one more",
    "remaining",
    "needs to",
    "need to",
    "must",
    "make sure",
    "not addressed",
    "not fixed",
    "not resolved",
    "unresolved",
    "missing",
    "not done",
    "isnt fixed",
    "wasnt",
    "hasnt",
    "partially",
    "partly",
    "remains",
    "yet",
    "introduces",
    "except",
    "disagree",
    "although",
    "though",
];

fn opening(document: &Document) -> Words {
    let shown = document.visible().filter(|block| !block.is_all(Style::Small));
    Words::of(&shown.take(2).map(|block| block.words().as_str().to_owned()).collect::<Vec<_>>().join(" "))
}

fn has_change(document: &Document) -> bool {
    document.without_extras(document.all()).any(Block::is_change)
}

/// Why a bot's review body or conversation comment asks for nothing, going by words that any bot uses.
pub fn notice(document: &Document) -> Option<Noise> {
    let has_status_mark = |text: &str| !text.contains(' ') && text.ends_with("-status");
    if document.hidden(document.all()).any(has_status_mark) {
        return Some(Noise::Status);
    }
    let prose = document.prose(document.all());
    let cites_code =
        document.blocks.iter().take(40).any(|block| block.is_prose() && Locator::find(block).is_some());
    if has_change(document) || cites_code {
        return None;
    }
    // These words also occur in findings, so they count only in a short notice or in a card's heading.
    let first = document.visible().next().filter(|block| {
        block.text.len() < 100 && (block.kind != Kind::Paragraph || !block.text.trim_end().ends_with('.'))
    });
    let (opening, heading) = (opening(document), first.map_or_else(|| Words::of(""), Block::words));
    let advises = opening.has(&["should", "consider", "must"]);
    let says = |phrases| prose.len() < 600 && !advises && opening.has(phrases);
    if says(LIMITS) {
        Some(Noise::Limit)
    } else if heading.has(CARDS) {
        Some(Noise::Card)
    } else if says(STATUSES) && !opening.has(&["but", "however"])
        || document.blocks.iter().all(|block| block.kind == Kind::Hidden)
    {
        Some(Noise::Status)
    } else if opening.has(AGENT_REPORTS) {
        Some(Noise::AgentReport)
    } else if heading.is(&["walkthrough", "summary of changes", "pr summary", "reviewers guide"])
        && !Words::of(&prose).has(&["issue", "issues", "bug", "should"])
    {
        Some(Noise::Walkthrough)
    } else if finds_nothing(document) {
        Some(Noise::ReviewSummary)
    } else {
        is_bare_praise(document).then_some(Noise::Praise)
    }
}

/// Whether a review says that it found no fault, and otherwise only approves or describes.
fn finds_nothing(document: &Document) -> bool {
    let is_footer = |block: &Block| block.words().has(&["comment with", "reply with", "react with"]);
    let mut own = document.blocks.as_slice();
    if let [before @ .., rule, footer] = own
        && rule.kind == Kind::Rule
        && is_footer(footer)
    {
        own = before;
    }
    let said =
        || own.iter().filter(|block| block.kind != Kind::Hidden).flat_map(|block| sentences::of(&block.text));
    document.source.len() < 2000
        && said().any(|sentence| sentences::denies_faults(&Words::of(sentence)))
        && said().all(sentences::only_approves)
}

/// Whether a comment is labelled `praise:` and keeps to that.
fn is_labelled_praise(document: &Document) -> bool {
    let first = document.visible().next();
    let label =
        first.and_then(|block| block.text.split_once(':')).and_then(|(label, _)| label.split('(').next());
    label.is_some_and(|label| Words::opening(label).is(&["praise", "kudos"])) && {
        let prose = document.prose(document.all());
        !wants_more(document, &Words::of(&prose)) && !sentences::of(&prose).any(sentences::raises_concern)
    }
}

/// Why a bot's comment in a thread asks for nothing. In doubt it is a request.
pub fn in_thread(document: &Document, posted: Posted) -> Option<Noise> {
    // A thread opens with a finding, unless it is addressed to someone and so answers them.
    let is_answer = posted == Posted::Reply
        || document.source.trim_start_matches(['`', ' ']).starts_with('@')
        || document.hidden(document.all()).any(|text| Words::opening(text).has(&["auto generated reply"]))
            && opening(document).starts(&["skipped"]);
    if is_bare_praise(document) || is_labelled_praise(document) {
        Some(Noise::Praise)
    } else {
        (is_answer && acknowledges(document)).then_some(Noise::Acknowledgement)
    }
}

pub fn acknowledges(document: &Document) -> bool {
    const AGREEMENTS: &[&str] = &[
        "thanks",
        "thank you",
        "youre right",
        "you are right",
        "youre absolutely right",
        "youre correct",
        "understood",
        "makes sense",
        "got it",
        "acknowledged",
        "noted",
        "agreed",
        "confirmed",
        "addressed",
        "resolved",
        "fixed",
        "done",
        "looks good",
        "sounds good",
        "fair enough",
        "good point",
        "skipped",
        "claude finished",
        "as an ai assistant",
    ];
    if has_withdrawal_mark(document) {
        return true;
    }
    let words = answer(document);
    let only_reports = document.blocks.iter().any(|block| {
        block.kind == Kind::Fold && block.words().has(&["learnings added", "actions performed"])
    });
    let is_hash = |word: &str| word.len() >= 7 && is_hex(word);
    let names_commit =
        words.iter().zip(words.iter().skip(1)).any(|(word, next)| word == "commit" && is_hash(next));
    let agrees = only_reports || names_commit || words.has(AGREEMENTS) || takes_back(&words);
    agrees && !wants_more(document, &words)
}

fn wants_more(document: &Document, words: &Words) -> bool {
    let asks = document.visible().any(|block| block.quotes == 0 && block.text.trim_end().ends_with('?'));
    asks || words.has(REQUESTS) || has_change(document)
}

/// What a reply itself says, without its folds, tips and finished tasks.
fn answer(document: &Document) -> Words {
    let own: Vec<&str> = document
        .walk(document.all(), |block| block.kind == Kind::Fold || document.is_ticked(block))
        .map(|(_, block)| block)
        .filter(|block| block.is_prose())
        .filter(|block| block.quotes == 0 || block.words().starts(&["skipped"]))
        .map(|block| block.text.as_str())
        .collect();
    Words::of(&own.join("\n").replace("lease disregard", " disregard").replace("lease ignore", " ignore"))
}

pub fn withdraws(document: &Document, posted: Posted) -> bool {
    has_withdrawal_mark(document)
        || posted == Posted::Reply && takes_back(&answer(document)) && acknowledges(document)
}

/// Whether a person withdraws their request in plain paragraphs. The reply still waits, so this is advice.
pub fn person_withdraws(document: &Document) -> bool {
    let own = || document.blocks.iter().filter(|block| block.quotes == 0);
    own().all(|block| block.kind == Kind::Paragraph)
        && sentences::retracts(&own().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n"))
}

fn has_withdrawal_mark(document: &Document) -> bool {
    document.hidden(document.all()).any(|text| text.contains("<review_comment_withdrawn"))
}

fn takes_back(words: &Words) -> bool {
    const WITHDRAWALS: &[&str] = &[
        "i withdraw",
        "ill withdraw",
        "withdrawing",
        "i retract",
        "retracting",
        "false positive",
        "i was wrong",
        "my mistake",
        "disregard my",
        "disregard this",
        "ignore my",
        "ignore this comment",
    ];
    words.has(WITHDRAWALS)
        && !words.has(&["not a false positive", "isnt a false positive", "not withdrawing"])
}

pub fn is_bare_praise(document: &Document) -> bool {
    const PRAISE: &[&str] = &[
        "lgtm",
        "good",
        "great",
        "nice",
        "approved",
        "thanks",
        "thank",
        "ship",
        "excellent",
        "perfect",
        "awesome",
    ];
    const PADDING: &[&str] =
        &["looks", "to", "me", "work", "job", "you", "it", "very", "all", "now", "this", "1"];
    let is_plain = |block: &Block| block.is_prose() || block.kind == Kind::Hidden;
    if document.source.len() > 400 || document.source.contains('?') || !document.blocks.iter().all(is_plain) {
        return false;
    }
    let prose = document.prose(document.all());
    let words = Words::of(&prose);
    (words.has(PRAISE) || prose.contains(['👍', '🚀']) || prose.contains("+1"))
        && words.iter().all(|word| PRAISE.contains(&word) || PADDING.contains(&word))
}
