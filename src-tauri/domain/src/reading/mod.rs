//! Reviewers' text to findings.
//!
//! A body is parsed once into a `Document`. Its reviewer's reader says which blocks are findings and what
//! the rest is, and `finding` takes the same fields out of any run of blocks.

mod code_marks;
mod concern;
mod courtesy;
mod document;
mod emoji;
mod fences;
mod finding;
pub mod findings;
mod header;
mod html;
mod limits;
mod locator;
mod noise;
mod parse;
mod plain;
mod points;
mod quotation;
mod reviewers;
mod sentences;
mod tags;
mod terminal;
mod vocabulary;

#[cfg(test)]
mod tests;

pub use code_marks::with_code_marks;
pub use courtesy::{asks_nothing, only_thanks, puts_off};
pub use fences::{backticks, code_block, fence};
pub use finding::Finding;
pub use html::to_html;
pub use plain::to_plain;
pub use points::points;

pub use quotation::{quotation, quoted};
pub use reviewers::{is_same_reviewer, logins, looks_like_bot, spoken_name};
pub use sentences::retracted_numbers;
pub use terminal::{reorders, to_terminal};
pub use vocabulary::Words;

use crate::model::{Author, one_line, without_bom};
use document::{Document, Style};
use limits::{MAX_FINDINGS, Refusal};
use noise::Noise;
use reviewers::{Part, Rest, Reviewer, Split};

/// The title of a comment that holds a suggestion and no words.
pub const BARE_SUGGESTION: &str = "Suggested change";

/// Where a body was posted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Posted {
    /// The first comment of a thread.
    Thread,
    /// A later comment of a thread.
    Reply,
    Review,
    Conversation,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The body itself. Where `parts` were taken out and something still waits, it holds only that.
    pub whole: Finding,
    /// The findings inside a review or a conversation comment. A thread's comment has none.
    pub parts: Vec<Finding>,
    /// The author takes back what they asked earlier in the thread.
    pub withdraws: bool,

    /// What waits is the reviewer's account of its threads, if it opened any.
    pub sums_up_threads: bool,
    /// `whole` is set aside only because its findings are in `parts`.
    pub is_listing: bool,
}

pub fn read(body: &str, author: &Author, posted: Posted) -> Reading {
    let body = without_bom(body);
    try_read(body, author, posted)
        .unwrap_or_else(|refusal| Reading { whole: Finding::unread(body, refusal), ..Reading::default() })
}

fn try_read(body: &str, author: &Author, posted: Posted) -> Result<Reading, Refusal> {
    let reviewer = Reviewer::of(author);
    let mut document = Document::parse(body)?;
    let split = match posted {
        Posted::Thread | Posted::Reply => {
            let reason = author.is_bot.then(|| noise::in_thread(&document, posted)).flatten();
            reason.map_or_else(Split::waits, Split::noise)
        }
        Posted::Review | Posted::Conversation => reviewer.split(&mut document, posted),
    };
    if split.parts.len() > MAX_FINDINGS {
        return Err(Refusal::Pieces);
    }
    let finding = |part: &Part| Finding::of(&document, part, reviewer);

    let mut sums_up_threads = false;
    let mut whole = match &split.rest {
        Rest::Noise(noise) => {
            let rest = reviewer.gives_opinion_in(*noise).then(|| split.gaps(&document, document.all()));
            match rest.and_then(|rest| Some((concern::find(&document, &rest)?, rest))) {
                Some((title, rest)) => {
                    sums_up_threads = reviewer == Reviewer::Gemini;
                    Finding { title, ..Finding::rest(&document, &rest, reviewer, None) }
                }
                None => Finding::noise(&document, reviewer, noise.reason()),
            }
        }
        Rest::Waits if split.parts.is_empty() => finding(&Part::of(document.all())),
        Rest::Waits => Finding::rest(&document, &split.gaps(&document, document.all()), reviewer, None),
        Rest::Unread { blocks, note } => Finding::rest(&document, blocks, reviewer, Some(note)),
    };
    if !author.is_bot && split.parts.is_empty() {
        whole.title = points::title(body, &whole.title).unwrap_or(whole.title);
    }
    if posted == Posted::Reply && whole.change.is_some() {
        whole.change = finding::unquoted_change(&document);
    }
    Ok(Reading {
        is_listing: matches!(split.rest, Rest::Noise(Noise::Listed)) && whole.set_aside.is_some(),
        whole,
        parts: split.parts.iter().map(finding).collect(),
        withdraws: match author.is_bot {
            true => noise::withdraws(&document, posted),
            false => posted == Posted::Reply && noise::person_withdraws(&document),
        },
        sums_up_threads,
    })
}

/// Whether a comment only calls a bot, as `/review` does, and so answers nobody.
pub fn is_command(body: &str) -> bool {
    let mut words = body.split_whitespace();
    let first = words.next().unwrap_or_default();
    let calls_bot = first.strip_prefix('@').is_some_and(|name| Reviewer::named(name).is_some());
    (calls_bot || first.starts_with('/')) && words.nth(3).is_none()
}

/// Whether a reply only seconds the comment before it.
pub fn is_bare_agreement(body: &str) -> bool {
    const AGREEMENTS: &[&str] =
        &["agree", "agreed", "i agree", "same", "seconded", "yes please", "please do"];
    let rest = body.replace(":+1:", "").replace("+1", "").replace('👍', "");
    let words = Words::opening(&rest);
    !body.contains('?') && (words.is(AGREEMENTS) || words.count() == 0 && rest.len() < body.len())
}

/// The words of each inline code span, which is how reviewers write the names that they mean.
pub fn code_spans(markdown: &str) -> Vec<Words> {
    let Ok(document) = Document::parse(markdown) else { return Vec::new() };
    let blocks = document.without_extras(document.all()).filter(|block| block.is_prose());
    let spans = blocks.flat_map(|block| block.styled(Style::Code)).map(Words::of);
    spans.filter(|words| words.count() > 0).take(64).collect()
}

/// The opening sentences of a finding as plain text, without code blocks, labels and folded extras.
pub fn prose(markdown: &str) -> String {
    Document::parse(markdown).map(|document| document.prose(document.all())).unwrap_or_default()
}

/// All that a comment says beside its suggestions, without what changes no meaning: spacing, bold type,
/// backticks, the first letter's case and the last full stop.
pub fn wording(markdown: &str) -> String {
    let Ok(document) = Document::parse(markdown) else { return markdown.to_owned() };
    let text = document.markdown(document.all(), |block| block.is_code("suggestion"));
    let text = one_line(&text.replace("**", "").replace('`', ""));
    let mut letters = text.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
