//! What is said for each decision, where it goes, and whether it resolves the thread.

use super::{ItemFix, ResolvedFix, agents_reply};
use crate::board::{Board, Item};
use crate::model::{
    Author, Choice, Comment, Decision, Feedback, Held, HeldReason, ItemId, NodeId, Outcome, Patch,
    ReplyMarker, Route, Source, Thread,
};
use crate::reading::asks_nothing;
use crate::rules::reply;
use crate::wire::{Advice, FixSource};

pub struct Draft {
    pub text: String,
    /// The person wrote it. Anything else has to pass the validator.
    pub is_typed: bool,
}

impl Board {
    /// The reply for this decision. Where Implement has no draft, `fix_reply` gives its reply.
    pub fn draft(&self, item: &Item, outcome: impl Into<Outcome>) -> Option<Draft> {
        let outcome = outcome.into();
        // A question that has gone out is no draft of the answer that follows it.
        let decided = (item.decided.as_ref())
            .filter(|it| it.outcome == outcome || item.in_round && it.outcome.draft() == outcome.draft());
        let saved = item.work.drafts.get(&outcome.draft()).filter(|text| !text.trim().is_empty());
        if let Some(text) = decided.and_then(|decided| decided.reply.as_ref()).or(saved) {
            return Some(Draft { text: text.clone(), is_typed: true });
        }
        let text =
            [item].into_iter().chain(self.group(item)).find_map(|member| suggested(member, outcome))?;
        Some(Draft { text: text.clone(), is_typed: false })
    }

    /// Where the item's reply goes, with the reason if it is not posted.
    pub fn route(&self, item: &Item) -> (Route, Option<String>) {
        let feedback = &item.feedback;
        match (self.thread(item), self.gate_of(item)) {
            _ if item.feedback.source == Source::Change => {
                (Route::Nowhere, Some("No comment asked for this change, so it gets no reply.".to_owned()))
            }
            _ if item.check.is_some() => (Route::Nowhere, Some("Nothing is posted for a check.".to_owned())),
            _ if item.is_conflict() => (Route::Nowhere, Some("Nothing is posted for a conflict.".to_owned())),
            _ if item.feedback.source.is_local() => {
                (Route::Nowhere, Some("Notes and imported findings never post anything.".to_owned()))
            }
            (None, _) if feedback.author.is_bot => {
                (Route::Nowhere, Some("A bot's finding outside a thread gets no reply.".to_owned()))
            }
            (_, Some(gate)) => (Route::Draft, Some(gate)),
            (Some(_), None) => (Route::Thread, None),
            (None, None) => (Route::Conversation, None),
        }
    }

    /// Keeps a decided item out of the round, with its fix, if it would post anything while the gate is in doubt.
    pub fn held_in_doubt(&self, item: &Item) -> Option<Held> {
        let (doubt, decided) = (self.doubt.as_ref()?, item.decided.as_ref()?);
        let replies = matches!(self.route(item).0, Route::Thread | Route::Conversation)
            && !decided.is_wordless()
            && !self.is_answered(item, decided.outcome);
        let is_skipped = item.work.choice == Some(Choice::Skip);
        let posts = (decided.follow_up && !item.feedback.source.posts_nothing())
            || (!is_skipped && (replies || decided.thumbs_up || self.resolves(item, decided.outcome)));
        posts.then(|| Held::new(HeldReason::Blocked, doubt.clone()))
    }

    /// Whether this answer to the item is on the forge already, for all to see.
    pub fn is_answered(&self, item: &Item, outcome: Outcome) -> bool {
        let comments = self.thread(item).map_or(&self.pull.comments, |thread| &thread.comments);
        let mark = ReplyMarker::new(outcome.into(), item.id(), &item.feedback.request_digest);
        let was_sent =
            item.work.sent.as_ref().is_some_and(|sent| sent.outcome == outcome && sent.reply_url.is_some());
        was_sent || mark.find(comments, &self.pull.viewer).is_some_and(|comment| !comment.is_pending)
    }

    /// Whether another point of the item's thread is undecided, asked about or deferred.
    pub fn has_open_points(&self, item: &Item) -> bool {
        self.thread_mates(item).iter().any(|mate| mate.outcome().is_none_or(Outcome::stays_open))
    }

    pub fn can_resolve(&self, item: &Item) -> bool {
        self.gate_of(item).is_none()
            && !self.has_open_points(item)
            && self.thread(item).is_some_and(|thread| !thread.is_resolved && thread.can_resolve)
    }

    /// The comment that a 👍 for this item would go to, if one may be added.
    pub fn thumbs_up_target(&self, item: &Item) -> Option<&NodeId> {
        let reviews = self.pull.reviews.iter().map(|review| &review.comment);
        let mut comments = self.thread_comments(item).iter().chain(reviews).chain(&self.pull.comments);
        let comment = comments.find(|comment| comment.url == item.feedback.url)?;
        (self.gate_of(item).is_none() && !item.feedback.source.posts_nothing()).then_some(&comment.id)
    }

    /// The points of one thread all give the same answer. A choice to leave it open outweighs any other.
    pub fn resolves(&self, item: &Item, outcome: Outcome) -> bool {
        let settings = &self.settings;
        let by_default = |outcome| match outcome {
            Outcome::Implement => Some(settings.resolve_fixed),
            Outcome::Decline | Outcome::Answer if self.is_persons(item) => {
                Some(settings.resolve_declined_people)
            }
            Outcome::Decline | Outcome::Answer => Some(settings.resolve_declined_bots),
            Outcome::Ask | Outcome::Defer | Outcome::Done | Outcome::Rerun => None,
        };
        let mates = self.thread_mates(item);
        let chosen = mates.iter().chain([&item]).filter_map(|one| one.work.resolve).min();
        let usual =
            mates.iter().filter_map(|mate| mate.outcome()).chain([outcome]).filter_map(by_default).min();
        !outcome.stays_open()
            && self.can_resolve(item)
            && chosen.unwrap_or(settings.resolve && usual == Some(true))
    }

    /// Why the item's reply may not be posted.
    fn gate_of(&self, item: &Item) -> Option<String> {
        let (key, is_on) = match self.is_persons(item) {
            true => ("reply_people", self.settings.reply_people),
            false => ("reply_bots", self.settings.reply_bots),
        };
        let refusal = self.gate.clone().or_else(|| self.pull.refuses_reply(self.thread(item)));
        refusal.or_else(|| (!is_on).then(|| format!("The `{key}` setting is off.")))
    }

    /// Whether a reply would go to a person, which it does in a bot's thread once a person has written there.
    fn is_persons(&self, item: &Item) -> bool {
        let is_person = |author: &Author| !author.is_bot && !author.is(&self.pull.viewer);
        match self.thread(item) {
            Some(thread) => thread.comments.iter().any(|comment| is_person(&comment.author)),
            None => !item.feedback.author.is_bot,
        }
    }

    pub fn thread(&self, item: &Item) -> Option<&Thread> {
        self.pull.thread(item.feedback.thread.as_ref()?)
    }

    /// The comments of the item's thread, or none for an item outside a thread.
    pub fn thread_comments(&self, item: &Item) -> &[Comment] {
        self.thread(item).map_or(&[], |thread| &thread.comments)
    }
}

/// Advice on a person's own words, which is rare. A fix names its commit anyway, and a courtesy is welcome.
pub fn hints(decision: Decision, text: &str) -> Vec<String> {
    let is_curt = (1..=3).contains(&text.split_whitespace().count()) && !asks_nothing(text);
    let hint = "A few words on why would help the reviewer.";
    Vec::from_iter((decision == Decision::Decline && is_curt).then(|| hint.to_owned()))
}

/// The reply to the item where `fix`, which is `owner`'s, answers it and the person has typed none. `committed`
/// is what the finished commits change, which hooks can have altered.
pub fn fix_reply(
    board: &Board,
    item: &Item,
    (owner, fix): (&ItemId, &ItemFix),
    committed: Option<&Patch>,
) -> String {
    let summary = board.summary(item);
    let ResolvedFix::Patch(wanted) = &fix.change else { return reply::for_fix(summary, false) };
    let patch = committed.unwrap_or(wanted);
    if let Some(text) = agents_reply(board, owner, patch).filter(|_| summary.is_none()) {
        return text;
    }
    let Feedback { author, change, change_author, .. } = &*item.feedback;
    let is_their_suggestion = fix.source == FixSource::Proposal
        && change.is_some()
        && board.item(owner).is_ok_and(|owner| owner.feedback.change == *change)
        && change_author.as_ref().is_none_or(|it| it == author)
        && ResolvedFix::Patch(patch.clone()).digest() == fix.change.digest();
    reply::for_fix(summary, is_their_suggestion)
}

/// The analysis file's reply was written for its own advice, and would be untrue under another decision.
fn suggested(item: &Item, outcome: Outcome) -> Option<&String> {
    let advice = item.advice();
    let fits = match outcome {
        Outcome::Decline => {
            !matches!(advice, Some(Advice::Implement | Advice::Applies | Advice::Ask | Advice::Done))
        }
        Outcome::Ask | Outcome::Defer => matches!(advice, Some(Advice::Ask | Advice::Defer)),
        Outcome::Implement | Outcome::Answer | Outcome::Done | Outcome::Rerun => false,
    };
    let reply = item.analysis()?.suggested_reply.as_ref();
    reply.filter(|text| fits && !item.has_outdated_analysis() && !text.trim().is_empty())
}
