//! What waits on me: a pull request's comments as items, in order and in groups.

mod bodies;
mod groups;
mod ignored;
mod likeness;
mod points;
mod repeats;
mod suppression;
mod terse;
mod threads;

#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::HashSet;

pub use groups::{disagree, groups, same_point};
pub use points::points;
pub use suppression::proposed_suppression;
pub use threads::{decided_follow_ups, late_replies};

use crate::model::{
    Author, Comment, Feedback, FeedbackKind, ItemId, ItemOverrides, LatestReview, Pull, ReviewState,
    Severity, Source, Standing, Thread, has_marker,
};
use crate::reading::{self, Finding, Posted};

/// Every item of a pull request, whatever its standing, in queue order.
pub fn items(pull: &Pull, marks: &ItemOverrides) -> Vec<Feedback> {
    items_ignoring(pull, marks, &[])
}

/// As `items`, with what the `ignored` logins ask set aside.
pub fn items_ignoring(pull: &Pull, marks: &ItemOverrides, ignored: &[String]) -> Vec<Feedback> {
    let queue = Queue { pull, marks, ignored };
    let mut items: Vec<Feedback> =
        pull.threads.iter().flat_map(|thread| threads::items(&queue, thread)).collect();
    let mut in_bodies = bodies::items(&queue);
    repeats::set_aside_repeats(&mut in_bodies, &items);
    // Marking a report of my own brings its findings, so the report is not needed beside them.
    let own = in_bodies.iter().filter(|found| found.is_listing && queue.is_ours(&found.item.author));
    let own_reports: Vec<ItemId> = own.map(|found| found.item.id.clone()).collect();
    items.extend(in_bodies.into_iter().map(|found| found.item));
    let unmet = unmet_reviews(pull);
    for item in &mut items {
        ignored::set_aside(item, ignored);
        item.requests_changes = item.review.as_ref().is_some_and(|review| unmet.contains(review));
        let is_wanted = queue.is_marked(&item.id) && !own_reports.contains(&item.id);
        if is_wanted && matches!(item.standing, Standing::SetAside(_)) {
            item.standing = Standing::Waiting;
        }
    }
    items.sort_by(order);
    items
}

/// The numbers of the reviews that requested changes, and whose reviewers still do.
fn unmet_reviews(pull: &Pull) -> HashSet<&String> {
    let latest = LatestReview::of(pull);
    let still_does = |author: &Author| {
        latest.iter().any(|it| it.author == *author && it.state == ReviewState::ChangesRequested)
    };
    let requests = pull.reviews.iter().filter(|review| review.state == ReviewState::ChangesRequested);
    requests.map(|review| &review.comment).filter(|it| still_does(&it.author)).map(|it| &it.number).collect()
}

/// What the item asks now. Any comment of a thread can be its item, as settings and marks have it.
pub fn request_of(pull: &Pull, id: &ItemId) -> Option<String> {
    let find = |id: &ItemId| {
        let in_thread = pull.threads.iter().find_map(|thread| thread_comment(pull, thread, id, &[]));
        in_thread.or_else(|| items(pull, &ItemOverrides::default()).into_iter().find(|item| &item.id == id))
    };
    let point = || points(pull, &find(&id.whole()?)?, true).into_iter().find(|point| &point.id == id);
    find(id).or_else(point).map(|item| item.request_digest)
}

/// What a report asks now, where the person has rejoined its findings.
pub fn request_of_rejoined(pull: &Pull, id: &ItemId) -> Option<String> {
    let marks = ItemOverrides { in_points: [(id.clone(), false)].into(), ..ItemOverrides::default() };
    items(pull, &marks).into_iter().find(|item| &item.id == id).map(|item| item.request_digest)
}

/// One comment of the thread, read by itself.
pub fn thread_comment(pull: &Pull, thread: &Thread, id: &ItemId, ignored: &[String]) -> Option<Feedback> {
    threads::comment(&Queue { pull, marks: &ItemOverrides::default(), ignored }, thread, id)
}

/// Whether `quoted`, an analysis file's copy of the comment, asks for something else than the item does now.
/// Tools abridge what they quote, so only a comment that was edited can differ.
pub fn differs_from_quote(item: &Feedback, quoted: &str) -> bool {
    let request = |body: &str| {
        let lines: Vec<&str> = body.trim().lines().map(str::trim_end).collect();
        reading::read(&lines.join("\n"), &item.author, Posted::Thread).whole.request_digest
    };
    item.edited_at.is_some() && request(quoted) != request(&item.body)
}

/// What is critical comes first. Then people come before bots, and each by severity, file, line and id.
/// What has no severity follows the moderate.
pub fn order(a: &Feedback, b: &Feedback) -> Ordering {
    fn key(item: &Feedback) -> impl Ord {
        let severity = (item.severity.unwrap_or(Severity::Moderate), item.severity.is_none());
        let place = item.place.as_ref().map(|place| (&place.path, place.best_lines()));
        let (id, number) = item.point.as_ref().map_or((&item.id, 0), |point| (&point.of, point.number));
        // A shorter number is a smaller one.
        (
            item.severity != Some(Severity::Critical),
            item.author.is_bot,
            severity,
            place,
            id.0.len(),
            id,
            number,
        )
    }
    key(a).cmp(&key(b))
}

struct Queue<'a> {
    pull: &'a Pull,
    marks: &'a ItemOverrides,
    ignored: &'a [String],
}

impl Queue<'_> {
    /// Whether this is me or the person whose pull request I am helping with. What the author raises is feedback
    /// where that is a bot, which also reviews, or where the pull request was handed to me.
    fn is_ours(&self, author: &Author) -> bool {
        author.is(&self.pull.viewer) || self.wrote_pull(author) && !author.is_bot && !self.pull.is_assigned
    }

    /// The pull request's author answers for our side in any thread that somebody else began.
    fn is_ours_in(&self, thread: &Thread, author: &Author) -> bool {
        let is_theirs = thread.comments.first().is_some_and(|first| self.wrote_pull(&first.author));
        self.is_ours(author) || self.wrote_pull(author) && !is_theirs
    }

    fn wrote_pull(&self, author: &Author) -> bool {
        // Every deleted account has the same name.
        *author != Author::default()
            && author.is_bot == self.pull.author.is_bot
            && author.login.eq_ignore_ascii_case(&self.pull.author.login)
    }

    fn is_marked(&self, id: &ItemId) -> bool {
        self.marks.as_feedback.contains(id)
    }
}

pub fn id_of(kind: FeedbackKind, comment: &Comment) -> ItemId {
    ItemId(format!("{}-{}", id_prefix(kind), comment.number))
}

/// The kind and the number of the reviewer's comment that an id was made from, for where only the id is left.
pub fn comment_of(id: &ItemId) -> Option<(FeedbackKind, &str)> {
    let (prefix, number) = id.as_str().split_once('-')?;
    let kinds = [FeedbackKind::ReviewComment, FeedbackKind::Review, FeedbackKind::IssueComment];
    Some((kinds.into_iter().find(|kind| id_prefix(*kind) == prefix)?, number))
}

fn id_prefix(kind: FeedbackKind) -> &'static str {
    match kind {
        FeedbackKind::ReviewComment => "comment",
        FeedbackKind::Review => "review",
        FeedbackKind::IssueComment => "conversation",
        FeedbackKind::Change => "change",
        FeedbackKind::Check => "check",
        FeedbackKind::Conflict => "conflict",
    }
}

const THANKS: &str = "Thanks or praise that asks for nothing";

/// Sets a person's courtesy aside as news. `after` is what it answers, if that is mine.
fn set_aside_as_news(item: &mut Feedback, after: Option<&Comment>, reason: &str) {
    // "Sounds good" after my question or my offer tells me to go ahead.
    let is_open = |mine: &Comment| {
        let offer = regex::regex!(r"(?i)\?|\b(I will|I['’]ll|I could|I can|will do)\b");
        let mut own_lines = mine.body.lines().filter(|line| !line.starts_with('>'));
        mine.body.contains("ask:") && has_marker(&mine.body) || own_lines.any(|line| offer.is_match(line))
    };
    let is_person = !item.author.is_bot && item.standing == Standing::Waiting;
    let may_agree = || after.is_some_and(is_open) && !reading::only_thanks(&item.body);
    if is_person && reading::asks_nothing(&item.body) && !may_agree() {
        (item.standing, item.is_news) = (Standing::SetAside(reason.to_owned()), true);
    }
}

/// A finding as an item that waits, unless the reader or the forge set it aside.
fn item(kind: FeedbackKind, comment: &Comment, finding: Finding) -> Feedback {
    let minimized = comment.minimized.as_ref().map(|reason| match reason.as_str() {
        "" => "Minimised".to_owned(),
        reason => format!("Minimised as {}", reason.replace('_', "-")),
    });
    Feedback {
        id: id_of(kind, comment),
        kind,
        source: if kind == FeedbackKind::ReviewComment { Source::Thread } else { Source::Body },
        comment: Some(comment.number.clone()),
        author: comment.author.clone(),
        title: finding.title,
        body: finding.body,
        url: comment.url.clone(),
        created_at: comment.created_at,
        edited_at: comment.edited_at,
        severity: finding.severity,
        category: finding.category,
        change_author: finding.change.as_ref().map(|_| comment.author.clone()),
        change: finding.change,
        agent_prompt: finding.agent_prompt,
        review: comment.review.clone(),
        standing: minimized.or(finding.set_aside).map_or(Standing::Waiting, Standing::SetAside),
        request_digest: finding.request_digest,
        reading_note: finding.note,
        ..Feedback::default()
    }
}
