//! The prompt that asks an agent to judge a batch of items.

use super::reuse;
use crate::agent::material::{Code, goal, listed};
use crate::agent::{cut, fill, may_hold_secrets, quote};
use crate::model::{Comment, Feedback, Outcome, Place, Pull, Severity, Suppression};
use crate::rules::code::{self, Anchor};

const PROMPT: &str = include_str!("../../../prompts/analysis.md");

const MAX_BATCH_ITEMS: usize = 10;
const MAX_BATCH_BYTES: usize = 60_000;
const MAX_COMMENT_BYTES: usize = 12_000;
const MAX_EARLIER_BYTES: usize = 3_000;
const MAX_EARLIER_COMMENTS: usize = 10;
const MAX_LISTED: usize = 50;

/// All that is known about a pull request, which each of its batches is told.
pub struct Brief<'a> {
    pub pull: &'a Pull,
    pub code: &'a Code<'a>,
    pub suppressions: &'a [Suppression],
    /// The most relevant first.
    pub precedents: Vec<Precedent>,
    /// The items that a plan may depend on.
    pub open: Vec<&'a Feedback>,
    pub tone: Option<&'a str>,
}

/// Something that the person decided before.
pub struct Precedent {
    pub title: String,
    pub outcome: Outcome,
    pub reply: Option<String>,
}

/// An item to judge. Its duplicates share the verdict.
pub struct Case<'a> {
    pub item: &'a Feedback,
    pub duplicates: Vec<&'a Feedback>,
}

impl Case<'_> {
    pub fn members(&self) -> impl Iterator<Item = &Feedback> {
        [self.item].into_iter().chain(self.duplicates.iter().copied())
    }

    /// A person's nitpick is always judged in full.
    pub(super) fn needs_scan(&self) -> bool {
        self.members().all(|item| item.author.is_bot && item.severity == Some(Severity::Nitpick))
    }

    pub(super) fn raises_reuse(&self) -> bool {
        reuse::is_raised(&self.item.body)
    }
}

/// Splits the cases into batches that are small enough to be judged with care.
pub fn batches<'a, 'b>(mut cases: &'a [Case<'b>]) -> Vec<&'a [Case<'b>]> {
    let mut batches = Vec::new();
    while !cases.is_empty() {
        let mut bytes = 0;
        let fitting = cases.iter().take(MAX_BATCH_ITEMS).take_while(|case| {
            bytes += case.item.body.len().min(MAX_COMMENT_BYTES);
            bytes <= MAX_BATCH_BYTES
        });
        let (batch, rest) = cases.split_at(fitting.count().max(1));
        batches.push(batch);
        cases = rest;
    }
    batches
}

impl Brief<'_> {
    pub(super) fn prompt(&self, cases: &[Case]) -> String {
        let places = cases.iter().flat_map(Case::members).filter_map(|item| item.place.as_ref());
        let commented: Vec<&str> = places.map(|place| place.path.as_str()).collect();
        let touched = self.code.touched();
        let affected: Vec<&str> =
            commented.iter().copied().chain(touched.iter().map(String::as_str)).collect();

        let commits = self.code.commits.iter().map(|it| format!("{} {}", it.id.short(), it.subject));
        let suppressions = self.suppressions.iter().map(|rule| {
            let file = rule.file.as_ref().map(|file| format!(" in {file}")).unwrap_or_default();
            format!("\"{}\"{file}: {}", rule.pattern, rule.reason)
        });
        let decisions = self.precedents.iter().map(|earlier| {
            let reply = earlier.reply.as_ref().map(|reply| format!(" Reply: {reply}")).unwrap_or_default();
            format!("{:?}: \"{}\".{reply}", earlier.outcome, earlier.title)
        });
        let is_asked = |id| cases.iter().flat_map(Case::members).any(|item| &item.id == id);
        let others = self.open.iter().filter(|item| !is_asked(&item.id));
        let others = others.map(|item| format!("{}: {}", item.id, item.title));
        let items: Vec<String> =
            cases.iter().map(|case| self.describe(case)).chain(self.code.hidden(&commented)).collect();
        fill(
            PROMPT,
            &[
                ("pull", &goal(self.pull)),
                ("commits", &listed("commits", commits)),
                ("diff", &self.code.diff(&commented)),
                ("rules", &self.code.rules(&affected)),
                ("suppressions", &listed("suppressions", suppressions.take(MAX_LISTED))),
                ("decisions", &listed("decisions", decisions.take(MAX_LISTED))),
                ("map", &reuse::map(self.code, &commented)),
                ("tone", self.tone.unwrap_or("plain and brief.")),
                ("others", &listed("other items", others.take(MAX_LISTED))),
                ("items", &items.join("\n\n")),
            ],
        )
    }

    /// The item's thread, oldest first, as far as others can see it.
    pub(super) fn thread(&self, item: &Feedback) -> Vec<&Comment> {
        let thread = item.thread.as_ref().and_then(|id| self.pull.thread(id));
        let comments = thread.into_iter().flat_map(|thread| &thread.comments);
        comments.filter(|comment| !comment.is_pending && comment.minimized.is_none()).collect()
    }

    fn describe(&self, case: &Case) -> String {
        let item = case.item;
        let mut parts = vec![format!("## Item {}", item.id)];
        if case.needs_scan() {
            parts.push("Marked as a nitpick: `nitpick` is required.".to_owned());
        }
        if case.raises_reuse() {
            parts.push("Marked as a question of reuse: `reuse` is required.".to_owned());
        }
        if !case.duplicates.is_empty() {
            parts
                .push("Several comments make this point, and your one entry stands for them all.".to_owned());
        }
        parts.push(listed("place", case.members().map(|item| self.place(item)).take(MAX_LISTED)));
        let has_code = |place: &&Place| !place.diff_hunk.is_empty() && !may_hold_secrets(&place.path);
        if let Some(place) = item.place.as_ref().filter(has_code) {
            let hunk = &place.diff_hunk;
            let (_, end) = hunk.split_at(hunk.ceil_char_boundary(hunk.len().saturating_sub(1500)));
            parts.push(quote("the code as the reviewer saw it", end));
        }
        let thread = self.thread(item);
        let is_item = |comment: &Comment| item.comment.as_ref() == Some(&comment.number);
        let earlier: Vec<_> = thread.into_iter().take_while(|comment| !is_item(comment)).collect();
        // The first comment says what the thread is about, and the last ones where it stands.
        let is_kept = |index: usize| index == 0 || index + MAX_EARLIER_COMMENTS > earlier.len();
        for (_, comment) in earlier.iter().enumerate().filter(|(index, _)| is_kept(*index)) {
            let is_author = comment.author.is(&self.pull.author.login);
            let who = if is_author { "the pull request's author" } else { &comment.author.login };
            let label = format!("earlier in the thread, by {who}");
            parts.push(quote(&label, &cut(&comment.body, MAX_EARLIER_BYTES)));
        }
        if let Some(point) = &item.point {
            parts.push("This is one point of a longer comment. Judge only this point.".to_owned());
            parts.push(quote("the whole comment, for context", &cut(&point.whole, MAX_EARLIER_BYTES)));
        }
        let label = format!("the comment to judge, by {}", item.author.login);
        parts.push(quote(&label, &cut(&item.body, MAX_COMMENT_BYTES)));
        parts.join("\n\n")
    }

    fn place(&self, item: &Feedback) -> String {
        let Some(place) = &item.place else { return "The pull request as a whole".to_owned() };
        match code::locate(place, self.code.branch, self.code.history) {
            Anchor::At { path, lines: Some(at) } => format!("{path}, lines {} to {}", at.start, at.end),
            Anchor::At { path, lines: None } => path,
            Anchor::Changed { path, near } => {
                format!("{path}, near line {}; those lines changed", near.start)
            }
            Anchor::Ambiguous { path, .. } | Anchor::Unknown { path } => match place.best_lines() {
                Some(lines) => format!("{path}, line {} when the comment was written", lines.start),
                None => path,
            },
            Anchor::FileGone => format!("{}, which is not there at the head", place.path),
        }
    }
}
