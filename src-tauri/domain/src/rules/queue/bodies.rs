//! Review bodies and conversation comments as items, with one more for each finding inside them.

use std::collections::{HashMap, HashSet};

use super::{Queue, THANKS, id_of, item, set_aside_as_news};
use crate::model::{
    Comment, CommitId, Feedback, FeedbackKind, ItemId, Place, Point, ReplyKind, ReplyMarker, Review,
    ReviewState, Standing, Timestamp, digest, has_marker,
};
use crate::reading::{self, Posted, Reading};

const APPROVAL: &str = "An approval that asks for nothing";

pub(super) struct BodyItem {
    pub item: Feedback,
    /// The id of the body that it stands in, which is its own unless it is a finding inside one.
    pub body: ItemId,
    /// Its reviewer says that an earlier review raised it.
    pub is_repeat: bool,
    /// It is a body that is set aside only because its findings are items of their own.
    pub is_listing: bool,
}

/// Oldest first.
pub(super) fn items(queue: &Queue) -> Vec<BodyItem> {
    let mut found = reviews(queue);
    found.extend(conversation(queue));
    let sent: Vec<&Comment> = queue.pull.comments.iter().filter(|comment| is_sent(queue, comment)).collect();
    for BodyItem { item, body, .. } in &mut found {
        if queue.is_ours(&item.author) && !queue.is_marked(&item.id) && !queue.is_marked(body) {
            item.standing = Standing::Mine;
        } else if let Some(reply) = sent.iter().rfind(|reply| answers(reply, item)) {
            answered(item, reply.created_at);
        }
    }
    found.sort_by_key(|found| found.item.created_at);
    found
}

fn is_sent(queue: &Queue, comment: &Comment) -> bool {
    queue.is_ours(&comment.author) && has_marker(&comment.body)
}

fn answers(reply: &Comment, item: &Feedback) -> bool {
    let has_mark = |kind| ReplyMarker::new(kind, &item.id, &item.request_digest).is_in(&reply.body);
    reply.body.contains(item.id.as_str()) && ReplyKind::REPLIES.into_iter().any(has_mark)
}

fn answered(item: &mut Feedback, at: Timestamp) {
    item.answered_at = item.answered_at.max(Some(at));
    if item.standing == Standing::Waiting {
        item.standing = Standing::Replied;
    }
}

fn reviews(queue: &Queue) -> Vec<BodyItem> {
    let reviews = &queue.pull.reviews;
    let login = |review: &Review| review.comment.author.login.to_lowercase();
    let approvals = reviews.iter().enumerate().filter(|(_, review)| review.state == ReviewState::Approved);
    let last_approval: HashMap<String, usize> =
        approvals.map(|(index, review)| (login(review), index)).collect();
    let openers = queue.pull.threads.iter().filter_map(|thread| thread.comments.first());
    let with_threads: HashSet<&String> = openers.filter_map(|opener| opener.review.as_ref()).collect();
    let mut all = Vec::new();
    for (index, review) in reviews.iter().enumerate() {
        let comment = &review.comment;
        if review.state == ReviewState::Pending || comment.is_pending || comment.body.trim().is_empty() {
            continue;
        }
        let mut reading = reading::read(&comment.body, &comment.author, Posted::Review);
        if reading.sums_up_threads && (with_threads.contains(&comment.number) || !reading.parts.is_empty()) {
            reading.whole.set_aside = Some("A summary of a review whose findings are listed".to_owned());
        }
        let is_person = !comment.author.is_bot && comment.author != Default::default();
        let is_replaced = is_person && last_approval.get(&login(review)).is_some_and(|&last| last > index);
        let is_approval = review.state == ReviewState::Approved;
        let reason = if is_replaced {
            Some("Replaced by its author's later approval")
        } else {
            (is_approval && comment.author.is_bot && reading::asks_nothing(&comment.body)).then_some(APPROVAL)
        };
        for mut found in of_body(queue, FeedbackKind::Review, comment, reading, review.commit.as_ref()) {
            found.item.review = Some(comment.number.clone());
            if let Some(reason) = reason.filter(|_| found.item.standing == Standing::Waiting) {
                found.item.standing = Standing::SetAside(reason.to_owned());
            }
            if review.state != ReviewState::ChangesRequested {
                set_aside_as_news(&mut found.item, None, if is_approval { APPROVAL } else { THANKS });
            }
            all.push(found);
        }
    }
    all
}

fn conversation(queue: &Queue) -> Vec<BodyItem> {
    let mut bodies = Vec::new();
    // When I last typed a comment, among those after the current one.
    let mut typed_at = None;
    for (index, comment) in queue.pull.comments.iter().enumerate().rev() {
        if comment.is_pending || comment.body.trim().is_empty() || is_sent(queue, comment) {
            continue;
        }
        let reading = reading::read(&comment.body, &comment.author, Posted::Conversation);
        let mut found = of_body(queue, FeedbackKind::IssueComment, comment, reading, None);
        let mine = queue.pull.comments[..index].last().filter(|before| queue.is_ours(&before.author));
        if !queue.is_ours(&comment.author) {
            found.iter_mut().for_each(|it| set_aside_as_news(&mut it.item, mine, THANKS));
        }
        // A bot rewrites its one comment for each push, so what it holds now can be newer than my answer.
        let rewritten_at = comment.edited_at.filter(|_| comment.author.is_bot);
        if let Some(at) = typed_at.filter(|&at| rewritten_at.is_none_or(|rewritten| rewritten <= at)) {
            let is_marked =
                |found: &BodyItem| queue.is_marked(&found.item.id) || queue.is_marked(&found.body);
            found.iter_mut().filter(|it| !is_marked(it)).for_each(|it| answered(&mut it.item, at));
        }
        let is_feedback = found.iter().any(|found| queue.is_marked(&found.item.id));
        if queue.is_ours(&comment.author) && !is_feedback && !reading::is_command(&comment.body) {
            typed_at = typed_at.or(Some(comment.created_at));
        }
        bodies.push(found);
    }
    bodies.into_iter().rev().flatten().collect()
}

fn of_body(
    queue: &Queue,
    kind: FeedbackKind,
    comment: &Comment,
    mut reading: Reading,
    commit: Option<&CommitId>,
) -> Vec<BodyItem> {
    let body = id_of(kind, comment);
    if !reading.parts.is_empty() && queue.marks.in_points.get(&body) == Some(&false) {
        // What opens a thread is never cut into findings.
        reading = reading::read(&comment.body, &comment.author, Posted::Thread);
    }
    let total = reading.parts.len() as u32;
    let is_listing = reading.is_listing && comment.minimized.is_none();
    let whole = item(kind, comment, reading.whole);
    let mut found = vec![BodyItem { item: whole, body: body.clone(), is_repeat: false, is_listing }];
    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    for (part, number) in reading.parts.into_iter().zip(1..) {
        let path = part.path.clone().unwrap_or_default();
        let occurrence = seen.entry((path.clone(), part.title.clone())).or_default();
        let id = ItemId(format!("{body}-{}", digest(&[&path, &part.title, &occurrence.to_string()], 8)));
        *occurrence += 1;
        let place = part.path.is_some().then(|| Place {
            path,
            original_lines: part.lines,
            original_commit: commit.cloned(),
            ..Place::default()
        });
        let is_repeat = part.is_repeat;
        // The findings of a person's report are points like those of any other list.
        let point = (!comment.author.is_bot).then(|| Point {
            of: body.clone(),
            number,
            total,
            whole: comment.body.clone(),
            former_requests: Vec::new(),
            is_superseded: false,
        });
        let item = Feedback { id, place, point, ..item(kind, comment, part) };
        found.push(BodyItem { item, body: body.clone(), is_repeat, is_listing: false });
    }
    found
}
