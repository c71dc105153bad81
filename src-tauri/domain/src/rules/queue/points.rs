//! A comment's points as items, each with its own id and standing.

use std::collections::HashMap;

use crate::model::{
    Comment, Feedback, ItemId, Place, Point, Pull, ReplyKind, ReplyMarker, Standing, digest, has_marker,
    has_marker_for,
};
use crate::reading::{self, Finding, asks_nothing};

/// The points of `whole`, or none where it has fewer than two. Only a person's list is cut unless `by_hand`.
/// An id comes from the point's first sentence, so it outlasts a list that grows or is put in another order.
pub fn points(pull: &Pull, whole: &Feedback, by_hand: bool) -> Vec<Feedback> {
    if whole.reading_note.is_some() || whole.author.is_bot && !by_hand {
        return Vec::new();
    }
    let found = reading::points(&whole.body, by_hand);
    if found.is_empty() {
        return Vec::new();
    }
    let (later, total) = (Later::of(pull, whole), found.len() as u32);
    let mut seen: HashMap<String, usize> = HashMap::new();
    let point = |(finding, number): (Finding, u32)| {
        let occurrence = seen.entry(finding.title.clone()).or_default();
        let id = ItemId(format!(
            "{}-{}",
            whole.id,
            digest(&["point", &finding.title, &occurrence.to_string()], 8)
        ));
        *occurrence += 1;
        let is_followed_up = later.follow_up.is_some();
        let point = Point { of: whole.id.clone(), number, total, whole: whole.body.clone(), is_followed_up };
        later.settle(whole, Feedback { id, point: Some(point), ..part_of(pull, whole, finding) })
    };
    found.into_iter().zip(1..).filter_map(point).collect()
}

fn part_of(pull: &Pull, whole: &Feedback, finding: Finding) -> Feedback {
    let review = pull.reviews.iter().find(|review| Some(&review.comment.number) == whole.review.as_ref());
    let named = finding.path.map(|path| Place {
        path,
        original_lines: finding.lines,
        original_commit: review.and_then(|review| review.commit.clone()),
        ..Place::default()
    });
    Feedback {
        title: finding.title,
        follow_up_title: None,
        body: finding.body,
        place: whole.place.clone().or(named),
        severity: finding.severity.or(whole.severity.filter(|_| whole.author.is_bot)),
        category: finding.category,
        change_author: finding.change.as_ref().map(|_| whole.author.clone()),
        change: finding.change,
        request_digest: finding.request_digest,
        ..whole.clone()
    }
}

/// What was written after the comment, where its answer would be.
struct Later<'a> {
    /// Mine, each with whether it came before `follow_up`.
    answers: Vec<(&'a Comment, bool)>,
    /// The last thing that a person has asked in the thread since.
    follow_up: Option<&'a Comment>,
}

impl<'a> Later<'a> {
    fn of(pull: &'a Pull, whole: &Feedback) -> Self {
        let is_ours = |comment: &Comment| {
            comment.author.is(&pull.viewer) || comment.author == pull.author && comment.author != whole.author
        };
        let Some(thread) = whole.thread.as_ref().and_then(|id| pull.thread(id)) else {
            // The whole comment's standing tells already of an answer that I typed.
            let sent = pull.comments.iter().filter(|comment| is_ours(comment) && has_marker(&comment.body));
            return Self { answers: sent.map(|comment| (comment, false)).collect(), follow_up: None };
        };
        let shown = thread.comments.iter().filter(|comment| !comment.is_pending);
        let later: Vec<&Comment> =
            shown.skip_while(|it| Some(&it.number) != whole.comment.as_ref()).skip(1).collect();
        let last = later.iter().rposition(|it| {
            !is_ours(it) && !it.author.is_bot && it.minimized.is_none() && !asks_nothing(&it.body)
        });
        let answers = later.iter().enumerate().filter(|(_, comment)| is_ours(comment));
        Self {
            answers: answers.map(|(index, comment)| (*comment, Some(index) < last)).collect(),
            follow_up: last.map(|index| later[index]),
        }
    }

    /// Nothing for a point that I answered before a follow-up, since the follow-up stands for it now.
    fn settle(&self, whole: &Feedback, mut point: Feedback) -> Option<Feedback> {
        let is_for_all = |body: &str| !has_marker(body) || has_marker_for(body, &whole.id);
        let mut earlier = self.answers.iter().filter(|(_, is_earlier)| *is_earlier);
        if earlier.any(|(answer, _)| is_for_all(&answer.body) || has_marker_for(&answer.body, &point.id)) {
            return None;
        }
        // A follow-up can change what a point means, so it ends a decision as an edit does.
        if let Some(follow_up) = self.follow_up {
            point.request_digest = digest(&[&point.request_digest, &follow_up.number], 8);
        }
        let marks = ReplyKind::REPLIES.map(|kind| ReplyMarker::new(kind, &point.id, &point.request_digest));
        let mut answers = self.answers.iter().map(|(answer, _)| answer);
        let answer = answers.rfind(|answer| {
            whole.thread.is_some() && is_for_all(&answer.body)
                || marks.iter().any(|mark| mark.is_in(&answer.body))
        });
        point.answered_at =
            answer.map(|it| it.created_at).or(whole.answered_at.filter(|_| whole.thread.is_none()));
        if matches!(whole.standing, Standing::Waiting | Standing::Replied) {
            point.standing = if point.answered_at.is_some() { Standing::Replied } else { Standing::Waiting };
        }
        Some(point)
    }
}
