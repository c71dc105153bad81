//! A comment's points as items, each with its own id and standing.

use std::collections::HashMap;

use crate::model::{
    Comment, Feedback, ItemId, Place, Point, Pull, ReplyKind, ReplyMarker, Standing, digest,
    has_closing_marker_for, has_marker, has_marker_for,
};
use crate::reading::{self, Finding, asks_nothing, puts_off};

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
    let total = found.len() as u32;
    let mut seen: HashMap<String, usize> = HashMap::new();
    let point = |(finding, number): (Finding, u32)| {
        let occurrence = seen.entry(finding.title.clone()).or_default();
        let id = ItemId(format!(
            "{}-{}",
            whole.id,
            digest(&["point", &finding.title, &occurrence.to_string()], 8)
        ));
        *occurrence += 1;
        let point = Point {
            of: whole.id.clone(),
            number,
            total,
            whole: whole.body.clone(),
            former_requests: Vec::new(),
            is_superseded: false,
        };
        Later::of(pull, whole, &finding.body).settle(
            whole,
            Feedback { id, ..part_of(pull, whole, finding) },
            point,
        )
    };
    found.into_iter().zip(1..).map(point).collect()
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
    /// Mine, each with whether it came before the last of `follow_ups`.
    answers: Vec<(&'a Comment, bool)>,
    /// What people have asked in the thread since.
    follow_ups: Vec<&'a Comment>,
    /// The last of those takes this point back by its number.
    is_withdrawn: bool,
}

/// Whether `later` takes back `point`, a part of `whole`. Absent unless it names points by the numbers that
/// they have in the comment, as "Never mind 2" does.
fn takes_back(later: &Comment, whole: &Feedback, point: &str) -> Option<bool> {
    let numbers = reading::retracted_numbers(&later.body);
    if numbers.is_empty() || later.author != whole.author {
        return None;
    }
    let text_of = |number: &u32| {
        let marks = regex::regex!(r"\b(\d+)[.)]\s+").captures_iter(&whole.body);
        let mut own = marks.filter(|mark| mark[1] == number.to_string());
        let only = own.next().filter(|_| own.next().is_none())?;
        whole.body.get(only.get(0)?.end()..)
    };
    let texts: Vec<&str> = numbers.iter().map(text_of).collect::<Option<_>>()?;
    let opening = point.lines().next()?.trim();
    Some(texts.iter().any(|text| text.starts_with(opening)))
}

impl<'a> Later<'a> {
    /// `point` is the text of one of its points. What takes back only other points is no follow-up to that.
    fn of(pull: &'a Pull, whole: &Feedback, point: &str) -> Self {
        let is_ours = |comment: &Comment| {
            comment.author.is(&pull.viewer) || comment.author == pull.author && comment.author != whole.author
        };
        let Some(thread) = whole.thread.as_ref().and_then(|id| pull.thread(id)) else {
            // The whole comment's standing tells already of an answer that I typed.
            let sent = pull.comments.iter().filter(|comment| is_ours(comment) && has_marker(&comment.body));
            return Self {
                answers: sent.map(|comment| (comment, false)).collect(),
                follow_ups: Vec::new(),
                is_withdrawn: false,
            };
        };
        let shown = thread.comments.iter().filter(|comment| !comment.is_pending);
        let later: Vec<&Comment> =
            shown.skip_while(|it| Some(&it.number) != whole.comment.as_ref()).skip(1).collect();
        let asks = |it: &&Comment| {
            !is_ours(it)
                && !it.author.is_bot
                && it.minimized.is_none()
                && !asks_nothing(&it.body)
                && takes_back(it, whole, point) != Some(false)
        };
        let last = later.iter().rposition(asks);
        let answers = later.iter().enumerate().filter(|(_, comment)| is_ours(comment));
        Self {
            answers: answers.map(|(index, comment)| (*comment, Some(index) < last)).collect(),
            follow_ups: later.iter().copied().filter(asks).collect(),
            is_withdrawn: last.is_some_and(|last| takes_back(later[last], whole, point) == Some(true)),
        }
    }

    /// Gives the point its standing. After a follow-up it waits again, whatever I had said before that.
    fn settle(&self, whole: &Feedback, mut item: Feedback, mut point: Point) -> Feedback {
        // A follow-up can change what a point means, so it ends a decision as an edit does.
        let worded = item.request_digest.clone();
        for follow_up in &self.follow_ups {
            let request = digest(&[&worded, &follow_up.number], 8);
            point.former_requests.push(std::mem::replace(&mut item.request_digest, request));
        }
        let mut earlier = self.answers.iter().filter(|(_, is_earlier)| *is_earlier).map(|(it, _)| &it.body);
        let ids = [&item.id, &whole.id];
        let last = earlier.rfind(|body| ids.iter().any(|id| has_marker_for(body, id)));
        point.is_superseded = last.is_some_and(|body| ids.iter().any(|id| has_closing_marker_for(body, id)));

        let is_for_all = |body: &str| !has_marker(body) && !puts_off(body) || has_marker_for(body, &whole.id);
        let marks = ReplyKind::REPLIES.map(|kind| ReplyMarker::new(kind, &item.id, &item.request_digest));
        let answer = self.answers.iter().rfind(|(answer, _)| {
            whole.thread.is_some() && is_for_all(&answer.body)
                || marks.iter().any(|mark| mark.is_in(&answer.body))
        });
        item.answered_at =
            answer.map(|(it, _)| it.created_at).or(whole.answered_at.filter(|_| whole.thread.is_none()));
        if matches!(whole.standing, Standing::Waiting | Standing::Replied) {
            let is_replied = item.answered_at.is_some() && answer.is_none_or(|(_, is_earlier)| !is_earlier);
            item.standing = if is_replied { Standing::Replied } else { Standing::Waiting };
        }
        Feedback { point: Some(point), is_withdrawn: item.is_withdrawn || self.is_withdrawn, ..item }
    }
}
